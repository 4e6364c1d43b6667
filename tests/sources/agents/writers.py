"""Small Codex and Gemini session files, and a way to read one without building a ledger."""

import copy
import io
import json
import uuid
from datetime import timedelta
from random import Random

from beast_ledger.pipelines.sources.agents import other_agents, writer_of
from beast_ledger.pipelines.sources.recorder import Recorder
from tests.support.transcripts import START, lines

APP = "/home/dev/app"


def read(data, path="/nowhere/session.jsonl"):
    agent = other_agents()[writer_of(data)]
    recorder = Recorder(agent.name, str(path), 1, 0)
    agent.read(io.BytesIO(data), recorder)
    return recorder


def said(recorder, kind):
    return [(entry.label, entry.text) for entry in recorder.entries if entry.kind == kind]


def update(path, old="a = 1", new="a = 2"):
    changes = [f"-{line}" for line in old.splitlines()] + [f"+{line}" for line in new.splitlines()]
    return "\n".join([f"*** Update File: {path}", "@@", *changes])


def patch(*files):
    return "\n".join(["*** Begin Patch", *files, "*** End Patch"])


class _Session:
    def __init__(self, seed, start):
        self.random, self.clock = Random(seed), start

    def now(self, seconds=2):
        self.clock += timedelta(seconds=seconds)
        return self.clock.isoformat().replace("+00:00", "Z")

    def new_id(self):
        """A version 7 UUID, which begins with the time."""
        self.now()
        milliseconds = round(self.clock.timestamp() * 1000)
        return str(uuid.UUID(int=milliseconds << 80 | 7 << 76 | self.random.getrandbits(76)))


class Rollout(_Session):
    def __init__(self, seed=1, start=START, **meta):
        super().__init__(seed, start)
        self.id, self.rows, self.total = self.new_id(), [], 0
        self.add(
            "session_meta", **{"id": self.id, "cwd": APP, "cli_version": "0.125.0", "source": "cli"} | meta
        )

    def add(self, row_type, **payload):
        self.rows.append({"timestamp": self.now(), "type": row_type, "payload": payload})

    def event(self, kind, **fields):
        self.add("event_msg", type=kind, **fields)

    def completed(self, kind, **fields):
        self.event("item_completed", item={"type": kind, **fields})

    def message(self, role, *texts, **fields):
        content = [{"type": "input_text", "text": text} for text in texts]
        self.add("response_item", type="message", role=role, content=content, **fields)

    def prompt(self, text):
        turn_id = self.new_id()
        self.event("task_started", turn_id=turn_id)
        self.message("user", "<environment_context>\n<shell>zsh</shell>\n</environment_context>")
        self.add("turn_context", turn_id=turn_id, cwd=APP, model="gpt-test")
        self.message("user", text)
        self.event("user_message", message=text)
        return turn_id

    def count(self):
        self.total += 10
        last = {"input_tokens": 100, "cached_input_tokens": 70, "output_tokens": 10}
        info = {"total_token_usage": {"output_tokens": self.total}, "last_token_usage": last}
        for _ in range(2):  # Codex repeats a count.
            self.event("token_count", info=info)

    def use(self, *calls):
        """One response, of `(tool, arguments or raw input, output)`."""
        ids = [f"call_{self.random.getrandbits(96):024x}" for _ in calls]
        for call_id, (name, given, _) in zip(ids, calls, strict=True):
            is_raw = isinstance(given, str)
            fields = {"input": given} if is_raw else {"arguments": json.dumps(given)}
            kind = "custom_tool_call" if is_raw else "function_call"
            self.add("response_item", type=kind, name=name, call_id=call_id, **fields)
        self.count()
        for call_id, (*_, output) in zip(ids, calls, strict=True):
            self.add("response_item", type="function_call_output", call_id=call_id, output=output)

    def terminal(self, output, state):
        return (
            f"Chunk ID: {self.random.getrandbits(24):x}\nWall time: 1.0 seconds\n{state}\nOutput:\n{output}"
        )

    def run(self, command, output="", code=0):
        self.use(
            ("exec_command", {"cmd": command}, self.terminal(output, f"Process exited with code {code}"))
        )

    def run_slowly(self, command, output, code):
        self.use(
            ("exec_command", {"cmd": command}, self.terminal("start\n", "Process running with session ID 7"))
        )
        self.use(
            ("write_stdin", {"session_id": 7}, self.terminal(output, f"Process exited with code {code}"))
        )

    def apply(self, *files):
        self.use(
            ("apply_patch", patch(*files), json.dumps({"output": "Success.", "metadata": {"exit_code": 0}}))
        )

    def itemised_prompt(self, text):
        """As 0.177 writes one."""
        self.prompt(text)
        self.rows.pop()
        self.completed("UserMessage", content=[{"type": "text", "text": text}])

    def ran(self, command, output="", code=0, **fields):
        """The item for a command that a script ran."""
        return {
            "kind": "CommandExecution",
            "id": f"exec-{self.new_id()}",
            "process_id": str(self.random.randrange(99_999)),
            "command": ["/bin/bash", "-lc", command],
            "cwd": f"file://{APP}",
            "source": "unified_exec_startup",
            "status": "failed" if code else "completed",
            "aggregated_output": output,
            "exit_code": code,
        } | fields

    def changed(self, name):
        change = {"type": "update", "unified_diff": "@@ -1 +1 @@\n-a = 1\n+a = 2\n", "move_path": None}
        fields = {"changes": {f"{APP}/{name}": change}, "status": "completed", "stdout": "Success."}
        return {"kind": "FileChange", "id": f"exec-{self.new_id()}"} | fields

    def returned(self, output, **state):
        """What `exec_command` gives a script."""
        incidental = {
            "chunk_id": f"{self.random.getrandbits(24):x}",
            "wall_time_seconds": self.random.random(),
        }
        return json.dumps(incidental | state | {"output": output}, separators=(",", ":"))

    def script(self, source, *items, printed=(), state="completed", tool="exec"):
        blocks = [f"Script {state}\nWall time 0.1 seconds\nOutput:\n", *printed]
        self.use((tool, source, [{"type": "input_text", "text": text} for text in blocks]))
        answer = self.rows.pop()
        for item in items:
            self.completed(**item)
        self.rows.append(answer | {"timestamp": self.now()})

    def respond(self, text):
        self.message("assistant", text, phase="final_answer")
        self.count()
        self.event("task_complete")

    def fork(self, seed, is_subagent=False):
        source = {"subagent": {"thread_spawn": {"parent_thread_id": self.id}}} if is_subagent else "cli"
        forked = Rollout(seed, self.clock, forked_from_id=self.id, source=source)
        forked.rows += [row | {"timestamp": forked.now(0)} for row in copy.deepcopy(self.rows)]
        forked.total = self.total
        return forked

    def data(self):
        return b"".join(lines(self.rows))


class Chat(_Session):
    def __init__(self, seed=1, start=START, **header):
        super().__init__(seed, start)
        self.id, self.messages = self.new_id(), []
        self.header = {"sessionId": self.id, "projectHash": "ab" * 32, "startTime": self.now()} | header

    def add(self, kind, content, **fields):
        self.messages.append(
            {"id": self.new_id(), "timestamp": self.now(), "type": kind, "content": content} | fields
        )
        return self.messages[-1]["id"]

    def prompt(self, text):
        return self.add("user", [{"text": text}])

    def respond(self, text, **fields):
        tokens = {"input": 100, "output": 7, "cached": 70, "thoughts": 3}
        self.add("gemini", text, tokens=tokens, model="gemini-test", **fields)

    def call(self, name, arguments, output, status="success"):
        answer = {"response": {"output" if status == "success" else "error": output}}
        call_id = f"{name}-{self.random.getrandbits(64):016x}"
        fields = {"result": [{"functionResponse": answer}], "status": status, "timestamp": self.now(6)}
        return {"id": call_id, "name": name, "args": arguments} | fields

    def use(self, *call):
        self.respond("", toolCalls=[self.call(*call)])

    def run(self, command, output, code=0, added=""):
        ending = f"\nExit Code: {code}" if code else ""
        report = f"Output: {output}{ending}\nProcess Group PGID: {self.random.randrange(9999)}"
        if added:
            report = (
                f"<untrusted_context>\n{report}\n</untrusted_context>\n\n<hook_context>{added}</hook_context>"
            )
        self.use("run_shell_command", {"command": command}, report)

    def document(self):
        return json.dumps(self.header | {"messages": self.messages}, indent=2).encode()

    def log(self):
        """As JSON Lines, in which a message is written again when its calls end."""
        rows = [self.header]
        for message in self.messages:
            early = {key: value for key, value in message.items() if key not in ("toolCalls", "tokens")}
            rows += [early, {"$set": {"lastUpdated": message["timestamp"]}}, message]
        return b"".join(lines(rows))
