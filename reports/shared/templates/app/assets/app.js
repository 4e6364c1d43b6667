"use strict";
// Every page is whole as the server sends it. This adds keys, verdicts, copying and news.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const remember = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));
const recall = (name) => JSON.parse(sessionStorage.getItem(name));
const address = () => location.pathname + location.search;
const session = document.querySelector(".session");
const GONE = "Beast Ledger is not answering. Run `beast ui` again.";
const DONE = { confirmed: "Confirmed", dismissed: "Dismissed", open: "Reopened" };
const NEWS_EVERY_MS = 3000;
let hush, isTouched = false;

function say(words) {
  byId("status").textContent = words;
  clearTimeout(hush);
  hush = setTimeout(() => { byId("status").textContent = ""; }, 4000);
}

function show(element, block = "nearest") {
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block });
}

// Lists.

const items = () => all("[data-item]");
const currentItem = () => document.activeElement.closest("[data-item]");

function move(by) {
  const listed = items(), at = listed.indexOf(currentItem());
  const inSight = listed.find((item) => item.getBoundingClientRect().top >= 0);
  const next = at < 0 ? inSight ?? listed.at(-1) : listed[at + by];
  const page = document.querySelector(`.pager [rel=${by > 0 ? "next" : "prev"}]`);
  if (next) show(next);
  else if (page) {
    remember("focus", { item: by > 0 ? 0 : -1 });
    verdicts.then(() => location.assign(page.href));
  }
}

// Verdicts. They are sent one at a time, so that the journal has them in the order given.

let verdicts = Promise.resolve();

function paint(id, state) {
  for (const each of all("[data-flag], [data-for]")) {
    if ((each.dataset.flag ?? each.dataset.for) === id) each.dataset.state = state;
  }
}

function send(flag, verdict, before, words) {
  paint(flag, verdict);
  verdicts = verdicts.then(async () => {
    try {
      const answer = await fetch("/mark", { method: "POST", body: new URLSearchParams({ flag, verdict }), keepalive: true });
      if (!answer.ok) throw new Error(await answer.json().then(({ error }) => error, () => "This browser is not signed in."));
      say(words);
    } catch (error) {
      paint(flag, before);
      say(`That was not saved. ${error instanceof TypeError ? GONE : error.message}`);
    }
  });
}

function settle(verdict, card = document.activeElement.closest("[data-flag]")) {
  if (!card) return all("[data-flag]").length && say(`Choose a flag first, with ${session ? "n" : "j"}.`);
  const { flag, state } = card.dataset;
  show(card);
  if (state === verdict) return;
  remember("undo", [...recall("undo") ?? [], { flag, state, verdict }].slice(-200));
  send(flag, verdict, state, `${DONE[verdict]}. Press u to undo.`);
  const next = items()[items().indexOf(card) + 1];
  if (!session && verdict !== "open" && next) show(next);
}

function undo() {
  if (!session && location.pathname !== "/flags") return;
  const done = recall("undo") ?? [], last = done.pop();
  if (!last) return say("There is nothing to undo.");
  remember("undo", done);
  const card = byId(`flag-${last.flag}`);
  send(last.flag, last.state, last.verdict, card ? "Undone." : "Undone, for a flag on another page.");
  if (card) show(card);
}

// A session.

let openFlag = session?.dataset.opened;

function goToFlag(link) {
  const card = byId(`flag-${link.dataset.for}`);
  if (!card) return verdicts.then(() => location.replace(link.href));
  openFlag = link.dataset.for;
  history.replaceState(null, "", link.href);
  all("#marks a").forEach((each) => { each.ariaCurrent = each === link ? "true" : null; });
  link.scrollIntoView({ block: "nearest" });
  show(card, "center");
}

function stepFlag(by) {
  const links = all("#marks a"), at = links.findIndex((link) => link.dataset.for === openFlag);
  // With no flag chosen, count from the step that the page opened at.
  const place = Number(session.dataset.first) + Math.max(0, all(".step").indexOf(byId("here")));
  const isAhead = (link) => Number(link.dataset.index) >= place;
  const next = at >= 0 ? links[at + by] : by > 0 ? links.find(isAhead) : links.findLast((link) => !isAhead(link));
  if (next) goToFlag(next);
  else say(links.length ? `There is no ${by > 0 ? "later" : "earlier"} flag.` : "This session has no flags.");
}

/** Lights up the words of a search, and gives the first of them within an element. */
function highlight(terms, within) {
  const pattern = new RegExp(terms.map((term) => term.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|"), "giu");
  const walker = document.createTreeWalker(document.querySelector(".conversation"), NodeFilter.SHOW_TEXT), ranges = [];
  while (walker.nextNode() && ranges.length < 2000) {
    for (const match of walker.currentNode.data.matchAll(pattern)) {
      ranges.push(new Range());
      ranges.at(-1).setStart(walker.currentNode, match.index);
      ranges.at(-1).setEnd(walker.currentNode, match.index + match[0].length);
    }
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
  return ranges.find((range) => within?.contains(range.startContainer));
}

function openSession() {
  const from = recall("from"), here = byId("here"), terms = session.dataset.terms.split("\n").filter(Boolean);
  if (from) {
    byId("back").href = from.address;
    byId("back").lastElementChild.textContent = from.name;
    byId("back").onclick = () => remember("focus", from);
  }
  const match = terms.length && highlight(terms, here);
  if (openFlag) goToFlag(all("#marks a").find((link) => link.dataset.for === openFlag));
  else if (here) {
    show(here, here.offsetHeight > innerHeight / 2 ? "start" : "center");
    const top = match ? match.getBoundingClientRect().top : 0;
    if (top > innerHeight * 0.8) scrollBy(0, top - innerHeight / 2);
  }
}

// Every page.

async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    say("Copied.");
  } catch {
    prompt("Copy this:", button.dataset.copy);
  }
}

async function load(holder) {
  try {
    const page = new DOMParser().parseFromString(await (await fetch(holder.dataset.load)).text(), "text/html");
    holder.replaceChildren(page.querySelector("[data-part], .message"));
  } catch {
    holder.firstElementChild.textContent = GONE;
  }
}

/** A page that nobody has touched brings itself up to date. Any other only offers to. */
async function lookForNews() {
  const answer = document.hidden ? null : await fetch("/news").catch(() => null);
  const news = answer?.ok ? await answer.json() : null, known = document.body.dataset.news;
  if (news && known && news !== known) {
    if (isTouched || session) byId("news").hidden = false;
    else location.reload();
  }
  setTimeout(lookForNews, NEWS_EVERY_MS);
}

addEventListener("click", (event) => {
  const target = event.target.closest("a, button");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const { dataset } = target;
  if ("copy" in dataset) copy(target);
  else if (dataset.verdict) settle(dataset.verdict, target.closest("[data-flag]"));
  else if (dataset.step) stepFlag(Number(dataset.step));
  else if ("stay" in dataset) remember("focus", { id: target.id });
  else if (target.id === "news") location.reload();
  else if (dataset.for) {
    event.preventDefault();
    goToFlag(target);
  }
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const filled = [...new FormData(event.target)].filter(([, value]) => value);
  const { id, name } = document.activeElement;
  if (new URL(event.target.action).pathname === location.pathname || id === "q") remember("focus", { id, name });
  location.assign(`${event.target.action}?${new URLSearchParams(filled)}`);
});

addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  if (event.target.matches("input, select")) {
    if (event.key === "Escape" || (event.key === "ArrowDown" && event.target.id === "q")) {
      event.preventDefault();
      (items()[0] ?? byId("main")).focus();
    }
    return;
  }
  const paged = session
    ? { n: () => stepFlag(1), p: () => stepFlag(-1), Escape: () => byId("back").click() }
    : { j: () => move(1), k: () => move(-1) };
  const opening = event.target.matches("article") && { Enter: () => event.target.querySelector("[data-open]")?.click() };
  const verdictKeys = !event.repeat && { c: () => settle("confirmed"), d: () => settle("dismissed"), u: undo };
  const action = { "/": () => byId("q").select(), ...paged, ...opening, ...verdictKeys }[event.key];
  if (!action) return;
  event.preventDefault();
  if (event.key === "/") byId("q").focus();
  action();
});

for (const name of ["keydown", "pointerdown", "wheel"]) addEventListener(name, () => { isTouched = true; }, { passive: true });

addEventListener("pagehide", () => {
  if (session) return;
  const name = location.pathname === "/search" ? "Search" : document.querySelector("nav [aria-current=page]")?.textContent ?? "Back";
  const item = items().indexOf(currentItem());
  remember("from", { address: address(), name, id: currentItem()?.id, item: item < 0 ? undefined : item });
});

function restoreFocus() {
  const { id, name, item } = recall("focus") ?? {};
  sessionStorage.removeItem("focus");
  const field = name && all("main :is(input, select)").find((each) => each.name === name);
  const target = (id && byId(id)) || field || (item !== undefined && (items().at(item) ?? items().at(-1)));
  if (target) show(target, item ? "center" : "nearest");
  else if (location.pathname === "/flags") items()[0]?.focus({ preventScroll: true });
  return target;
}

if (session) openSession();
else {
  const focused = restoreFocus(), filters = document.querySelector("details.filters");
  if (filters && matchMedia("(max-width: 40rem)").matches) filters.open = Boolean(focused) && filters.contains(focused);
}
all("[data-load]").forEach(load);
setTimeout(lookForNews, NEWS_EVERY_MS);
