"""One HTTP request and its reply, under one deadline."""

import socket
import threading
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse, IncompleteRead

# Far above any real reply: it stops a wrong address that streams without end.
MAX_REPLY_BYTES = 64 * 1024 * 1024
_CHUNK_BYTES = 256 * 1024


class ReplyTooLargeError(Exception):
    pass


@dataclass(frozen=True)
class Reply:
    status: int
    retry_after: str
    body: bytes


class Exchange:
    """Runs on a thread of its own, because a socket's timeout restarts at every byte and leaves out name lookup."""

    def __init__(self, connection: HTTPConnection) -> None:
        self._connection = connection
        self._socket: socket.socket | None = None
        self._is_abandoned = False
        self._outcome: Reply | Exception = TimeoutError()

    def run(self, method: str, target: str, headers: dict[str, str], body: bytes | None, limit: float) -> Reply:
        """Raises TimeoutError after `limit` seconds, or whatever the connection raised before then."""
        self._connection.timeout = limit
        worker = threading.Thread(target=self._work, args=(method, target, headers, body), daemon=True)
        worker.start()
        try:
            worker.join(limit)
            outcome = self._outcome
        finally:
            self._abandon()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _work(self, method: str, target: str, headers: dict[str, str], body: bytes | None) -> None:
        try:
            with closing(self._connection) as connection:
                connection.connect()
                self._socket = connection.sock
                if self._is_abandoned:
                    return
                # A refusal such as 413 can close the connection mid-upload, and still be there to read.
                with suppress(BrokenPipeError, ConnectionResetError):
                    connection.request(method, target, body, headers)
                with connection.getresponse() as response:
                    self._outcome = Reply(response.status, response.getheader("retry-after", ""), _read(response))
        except Exception as error:
            self._outcome = error

    def _abandon(self) -> None:
        self._is_abandoned = True
        if self._socket is not None:
            # Unlike close, shutdown wakes a thread that is blocked on the socket.
            # A TLS socket's own method drops its encryption first, which could let a write out in the clear.
            with suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)


def _read(response: HTTPResponse) -> bytes:
    body = bytearray()
    while chunk := response.read(_CHUNK_BYTES):
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise ReplyTooLargeError
    # A sized read takes an early end of the connection for the end of the body.
    if response.length:
        raise IncompleteRead(b"", response.length)
    return bytes(body)
