"""Does what a person does in OpenCode's terminal, through the server that the terminal itself talks to."""

import json
import subprocess
import time
from urllib.request import Request, urlopen

_PORT = 4096  # In a network of its own.


def send(path, body=None):
    data = None if body is None else json.dumps(body).encode()
    request = Request(f"http://127.0.0.1:{_PORT}{path}", data, {"content-type": "application/json"})
    with urlopen(request, timeout=60) as answer:
        return json.loads(answer.read() or "null")


def until(look):
    while not (found := look()):
        time.sleep(0.1)
    return found


def act():
    session = f"/session/{send('/session', {'title': 'In the terminal'})['id']}"

    def say(text, route="prompt_async"):
        send(f"{session}/{route}", {"parts": [{"type": "text", "text": text}]})

    def has_shown(text):
        return until(lambda: text in json.dumps(send(f"{session}/message")))

    send(f"{session}/shell", {"agent": "build", "command": "echo mine"})
    say("Make a file.")
    (asked,) = until(lambda: send("/permission"))
    say("And be brief.")
    has_shown("And be brief.")
    send(f"/permission/{asked['id']}/reply", {"reply": "reject", "message": "Use the editor."})
    has_shown("Understood.")
    until(lambda: not send("/session/status"))
    say("Wait a while.")
    has_shown('"output": "waiting')
    send(f"{session}/abort", {})
    has_shown("MessageAbortedError")


if __name__ == "__main__":
    with subprocess.Popen(["opencode", "serve", "--port", str(_PORT)], stdout=subprocess.PIPE) as server:
        try:
            next(line for line in server.stdout if b"listening" in line)
            act()
        finally:
            server.terminate()
