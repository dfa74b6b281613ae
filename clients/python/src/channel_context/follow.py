"""Follows an agent's window live, and says when something was missed."""

import random
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from .errors import ChannelClientError, HttpError, is_transient
from .models import ContextWindow, WindowMessage

_FIRST_RETRY_SECONDS = 0.25
_LONGEST_RETRY_SECONDS = 10.0
# The Java original never holds a reply, so reads that bring no progress are paced here.
_IDLE_READ_SECONDS = 1.0


@dataclass(frozen=True)
class Cursor:
    """A reader's place in the window. Resuming from an event's cursor skips nothing that came after the event."""

    since: int = 0
    epoch: str | None = None


@dataclass(frozen=True)
class Received:
    message: WindowMessage
    cursor: Cursor


@dataclass(frozen=True)
class Loss:
    """Messages after the cursor are gone."""

    cause: Literal["overflow", "expired"]
    cursor: Cursor


@dataclass(frozen=True)
class Reset:
    """The service lost its history; the whole window follows."""

    cursor: Cursor


@dataclass(frozen=True)
class Unassociated:
    """The agent has no channels. Said once; following goes on."""

    cursor: Cursor


@dataclass(frozen=True)
class Disconnected:
    """A read failed and will be tried again. Said once until `Reconnected`."""

    error: ChannelClientError
    cursor: Cursor


@dataclass(frozen=True)
class Reconnected:
    cursor: Cursor


FollowEvent = Received | Loss | Reset | Unassociated | Disconnected | Reconnected


def follow(
    read: Callable[[Cursor, int], ContextWindow], cursor: Cursor, wait_ms: int
) -> Generator[FollowEvent, None, None]:
    was_associated: bool | None = None
    failures = 0
    while True:
        # The first read, and the first after a failure, do not wait: the caller learns the state at once.
        is_probe = was_associated is None or failures > 0
        started_at = time.monotonic()
        try:
            window = read(cursor, 0 if is_probe else wait_ms)
        except ChannelClientError as error:
            if not is_transient(error):
                raise
            if failures == 0:
                yield Disconnected(error, cursor)
            time.sleep(_retry_delay(error, failures))
            failures += 1
            continue
        if failures > 0:
            yield Reconnected(cursor)
        failures = 0
        if not window.agent_has_association and was_associated is not False:
            yield Unassociated(cursor)
        was_associated = window.agent_has_association

        events, cursor = _progress(window, cursor)
        yield from events
        # A reset is no progress: two services behind one address would cause one at every read.
        if not is_probe and (not events or isinstance(events[0], Reset)):
            time.sleep(max(0, started_at + _IDLE_READ_SECONDS - time.monotonic()))


def _progress(window: ContextWindow, cursor: Cursor) -> tuple[list[FollowEvent], Cursor]:
    """What a window tells the reader that holds `cursor`, and that reader's next cursor."""
    if not window.agent_has_association:
        return [], cursor
    events: list[FollowEvent] = []
    # A new epoch may continue the old one. The Java original has no cursorReset, and only its counter gives it away.
    is_reset = window.cursor_reset or cursor.since > window.current_window_seq
    start = Cursor(0 if is_reset else cursor.since, window.epoch)
    if is_reset:
        events.append(Reset(start))
        # The Java original answers a stale cursor with nothing, so its window is read again from the start.
        if not window.cursor_reset:
            return events, start
    events.extend(_news(window, start))
    # The Java original's lastWindowSeq can lag behind its mark, which would repeat the notice for ever.
    since = max(start.since, window.last_window_seq, window.last_eviction_window_seq, window.last_expired_window_seq)
    end = Cursor(since, window.epoch)
    if events:
        events[-1] = replace(events[-1], cursor=end)
    return events, end


def _news(window: ContextWindow, start: Cursor) -> Iterator[FollowEvent]:
    if window.last_eviction_window_seq > start.since:
        yield Loss("overflow", start)
    if window.last_expired_window_seq > start.since:
        yield Loss("expired", start)
    for message in window.messages:
        if message.window_seq > start.since:
            yield Received(message, Cursor(message.window_seq, start.epoch))


def _retry_delay(error: ChannelClientError, failures: int) -> float:
    # Jitter keeps many followers from returning at one moment. The exponent is bounded because floats overflow.
    backoff = _FIRST_RETRY_SECONDS * 2.0 ** min(failures, 32) * random.uniform(0.5, 1)
    asked = (error.retry_after or 0) if isinstance(error, HttpError) else 0
    return min(max(backoff, asked), _LONGEST_RETRY_SECONDS)
