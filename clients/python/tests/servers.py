"""The real service and small stand-ins, all on loopback."""

import json
import os
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

from channel_context import ChannelClient, ChannelConnectionError

ROOT = Path(__file__).parents[3]
CASES = json.loads((ROOT / "clients/reply-cases.json").read_text(encoding="utf-8"))
PATIENCE = 30


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def real_service(port=None, **settings):
    """Runs the built `ccw serve`, and gives a client of it."""
    port = port or free_port()
    env = {"PATH": os.environ["PATH"], "CCW_PORT": str(port), "CCW_LOG_LEVEL": "error"}
    env |= {"CCW_DATA_DIR": "off", "CCW_MODEL": "off", **settings}
    client = ChannelClient(f"http://127.0.0.1:{port}", settings.get("CCW_ADMIN_TOKEN"), PATIENCE)
    with subprocess.Popen(["node", ROOT / "dist/cli/main.js", "serve"], env=env) as process:
        try:
            _wait_for(client, process)
            yield client
        finally:
            process.kill()


def _wait_for(client, process):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(ChannelConnectionError):
            client.get_context("nobody")
            return
        time.sleep(0.05)
    raise RuntimeError("the service did not start; has `npm run build` been run?")


@contextmanager
def mock_server(answer):
    """Calls `answer` with each request's handler. `hung_up` is set once a client has left in mid-reply."""
    mock = SimpleNamespace(requests=[], hung_up=threading.Event())

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            mock.requests.append(self)
            try:
                answer(self)
            except ConnectionError:
                mock.hung_up.set()

        do_GET = do_POST = do_DELETE = respond  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        mock.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield mock
        finally:
            server.shutdown()


def scripted_server(*replies):
    """Gives these replies, written as in reply-cases.json, and then 401."""
    queue = iter(replies)

    def answer(handler):
        reply = next(queue, {"status": 401, "text": ""})
        handler.send_response(reply.get("status", 200))
        for name, value in reply.get("headers", {}).items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(_body_of(reply).encode())

    return mock_server(answer)


def _body_of(reply):
    if "like" not in reply:
        return reply["text"] if "text" in reply else json.dumps(reply["json"], ensure_ascii=False)
    template, changes = CASES["templates"][reply["like"]], reply.get("with", {})
    messages = [template["messages"][0] | fields for fields in changes.get("messages", [{}])]
    return json.dumps(template | changes | {"messages": messages})
