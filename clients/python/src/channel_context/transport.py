"""Builds requests, and turns every failure into a typed error.

It uses http.client, which follows no redirect and reads no proxy variable, so the token goes to one address only.
"""

import json
import re
import ssl
import threading
from collections.abc import Mapping
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection, IncompleteRead, RemoteDisconnected
from typing import TypeVar
from urllib.parse import SplitResult, quote, urlsplit

from .errors import ChannelConnectionError, ChannelTimeoutError, HttpError, InvalidReplyError
from .exchange import MAX_REPLY_BYTES, Exchange, Reply, ReplyTooLargeError
from .models import Problem
from .replies import read

T = TypeVar("T")

# The service refuses a longer wait at once.
_MAX_WAIT_MS = 60_000


class Transport:
    def __init__(self, base_url: str, token: str | None, timeout: float) -> None:
        url = _split_base_url(base_url)
        self._prefix = quote(url.path.rstrip("/"), safe="/%:@")
        self._authority = url.netloc
        self._tls = ssl.create_default_context() if url.scheme == "https" else None
        self.base_url = f"{url.scheme}://{url.netloc}{self._prefix}"
        self._headers = _authorization(token)
        if not isinstance(timeout, int | float) or not 0 < timeout < threading.TIMEOUT_MAX:
            raise ValueError("timeout must be a finite number of seconds above 0")
        self._timeout = timeout

    def call(self, method: str, path: str, model: type[T], body: object = None, wait_ms: int = 0) -> T:
        """Gives the body of a successful reply as `model`. NoneType expects no body."""
        return self._read(model, self._exchange(method, path, body, wait_ms))

    def call_optional(self, method: str, path: str, model: type[T], body: object, wait_ms: int) -> T | None:
        """For a route that may also answer 204."""
        reply = self._exchange(method, path, body, wait_ms)
        return None if reply.status == 204 else self._read(model, reply)

    def _read(self, model: type[T], reply: Reply) -> T:
        if not 200 <= reply.status < 300:
            raise self._refusal(reply)
        try:
            return read(model, reply.body)
        except ValueError as error:
            raise InvalidReplyError(f"cannot read the reply from {self.base_url}: {error}") from None

    def _exchange(self, method: str, path: str, body: object, wait_ms: int) -> Reply:
        limit = self._timeout + min(max(wait_ms, 0), _MAX_WAIT_MS) / 1000
        headers, payload = self._headers, None
        if body is not None:
            headers = {**headers, "content-type": "application/json"}
            # backslashreplace writes a lone surrogate as JSON's own escape for it.
            payload = json.dumps(body, ensure_ascii=False, allow_nan=False).encode("utf-8", "backslashreplace")
        authority = self._authority
        connection = HTTPSConnection(authority, context=self._tls) if self._tls else HTTPConnection(authority)
        try:
            return Exchange(connection).run(method, self._prefix + path, headers, payload, limit)
        except TimeoutError:
            raise ChannelTimeoutError(f"{self.base_url} did not answer in {limit:g} s") from None
        except ReplyTooLargeError:
            raise InvalidReplyError(f"the reply from {self.base_url} is over {MAX_REPLY_BYTES >> 20} MiB") from None
        except (OSError, HTTPException, ValueError) as error:
            raise ChannelConnectionError(f"cannot reach {self.base_url} ({_cause_of(error)})") from error

    def _refusal(self, reply: Reply) -> HttpError:
        problem = None
        with suppress(ValueError):
            problem = read(Problem, reply.body)
        retry_after = float(reply.retry_after) if reply.retry_after.isdecimal() else None
        return HttpError(self.base_url, reply.status, problem, retry_after)


def path_segment(value: str, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    # Proxies resolve "." and "..", even when escaped. The service trims ids, so a space protects them.
    return _escape(f" {value}" if value in (".", "..") else value)


def query_string(query: Mapping[str, object]) -> str:
    return "&".join(f"{key}={_escape(str(value))}" for key, value in query.items() if value is not None)


def _escape(text: str) -> str:
    return quote(re.sub("[\ud800-\udfff]", "\ufffd", text), safe="")


def _split_base_url(base_url: str) -> SplitResult:
    with suppress(ValueError):
        url = urlsplit(str(base_url).strip())
        has_extras = url.query or re.search(r"[@\x00-\x20\x7f]", url.netloc)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and not has_extras:
            return url
    # The address is not repeated, as it may hold a password.
    raise ValueError("the service's address must look like http://127.0.0.1:8080, with no password or query")


def _authorization(token: str | None) -> dict[str, str]:
    token = (token or "").strip()
    # http.client would quote a bad header value in its error.
    if not re.fullmatch("[!-~]*", token):
        raise ValueError("the token must be printable ASCII without spaces")
    return {"authorization": f"Bearer {token}"} if token else {}


def _cause_of(error: Exception) -> str:
    if isinstance(error, IncompleteRead | RemoteDisconnected):
        return "the connection closed before the reply was complete"
    if isinstance(error, HTTPException):
        return "the reply is not HTTP"
    return str(error)
