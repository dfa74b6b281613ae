"""The ways in which a call fails."""

from .models import Problem


class ChannelClientError(Exception):
    """The base of every failed exchange. A bad argument raises TypeError or ValueError instead."""


class ChannelConnectionError(ChannelClientError, ConnectionError):
    """The service could not be reached, or the connection broke."""


class ChannelTimeoutError(ChannelClientError, TimeoutError):
    """The whole reply did not arrive in time. A write may still have been applied."""


class InvalidReplyError(ChannelClientError):
    """The status said success, but the body is not what the route promises."""


class HttpError(ChannelClientError):
    """The service, or a proxy before it, answered with an error status or a redirect.

    `problem` is None where the body was not problem+json. `retry_after` is in seconds.
    """

    def __init__(self, url: str, status: int, problem: Problem | None = None, retry_after: float | None = None) -> None:
        super().__init__(url, status, problem, retry_after)
        self.url = url
        self.status = status
        self.problem = problem
        self.retry_after = retry_after

    @property
    def code(self) -> str | None:
        return self.problem.code if self.problem else None

    def __str__(self) -> str:
        reason = f" {self.problem.code}: {self.problem.detail}" if self.problem else ""
        return f"{self.url} answered {self.status}{reason}"


def is_transient(error: ChannelClientError) -> bool:
    """Whether the same request may succeed later."""
    if isinstance(error, HttpError):
        return error.status >= 500 or error.status in (408, 429)
    return isinstance(error, ChannelConnectionError | ChannelTimeoutError)
