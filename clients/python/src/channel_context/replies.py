"""Turns reply bodies into models. Each reader raises a ValueError that names the field and never quotes the body."""

import json
import re
from collections.abc import Callable
from datetime import datetime, timezone
from typing import TypeVar

from .models import Association, Briefing, ContextWindow, IngestResult, Problem, WindowMessage

T = TypeVar("T")
Check = Callable[[object, str], T]

_MAX_SAFE_INTEGER = 2**53 - 1
_TIME = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(?:Z|([+-]\d\d:\d\d))", re.ASCII)


def read_window(body: bytes) -> ContextWindow:
    """Also reads the Java original's replies, which have no epoch, reset flag or expiry mark."""
    fields = _parse(body)
    return ContextWindow(
        messages=fields.required("messages", _each(_message)),
        last_eviction_window_seq=fields.required("lastEvictionWindowSeq", _mark),
        last_window_seq=fields.required("lastWindowSeq", _count),
        current_window_seq=fields.required("currentWindowSeq", _count),
        agent_has_association=fields.required("agentHasAssociation", _flag),
        last_channel_activity=fields.required("lastChannelActivity", _time),
        last_expired_window_seq=fields.optional("lastExpiredWindowSeq", _mark, -1),
        epoch=fields.optional("epoch", _text, None),
        cursor_reset=fields.optional("cursorReset", _flag, False),
    )


def read_briefing(body: bytes) -> Briefing:
    fields = _parse(body)
    return Briefing(
        text=fields.required("text", _text),
        since=fields.required("since", _count),
        epoch=fields.optional("epoch", _text, None),
        shown=fields.required("shown", _each(_count)),
        omitted=fields.required("omitted", _count),
    )


def read_association(body: bytes) -> Association:
    fields = _parse(body)
    tags = fields.required("tagsByChannel", _object)
    return Association(
        agent_id=fields.required("agentId", _text),
        channel_ids=fields.required("channelIds", _each(_text)),
        tags_by_channel={channel_id: _each(_text)(held, "tagsByChannel") for channel_id, held in tags.items()},
        epoch=fields.required("epoch", _text),
    )


def read_ingest_result(body: bytes) -> IngestResult:
    fields = _parse(body)
    return IngestResult(
        accepted=fields.required("accepted", _count),
        duplicates=fields.required("duplicates", _count),
        ignored=fields.required("ignored", _count),
        current_window_seq=fields.required("currentWindowSeq", _count),
        warnings=fields.optional("warnings", _each(_text), ()),
    )


def read_problem(body: bytes) -> Problem:
    fields = _parse(body)
    return Problem(
        code=fields.required("code", _text),
        detail=fields.required("detail", _text),
        field=fields.optional("field", _text, None),
        index=fields.optional("index", _count, None),
    )


def read_nothing(body: bytes) -> None:
    # A proxy's sign-in page also says 200, and must not pass for a removal.
    if body:
        raise ValueError("it should be empty")


class _Fields(dict[str, object]):
    def required(self, name: str, check: Check[T]) -> T:
        return check(self.get(name), name)

    def optional(self, name: str, check: Check[T], default: T) -> T:
        return default if self.get(name) is None else self.required(name, check)


def _parse(body: bytes) -> _Fields:
    try:
        value = json.loads(body.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    return _object(value, "the reply")


def _message(value: object, name: str) -> WindowMessage:
    fields = _object(value, name)
    return WindowMessage(
        window_seq=fields.required("windowSeq", _count),
        channel_id=fields.required("channelId", _text),
        channel_name=fields.optional("channelName", _text, None),
        message_type=fields.required("messageType", _text),
        sender_id=fields.required("senderId", _text),
        correlation_id=fields.optional("correlationId", _text, None),
        content=fields.optional("content", _text, ""),
        received_at=fields.required("receivedAt", _time),
        message_id=fields.optional("messageId", _text, None),
        target=fields.optional("target", _text, None),
        topic=fields.optional("topic", _text, None),
        actor_type=fields.optional("actorType", _text, None),
        occurred_at=fields.optional("occurredAt", _senders_time, None),
        truncated=fields.optional("truncated", _flag, False),
    )


def _object(value: object, name: str) -> _Fields:
    if not isinstance(value, dict):
        raise ValueError(f"{name} is not an object")
    return _Fields(value)


def _each(check: Check[T]) -> Check[tuple[T, ...]]:
    def check_list(value: object, name: str) -> tuple[T, ...]:
        if not isinstance(value, list):
            raise ValueError(f"{name} is not a list")
        return tuple(check(item, f"an item of {name}") for item in value)

    return check_list


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{name} is not a string")
    return value


def _flag(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{name} is not true or false")
    return value


def _count(value: object, name: str, least: int = 0) -> int:
    # isinstance would let True pass for 1.
    if type(value) is not int or not least <= value <= _MAX_SAFE_INTEGER:
        raise ValueError(f"{name} is not a whole number from {least} up")
    return value


def _mark(value: object, name: str) -> int:
    return _count(value, name, least=-1)


def _time(value: object, name: str) -> datetime:
    moment = _parse_time(value) if isinstance(value, str) else None
    if moment is None:
        raise ValueError(f"{name} is not a time")
    return moment


def _senders_time(value: object, name: str) -> datetime | None:
    # One sender's wild clock (datetime has no year 0) must not make the whole window unreadable.
    return _parse_time(_text(value, name))


def _parse_time(text: str) -> datetime | None:
    match = _TIME.fullmatch(text)
    if match is None:
        return None
    # Python 3.10's fromisoformat takes neither Z nor a fraction of other than 3 or 6 digits.
    seconds, fraction, offset = match.groups("")
    try:
        return datetime.fromisoformat(f"{seconds}.{fraction:0<6.6}{offset or '+00:00'}").astimezone(timezone.utc)
    except (ValueError, OverflowError):
        return None
