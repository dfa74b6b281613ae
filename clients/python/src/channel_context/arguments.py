"""Python's values, as the routes take them."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timezone

from .transport import path_segment, query_string

# Keeps a URL within the 8 KiB that common proxies allow.
_MAX_QUERY_CHARS = 4000


def agent_path(agent_id: str) -> str:
    return f"/channel-context/{path_segment(agent_id, 'agent_id')}"


def wire_time(value: datetime | str | None) -> str | None:
    """A naive datetime is local time, as everywhere in Python."""
    return value.astimezone(timezone.utc).isoformat() if isinstance(value, datetime) else value


def optional_strings(values: str | Iterable[str] | None, name: str) -> list[str] | None:
    return None if values is None else strings(values, name)


def given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def strings(values: str | Iterable[str], name: str) -> list[str]:
    """A bare string is one item: no type checker tells it from an iterable of its characters."""
    items = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    for item in items:
        if not isinstance(item, str):
            raise TypeError(f"{name} must hold strings, not {type(item).__name__}")
    return items


def channel_queries(channel_ids: list[str]) -> Iterator[str]:
    query = ""
    for channel_id in channel_ids:
        query += ("&" if query else "?") + query_string({"channelId": channel_id})
        if len(query) >= _MAX_QUERY_CHARS:
            yield query
            query = ""
    if query:
        yield query
