"use strict";
// Transcript text reaches the page only through `element`, as text.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const canvas = byId("timeline"), list = byId("list");
const ROW = 26, LEFT = 76, RIGHT = 10, CLOSEST = 20;
const UNPRINTABLE = /\x1b\[[0-9;?]{0,32}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const MARKS = {
  leak: ["●", "bad"], correction: ["◆", "execution"], alert: ["▲", "bad"], signal: ["○", "soft"],
  episode: ["▼", "forensic"], nudge: ["✚", "accent"], compaction: ["❚", "ink"], interruption: ["✕", "soft"],
};
let points = [], listed = [], lanes = {}, calls = new Map(), agents = new Map(), prompts = new Map();
let selected = 0, from = 0, to = 1, drag = null;

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const isFlag = (point) => data.flags.includes(point.kind);
const nameOf = (point) =>
  point.turn_number ? `Turn ${point.turn_number}` : point.tool?.split("__").pop() ?? data.kinds[point.kind];
const troubleOf = (point) =>
  [point.kind === "call" && point.outcome !== "ok" && point.outcome, point.is_stuck && "stuck"].filter(Boolean).join(", ");

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text.replace(UNPRINTABLE, ""), className });
}

function load() {
  points = data.points;
  [calls, agents, prompts] = [new Map(), new Map(), new Map()];
  points.forEach((point, index) => {
    if (point.kind === "call") calls.set(point.tool_call_id, index);
    if (point.kind === "prompt") prompts.set(point.turn_id, point);
    if (point.agent_id && !agents.has(point.agent_id)) agents.set(point.agent_id, agents.size);
  });
  const heights = {
    Turns: 16, Flags: 16, Modes: 24, Subagents: Math.min(agents.size, 4) * 7, Health: 76,
    Effort: points.some((point) => point.effort) ? 40 : 0,
  };
  let top = 8;
  lanes = {};
  for (const [name, height] of Object.entries(heights).filter(([, height]) => height)) {
    lanes[name] = { top, height };
    top += height + 8;
  }
  const kinds = data.flags.filter((kind) => points.some((point) => point.kind === kind));
  byId("marks").replaceChildren(...kinds.map((kind) => {
    const key = element("span", data.kinds[kind], "mark");
    key.dataset.mark = MARKS[kind][0];
    key.style.setProperty("--key", `var(--${MARKS[kind][1]})`);
    return key;
  }));
  canvas.style.height = `${top}px`;
  byId("player").hidden = !points.length;
  byId("filter").value = "";
  [from, to] = [0, points.length];
  filter();
}

// The timeline.

const step = () => (canvas.clientWidth - LEFT - RIGHT) / (to - from);
const indexAt = (x) => clamp(Math.floor(from + (x - LEFT) / step()), from, to - 1);

function draw() {
  const width = canvas.clientWidth, height = canvas.clientHeight, size = step();
  const style = getComputedStyle(canvas), known = {};
  const colour = (name) => (known[name] ??= style.getPropertyValue(`--${name}`));
  const x = (index) => LEFT + (index - from) * size;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  const box = (name, alpha, ...rectangle) => {
    [pen.fillStyle, pen.globalAlpha] = [colour(name), alpha];
    pen.fillRect(...rectangle);
  };
  const write = (name, align, ...text) => {
    [pen.fillStyle, pen.textAlign, pen.globalAlpha] = [colour(name), align, 1];
    pen.fillText(...text);
  };
  const curve = (name, lane, most, valueOf, threadOf = () => "") => {
    const paths = new Map();
    for (let index = from; index < to; index++) {
      const value = valueOf(points[index]), thread = threadOf(points[index]);
      if (value === undefined) continue;
      if (!paths.has(thread)) paths.set(thread, new Path2D());
      paths.get(thread).lineTo(x(index + 0.5), lane.top + lane.height * (1 - value / most));
    }
    for (const [thread, path] of paths) {
      [pen.strokeStyle, pen.globalAlpha, pen.lineWidth] = [colour(name), thread ? 0.45 : 1, size < 1 ? 1 : 1.5];
      pen.lineJoin = "round";
      pen.stroke(path);
    }
  };

  const { Turns, Flags, Modes, Subagents, Health, Effort } = lanes;
  for (const [name, lane] of Object.entries(lanes)) write("soft", "left", name, 8, lane.top + lane.height / 2);
  for (const level of [0, 0.5, 1]) {
    const y = Health.top + Health.height * (1 - level);
    box("rule", 1, LEFT, y, width - LEFT - RIGHT, 1);
    if (level !== 0.5) write("soft", "right", level, LEFT - 5, y + (level ? 3 : -3));
  }
  const mostEffort = points.reduce((most, point) => Math.max(most, point.effort ?? 0, point.envelope ?? 0), 0);
  const wide = size > 5 ? size - 1 : Math.max(size + 0.4, 1), efforts = new Path2D();
  let labelled = -Infinity, effort = 0;
  points.forEach((point, index) => {
    effort = point.effort ?? effort;
    if (point.kind === "episode") {
      const [first, last] = point.evidence_ids.map((id) => calls.get(id));
      const [left, right] = [first, last + 1].map((end) => x(clamp(end, from, to)));
      box("forensic", 0.14, left, Health.top, right - left, Health.height);
    }
    if (index < from || index >= to) return;
    if (point.kind === "prompt" && x(index) > labelled) {
      box("soft", 0.25, x(index), Turns.top, 1, height - 16);
      write("soft", "left", point.turn_number, x(index) + 3, Turns.top + 8);
      labelled = x(index) + 8 * `${point.turn_number}`.length + 4;
    } else if (point.kind === "prompt") box("soft", 0.5, x(index), Turns.top + 14, 1, 4);
    if (point.kind === "compaction") box("ink", 0.7, x(index + 0.5), Flags.top, 1, height - Flags.top - 8);
    if (point.kind === "call") {
      if (point.agent_id) box(point.mode, 1, x(index), Subagents.top + (agents.get(point.agent_id) % 4) * 7, wide, 6);
      else box(point.mode, 1, x(index), Modes.top, wide, Modes.height - 6);
      if (point.outcome === "failed") box("bad", 1, x(index), Modes.top + Modes.height - 4, wide, 4);
    }
    if (Effort) efforts.rect(x(index), Effort.top + Effort.height, size, (-Effort.height * effort) / mostEffort);
    if (isFlag(point)) write(MARKS[point.kind][1], "center", MARKS[point.kind][0], x(index + 0.5), Flags.top + 8);
  });
  curve("ink", Health, 1, (point) => point.health, (point) => point.agent_id);
  curve("forensic", Health, 1, (point) => point.forensic_health, (point) => point.agent_id);
  if (Effort) {
    [pen.fillStyle, pen.globalAlpha] = [colour("soft"), 0.3];
    pen.fill(efforts);
    pen.setLineDash(data.is_fitted ? [] : [3, 3]);
    curve(data.is_fitted ? "accent" : "soft", Effort, mostEffort, (point) => point.envelope);
  }
  if (selected >= from && selected < to) {
    box("accent", 0.15, x(selected), 0, size, height);
    box("accent", 1, x(selected + 0.5) - 1, 0, 2, height);
  }
  if (drag?.end !== undefined) box("accent", 0.2, drag.start, 0, drag.end - drag.start, height);
}

function view(centre, span) {
  span = Math.min(Math.max(Math.round(span), CLOSEST), points.length);
  from = clamp(Math.round(centre - span / 2), 0, points.length - span);
  to = from + span;
  draw();
}

/** The point under the pointer. Among the flags, the nearest one, as thousands of points share few pixels. */
function pointAt({ offsetX, offsetY }) {
  const reach = Array.from({ length: 17 }, (_, each) => offsetX + (each % 2 ? -each : each) / 2);
  if (offsetY < lanes.Modes.top - 4) {
    const isWanted = offsetY < lanes.Flags.top - 4 ? (point) => point.kind === "prompt" : isFlag;
    for (const x of reach) {
      for (let index = indexAt(x); index <= indexAt(x + 1); index++) if (isWanted(points[index])) return index;
    }
  }
  return indexAt(offsetX);
}

canvas.onpointerdown = (event) => {
  drag = { start: event.offsetX };
  canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = (event) => {
  const point = points[pointAt(event)];
  canvas.title = element("p", `${nameOf(point)}: ${point.title ?? ""}`).textContent;
  if (drag && Math.abs(event.offsetX - drag.start) > 5) {
    drag.end = event.offsetX;
    draw();
  }
};
canvas.onpointerup = (event) => {
  const { start, end } = drag ?? {};
  drag = null;
  if (end === undefined) select(pointAt(event));
  else view((indexAt(start) + indexAt(end) + 1) / 2, Math.abs(indexAt(end) - indexAt(start)) + 1);
};
canvas.onpointercancel = () => { drag = null; };

// The list. Only the rows in sight exist.

function filter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
  const textOf = (point) => (point.searched ??= [
    nameOf(point), point.title, point.text, point.mode, troubleOf(point), point.input, point.result,
  ].join(" ").toLowerCase());
  listed = [...points.keys()].filter((index) => words.every((word) => textOf(points[index]).includes(word)));
  byId("rows").style.height = `${listed.length * ROW}px`;
  list.scrollTop = 0;
  drawRows();
}

function drawRows() {
  const first = Math.max(0, Math.floor(list.scrollTop / ROW) - 5);
  const rows = listed.slice(first, first + Math.ceil(list.clientHeight / ROW) + 10).map((index, offset) => {
    const point = points[index], mark = MARKS[point.kind];
    const row = element("div", "", `row ${mark ? "flag" : point.kind} ${point.agent_id ? "subagent" : ""}`);
    Object.assign(row, { id: `point-${index}`, role: "option", ariaSelected: index === selected, onclick: () => select(index) });
    row.style.top = `${(first + offset) * ROW}px`;
    if (point.mode) row.style.setProperty("--key", `var(--${point.mode})`);
    row.append(element("b", `${mark ? `${mark[0]} ` : ""}${nameOf(point)}`), element("span", point.title, "title"));
    row.append(element("span", troubleOf(point), "bad"));
    return row;
  });
  byId("rows").replaceChildren(...rows);
}

// The selected point.

function describe(point) {
  const parts = [element("h3", point.tool ?? nameOf(point))];
  const section = (heading, ...nodes) => nodes.length && parts.push(element("h4", heading), ...nodes);
  const scores = (names, values) => names.map((name, each) => `${name.replace("_", " ")} ${values[each].toFixed(2)}`).join(" · ");
  const link = (index) => Object.assign(
    element("button", `${nameOf(points[index])}: ${points[index].title ?? ""}`), { onclick: () => select(index) });
  const facts = [
    point.kind !== "prompt" && prompts.has(point.turn_id) && nameOf(prompts.get(point.turn_id)),
    point.local_time, point.agent_id && `subagent ${point.agent_id.slice(0, 8)}`, point.mode, point.outcome,
    point.is_stuck && "stuck", point.tokens && `${point.tokens.toLocaleString("en")} tokens`,
  ];
  parts.push(element("p", facts.filter(Boolean).join(" · "), "soft"));
  if (point.kind !== "call" && (!point.text || point.kind === "leak")) parts.push(element("p", point.title));
  if (point.text) parts.push(Object.assign(element(point.kind === "leak" ? "blockquote" : "p", point.text, "prose"), { dir: "auto" }));
  if (point.kind === "call") {
    const written = Object.entries(JSON.parse(point.input))
      .map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value, null, 2)]);
    for (const [name, text] of written.sort((one, other) => one[1].length - other[1].length)) {
      section(name, element("pre", text, "argument"));
    }
    section("Result", element("pre", point.result || (point.outcome === "unknown" ? "(none recorded)" : "(empty)"), "result"));
    if (point.health !== undefined) section(`Live health ${point.health.toFixed(2)}`, element("p", scores(data.signals, point.signals), "soft"));
    if (point.forensic_parts) {
      const names = ["predictability", "entropy", "run normality"];
      section(`Forensic health ${point.forensic_health.toFixed(2)}`, element("p", scores(names, point.forensic_parts), "soft"));
    }
  }
  const evidence = [...new Set(point.evidence_ids)].filter((id) => calls.has(id)).map((id) => link(calls.get(id)));
  section(point.kind === "episode" ? "Its first and last calls" : "The calls behind it", ...evidence);
  if (point.kind === "prompt") {
    const flags = [...points.keys()].filter((index) => isFlag(points[index]) && points[index].turn_id === point.turn_id);
    parts.splice(2, 0, ...flags.slice(0, 12).map(link));
  }
  byId("detail").replaceChildren(...parts);
  byId("detail").scrollTop = 0;
}

function select(index) {
  if (!points[index]) return;
  selected = index;
  if (!listed.includes(index)) {
    byId("filter").value = "";
    filter();
  }
  const top = listed.indexOf(index) * ROW, below = top + ROW - list.scrollTop - list.clientHeight;
  if (below > ROW || top < list.scrollTop - ROW) list.scrollTop = top - 2 * ROW;
  else list.scrollTop = Math.min(top, list.scrollTop + Math.max(0, below));
  drawRows();
  list.setAttribute("aria-activedescendant", `point-${index}`);
  describe(points[index]);
  if (index < from || index >= to) view(index, to - from);
  else draw();
}

const nextFlag = () => select(points.findIndex((point, index) => index > selected && isFlag(point)));
const previousFlag = () => select(points.findLastIndex((point, index) => index < selected && isFlag(point)));
const down = () => select(listed.find((index) => index > selected));
const up = () => select(listed.findLast((index) => index < selected));

function follow() {
  const wanted = new URLSearchParams(location.hash.slice(1)), turn = wanted.get("turn"), call = wanted.get("call");
  const isWanted = (point) => (call ? point.tool_call_id === call : point.kind === "prompt" && point.turn_id === turn);
  load();
  const index = points.findIndex(isWanted);
  byId("missing").hidden = index >= 0 || !(turn || call);
  const first = (kind) => points.findIndex((point) => point.kind === kind && (!turn || point.turn_id === turn));
  const flags = call ? [] : ["leak", "alert", "correction", "signal"].map(first);
  select([...flags, index, 0].find((each) => each >= 0));
  list.scrollTop = (selected - 2) * ROW;
  scrollTo(0, 0);
}

byId("next").onclick = nextFlag;
byId("previous").onclick = previousFlag;
byId("zoom-in").onclick = () => view(selected >= from && selected < to ? selected : (from + to) / 2, (to - from) / 2.5);
byId("zoom-out").onclick = () => view((from + to) / 2, (to - from) * 2.5);
byId("zoom-all").onclick = () => view(0, points.length);
byId("filter").oninput = filter;
list.onscroll = drawRows;
onkeydown = (event) => {
  const vertical = event.target === byId("detail") ? {} : { ArrowDown: down, ArrowUp: up };
  const typed = event.target === byId("filter") ? {} : { ArrowRight: down, ArrowLeft: up, n: nextFlag, p: previousFlag };
  const action = { ...vertical, ...typed }[event.key];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
};
onresize = matchMedia("(prefers-color-scheme: dark)").onchange = () => {
  if (points.length) [draw, drawRows].forEach((redraw) => redraw());
};
onhashchange = follow;
follow();
