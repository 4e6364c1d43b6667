"""Prints what the Codex on PATH says of the hooks that apply in the working directory."""

import json
import os
import subprocess


def ask(server, method, params):
    print(json.dumps({"id": method, "method": method, "params": params}), file=server.stdin, flush=True)
    return next(row for row in map(json.loads, server.stdout) if row.get("id") == method)["result"]


if __name__ == "__main__":
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["codex", "app-server"], text=True, **pipes) as server:
        ask(server, "initialize", {"clientInfo": {"name": "tests", "version": "1"}})
        print(json.dumps(ask(server, "hooks/list", {"cwds": [os.getcwd()]})["data"][0]["hooks"]))
