"""The part of Qdrant's REST API that Burnish uses, on loopback, for tests.

Usage: server.py FOLDER API_KEY. Prints its URL, then serves until its stdin closes.
"""

import json
import re
import sys
import tempfile
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version
from pathlib import Path
from urllib.parse import unquote, urlsplit

from engine import Collection, Json, Refusal

FOLDER, API_KEY = sys.argv[1:]
LARGEST_BODY = 32 * 1024 * 1024

ROUTES: dict[str, Callable[[Collection, Json], object]] = {
    "GET ": Collection.info,
    "PUT /index": Collection.index,
    "PUT /points": Collection.upsert,
    "POST /points/delete": Collection.delete,
    "POST /points/count": Collection.count,
    "POST /points/scroll": Collection.scroll,
    "POST /points/query/batch": Collection.query_batch,
}

collections: dict[str, Collection] = {}
lock = threading.Lock()


def create(name: str, body: Json) -> bool:
    if name in collections:
        raise Refusal(409, f"Wrong input: Collection `{name}` already exists!")
    if len(name) > 255 or re.search(r'[<>:"/\\|?*\0]', name):
        raise Refusal(422, "Validation error: collection name is not allowed")
    collections[name] = Collection(Path(tempfile.mkdtemp(dir=FOLDER)), body)
    return True


def drop(name: str) -> bool:
    if name not in collections:
        return False
    collections.pop(name).shard.close()
    return True


def result_of(method: str, path: str, body: Json) -> object:
    if (method, path) == ("GET", "/collections"):
        return {"collections": [{"name": name} for name in collections]}

    parts = re.fullmatch(r"/collections/([^/]+)(.*)", path)
    name, route = (unquote(parts[1]), f"{method} {parts[2]}") if parts else ("", "")
    if route == "GET /exists":
        return {"exists": name in collections}
    if route == "PUT ":
        return create(name, body)
    if route == "DELETE ":
        return drop(name)
    if route not in ROUTES:
        raise Refusal(501, f"The test server has no {method} {path}")
    if name not in collections:
        raise Refusal(404, f"Not found: Collection `{name}` doesn't exist!")
    return ROUTES[route](collections[name], body)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self) -> Json:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = urlsplit(self.path).path
        if path == "/":
            return {"title": "qdrant", "version": f"edge-{version('qdrant-edge-py')}"}
        if self.headers.get("api-key") != API_KEY:
            raise Refusal(401, "Invalid API key or JWT")
        if len(body) > LARGEST_BODY:
            raise Refusal(400, "Payload error: JSON payload is larger than allowed")
        with lock:
            result = result_of(self.command, path, json.loads(body or b"{}"))
        return {"result": result, "status": "ok", "time": 0}

    def respond(self) -> None:
        try:
            status, answer = 200, self.answer()
        except Exception as error:  # noqa: BLE001 - the engine raises plain Exception
            status = error.status if isinstance(error, Refusal) else 400
            answer = {"status": {"error": str(error)}, "time": 0}
        data = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_PUT = do_POST = do_DELETE = respond

    def log_message(self, format: str, *args: object) -> None:
        pass


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    sys.stdin.read()
    with lock:
        for leftover in list(collections):
            drop(leftover)
