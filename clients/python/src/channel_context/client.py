"""The service's routes, as methods."""

from collections.abc import Generator, Iterable, Iterator, Mapping

from . import replies
from .follow import Cursor, FollowEvent, follow
from .models import Association, Briefing, ContextWindow, IngestResult
from .transport import Transport, path_segment, query_string

# Keeps a URL within the 8 KiB that common proxies allow.
_MAX_QUERY_CHARS = 4000
_MAX_REPLY_MESSAGES = 10_000


class ChannelClient:
    """Holds no connection between calls, so it needs no closing and threads can share it.

    `timeout` is in seconds and covers a whole exchange, from name lookup to the last byte; a read's `wait_ms` is added.
    """

    def __init__(self, base_url: str, token: str | None = None, timeout: float = 5.0) -> None:
        self._transport = Transport(base_url, token, timeout)

    @property
    def base_url(self) -> str:
        return self._transport.base_url

    def __repr__(self) -> str:
        return f"ChannelClient({self.base_url!r})"

    def get_context(
        self, agent_id: str, since: int = 0, *, epoch: str | None = None, limit: int | None = None, wait_ms: int = 0
    ) -> ContextWindow:
        """Reads an agent's window. Reading consumes nothing. `wait_ms` holds an empty reply until a message comes."""
        query = query_string({"since": since, "epoch": epoch, "limit": limit, "waitMs": wait_ms or None})
        path = f"/channel-context/{path_segment(agent_id, 'agent_id')}?{query}"
        return self._transport.call("GET", path, replies.read_window, wait_ms=wait_ms)

    def briefing(
        self,
        agent_id: str,
        since: int = 0,
        *,
        epoch: str | None = None,
        prompt: str | None = None,
        max_chars: int | None = None,
        recap: bool = True,
    ) -> Briefing:
        """The text for an agent's prompt. Pass the reply's `since` and `epoch` to the next call."""
        path = f"/channel-context/{path_segment(agent_id, 'agent_id')}/briefing"
        body = _given(since=since, epoch=epoch, prompt=prompt, maxChars=max_chars, recap=recap)
        return self._transport.call("POST", path, replies.read_briefing, body)

    def follow(
        self, agent_id: str, since: int = 0, *, epoch: str | None = None, wait_ms: int = 25_000
    ) -> Generator[FollowEvent, None, None]:
        """Follows an agent's window live, through restarts and outages. A refusal such as 401 is raised."""

        def read(cursor: Cursor, wait_ms: int) -> ContextWindow:
            limit = _MAX_REPLY_MESSAGES
            return self.get_context(agent_id, cursor.since, epoch=cursor.epoch, limit=limit, wait_ms=wait_ms)

        return follow(read, Cursor(since, epoch), wait_ms)

    def send(
        self,
        channel_id: str,
        content: str | None,
        *,
        sender_id: str,
        message_type: str = "STATUS",
        channel_name: str | None = None,
        correlation_id: str | None = None,
        message_id: int | str | None = None,
        target: str | None = None,
        topic: str | None = None,
    ) -> IngestResult:
        """Posts one message. With a `message_id` it is safe to repeat after a timeout."""
        event = _given(
            channelId=channel_id,
            content=content,
            senderId=sender_id,
            messageType=message_type,
            channelName=channel_name,
            correlationId=correlation_id,
            messageId=message_id,
            target=target,
            topic=topic,
        )
        return self.send_events(event)

    def send_events(self, events: Mapping[str, object] | Iterable[Mapping[str, object]]) -> IngestResult:
        """Posts one event in Qhorus's own format, or a batch that is stored whole or not at all."""
        body = dict(events) if isinstance(events, Mapping) else list(events)
        return self._transport.call("POST", "/messages", replies.read_ingest_result, body)

    def associate(
        self, agent_id: str, channel_ids: str | Iterable[str], *, tags: str | Iterable[str] | None = None
    ) -> Association:
        """Adds channels to those that the agent may read. `tags` hold on these channels only."""
        body = {
            "agentId": agent_id,
            "channelIds": _strings(channel_ids, "channel_ids"),
            "tags": None if tags is None else _strings(tags, "tags"),
        }
        return self._transport.call("POST", "/associations", replies.read_association, body)

    def dissociate(self, agent_id: str, channel_ids: str | Iterable[str] | None = None) -> None:
        """Removes the given channels from the agent, or all where they are left out. An empty list removes nothing."""
        path = f"/associations/{path_segment(agent_id, 'agent_id')}"
        for query in [""] if channel_ids is None else _channel_queries(_strings(channel_ids, "channel_ids")):
            self._transport.call("DELETE", path + query, replies.read_nothing)

    def delete_channel(self, channel_id: str) -> None:
        """Erases a channel's messages and takes it out of every association."""
        self._transport.call("DELETE", f"/channels/{path_segment(channel_id, 'channel_id')}", replies.read_nothing)


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _strings(values: str | Iterable[str], name: str) -> list[str]:
    """A bare string is one item: no type checker tells it from an iterable of its characters."""
    items = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    for item in items:
        if not isinstance(item, str):
            raise TypeError(f"{name} must hold strings, not {type(item).__name__}")
    return items


def _channel_queries(channel_ids: list[str]) -> Iterator[str]:
    query = ""
    for channel_id in channel_ids:
        query += ("&" if query else "?") + query_string({"channelId": channel_id})
        if len(query) >= _MAX_QUERY_CHARS:
            yield query
            query = ""
    if query:
        yield query
