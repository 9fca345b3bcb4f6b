"""JSON over HTTP, with the server's own words in each error."""

import json
import time
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

LOOPBACK = ("localhost", "127.0.0.1", "::1")


class BurnishError(Exception):
    """The message says what is wrong, then the remedy. `status` is None when no answer came."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Transport:
    url: str
    token: str = field(repr=False)
    timeout: float
    patience: float

    def __post_init__(self) -> None:
        if not self.url.startswith(("http://", "https://")):
            raise BurnishError(f"{self.url} is no server's address. Start it with http:// or https://.")

    def send(self, method: str, path: str, body: object = None) -> Any:
        """Repeats a request only when the server asks for that, since a step that got no answer may have run."""
        deadline = time.monotonic() + self.patience
        while True:
            try:
                return self._exchange(method, path, body)
            except HTTPError as error:
                with error:
                    pause = error.headers.get("retry-after", "")
                    if not pause.isdigit() or time.monotonic() + int(pause) > deadline:
                        raise BurnishError(self._detail_of(error), error.code) from None
                time.sleep(int(pause))
            except (OSError, HTTPException, json.JSONDecodeError) as error:
                remedy = "Start `burnish serve`, and give its address as `url` or in BURNISH_SERVER."
                if isinstance(error, TimeoutError):
                    remedy = "If your checks take longer than that, raise `timeout`."
                cause = getattr(error, "reason", error)
                raise BurnishError(f"Burnish did not answer at {self.url} ({cause}). {remedy}") from error

    def _exchange(self, method: str, path: str, body: object) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.url.rstrip("/") + path, data, {"content-type": "application/json"}, method=method)
        # urllib would hand the token to wherever a redirect points, and to a proxy even on the way to this machine.
        request.add_unredirected_header("authorization", f"Bearer {self.token}".rstrip())
        proxies = ProxyHandler({} if urlsplit(self.url).hostname in LOOPBACK else None)
        with build_opener(proxies).open(request, timeout=self.timeout) as response:
            return json.loads(response.read() or "null")

    def _detail_of(self, error: HTTPError) -> str:
        try:
            return str(json.load(error)["detail"])
        except (ValueError, KeyError, TypeError):
            return f"{self.url} answered {error.code} {error.reason}. Check that it is a Burnish server."
