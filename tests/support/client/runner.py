"""Runs a real client against the scripted API. It is started in a network namespace of its own.

The plan comes as JSON on stdin, and what happened goes as JSON to stdout.
"""

import fcntl
import json
import os
import pty
import re
import select
import signal
import socket
import struct
import subprocess
import sys
import termios
import time

from tests.support.client.scripted_api import ScriptedAPI

SERVER = "<scripted server>"  # In a plan, this stands for its address.
_SET_INTERFACE_FLAGS, _UP_AND_LOOPBACK = 0x8914, 0x9
_ESCAPES = re.compile(r"\x1b\[[0-9;?<>=]*[A-Za-z]|\s")


def bring_up_loopback():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "not in a namespace of its own"
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP_AND_LOOPBACK))


def headless(plan, options):
    command = plan.get("command") or [plan["client"], "-p", *plan["args"]]
    done = subprocess.run(
        command, input=plan["prompt"], capture_output=True, text=True, timeout=120, **options
    )
    return {"code": done.returncode, "stdout": done.stdout, "stderr": done.stderr}


def interactive(plan, options):
    """Type the prompt, and wait until the screen has shown each of the awaited texts."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    client = subprocess.Popen([plan["client"], *plan["args"]], start_new_session=True, **streams, **options)
    screen = bytearray()

    def has_shown(*texts):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            shown = _ESCAPES.sub("", screen.decode(errors="replace"))
            if all(_ESCAPES.sub("", text) in shown for text in texts):
                return True
            if select.select([ours], [], [], 0.1)[0]:
                screen.extend(os.read(ours, 65536))
        return False

    try:
        is_done = has_shown("❯")
        time.sleep(1)  # The prompt is drawn before it takes keys.
        os.write(ours, plan["prompt"].encode())
        is_done = is_done and has_shown(plan["prompt"])
        time.sleep(0.3)  # Or the return would count as part of a paste.
        os.write(ours, b"\r")
        is_done = is_done and has_shown(*plan["awaited"])
    finally:
        os.killpg(client.pid, signal.SIGTERM)
        client.wait(30)
    return {
        "code": int(not is_done),
        "stdout": _ESCAPES.sub("", screen.decode(errors="replace")),
        "stderr": "",
    }


def main():
    plan = json.load(sys.stdin)
    bring_up_loopback()
    with ScriptedAPI(plan["script"]) as api:
        plan = json.loads(json.dumps(plan).replace(SERVER, api.url))
        options = {"cwd": plan["cwd"], "env": plan["env"]}
        outcome = (interactive if plan["awaited"] else headless)(plan, options)
    json.dump(outcome | {"requests": api.requests}, sys.stdout)


if __name__ == "__main__":
    main()
