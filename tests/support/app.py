"""Runs the app in this process. Nothing refreshes the ledger until a test asks the keeper to."""

from contextlib import contextmanager
from http.client import HTTPConnection
from threading import Thread
from urllib.parse import urlencode

from beast_ledger.app import gate, server
from beast_ledger.app.keeper import Keeper
from beast_ledger.app.reading import Reading

HOSTILE = (
    "\"'</script></textarea><script>hacked=1</script><img src=x onerror=hacked=1>{{7*7}}\x1b[2J\u202e$(id)"
)


class Client:
    def __init__(self, port, token, keeper=None):
        self.port, self.token, self.keeper = port, token, keeper
        self.origin = f"http://127.0.0.1:{port}"

    def ask(self, path, method="GET", body=None, **headers):
        """As a signed-in browser would, but for the headers given. None leaves one out."""
        usual = {"cookie": f"beast_{self.port}={self.token}", "origin": self.origin if body else None}
        sent = {
            name.replace("_", "-"): value for name, value in (usual | headers).items() if value is not None
        }
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body, sent)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def page(self, path, code=200, **query):
        response = self.ask(f"{path}?{urlencode(query)}" if query else path)
        assert response.status == code, response.text[-600:]
        return response.text

    def mark(self, flag_id, verdict, **headers):
        return self.ask("/mark", "POST", urlencode({"flag": flag_id, "verdict": verdict}), **headers)


@contextmanager
def serving(ledger):
    keeper = Keeper(Reading(ledger.context()))
    keeper.catch_up()
    assert keeper.problem is None, keeper.problem
    with server.listen(0, may_move=False) as listener:
        client = Client(listener.getsockname()[1], gate.token_of(ledger.home), keeper)
        running = server.make_server(keeper, client.token, listener)
        thread = Thread(target=running.run, args=([listener],))
        thread.start()
        try:
            yield client
        finally:
            running.should_exit = True
            thread.join()
            keeper.reading.close()
