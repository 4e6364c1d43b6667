"""Prompts the Copilot CLI on PATH as an editor does, for a person who refuses whatever it asks leave for."""

import json
import os
import subprocess
import sys


def ask(agent, method, params):
    def send(**message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=agent.stdin, flush=True)

    send(id=method, method=method, params=params)
    for row in map(json.loads, agent.stdout):
        if row.get("method") == "session/request_permission":
            no = next(each for each in row["params"]["options"] if each["kind"].startswith("reject"))
            send(id=row["id"], result={"outcome": {"outcome": "selected", "optionId": no["optionId"]}})
        elif row.get("id") == method:
            return row["result"]
    raise EOFError(method)


if __name__ == "__main__":
    with subprocess.Popen(
        ["copilot", "--acp"], text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as agent:
        ask(agent, "initialize", {"protocolVersion": 1, "clientCapabilities": {}})
        session = ask(agent, "session/new", {"cwd": os.getcwd(), "mcpServers": []})
        prompt = [{"type": "text", "text": sys.argv[1]}]
        ask(agent, "session/prompt", {"sessionId": session["sessionId"], "prompt": prompt})
