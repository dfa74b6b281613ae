"""The service's routes, as methods."""

from collections.abc import Generator, Iterable, Mapping
from datetime import datetime
from types import NoneType

from .arguments import agent_path, channel_queries, given, optional_strings, strings, wire_time
from .follow import Cursor, FollowEvent, follow
from .models import (
    Association,
    Briefing,
    ContextWindow,
    HistoryPage,
    IngestResult,
    PostResult,
    SearchResult,
    Turn,
    Wake,
)
from .transport import Transport, path_segment, query_string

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

    def turn(
        self,
        agent_id: str,
        session: str,
        *,
        after: str | None = None,
        prompt: str | None = None,
        max_chars: int | None = None,
        recap: bool = True,
        fresh: bool = False,
        channel_ids: str | Iterable[str] | None = None,
        tools: bool = False,
        quiet: bool = False,
        subagent: bool = False,
        files: str | Iterable[str] | None = None,
    ) -> Turn:
        """The text for one turn of a session. Its messages stay new until the turn is confirmed."""
        body = given(session=session, after=after, prompt=prompt, maxChars=max_chars, recap=recap, fresh=fresh)
        body |= given(channelIds=optional_strings(channel_ids, "channel_ids"), tools=tools, quiet=quiet)
        body |= given(files=optional_strings(files, "files"), subagent=subagent)
        return self._transport.call("POST", f"{agent_path(agent_id)}/turns", Turn, body)

    def confirm(self, agent_id: str, turn_id: str | None) -> None:
        """Says that the model got a turn's text. It is safe to repeat, and does nothing for a turn that has no id."""
        if turn_id is not None:
            path = f"{agent_path(agent_id)}/turns/{path_segment(turn_id, 'turn_id')}/confirm"
            self._transport.call("POST", path, NoneType)

    def wake(
        self, agent_id: str, session: str, *, wait_ms: int = 0, channel_ids: str | Iterable[str] | None = None
    ) -> Wake | None:
        """Waits up to `wait_ms` for a reason to run the agent. Only one session gets each."""
        body = given(session=session, waitMs=wait_ms, channelIds=optional_strings(channel_ids, "channel_ids"))
        return self._transport.call_optional("POST", f"{agent_path(agent_id)}/wake", Wake, body, wait_ms)

    def history(
        self,
        agent_id: str,
        *,
        session: str | None = None,
        before: datetime | str | None = None,
        limit: int | None = None,
    ) -> HistoryPage:
        """What the agent was told, newest first. `before` is a time, or the previous page's `next`."""
        query = query_string({"session": session, "before": wire_time(before), "limit": limit})
        return self._transport.call("GET", f"{agent_path(agent_id)}/turns?{query}", HistoryPage)

    def search(
        self,
        agent_id: str,
        query: str | None = None,
        *,
        before: int | None = None,
        window_seq: int | None = None,
        offset: int | None = None,
        sender_id: str | None = None,
        channel_id: str | None = None,
        channel_ids: str | Iterable[str] | None = None,
        max_chars: int | None = None,
    ) -> SearchResult:
        """Finds messages that the agent may see, as text for its model."""
        body = given(query=query, before=before, windowSeq=window_seq, offset=offset, maxChars=max_chars)
        body |= given(senderId=sender_id, channelId=channel_id, channelIds=optional_strings(channel_ids, "channel_ids"))
        return self._transport.call("POST", f"{agent_path(agent_id)}/search", SearchResult, body)

    def post(
        self,
        agent_id: str,
        content: str,
        *,
        channel_id: str | None = None,
        message_type: str | None = None,
        target: str | None = None,
        reply_to: int | None = None,
        pinned_until: datetime | str | None = None,
        replaces: int | None = None,
        message_id: int | str | None = None,
        channel_ids: str | Iterable[str] | None = None,
        cautious: bool = False,
    ) -> PostResult:
        """Posts as the agent, which needs the tag `can:post` on the channel."""
        body = given(content=content, channelId=channel_id, messageType=message_type, target=target, replyTo=reply_to)
        body |= given(pinnedUntil=wire_time(pinned_until), replaces=replaces, messageId=message_id)
        body |= given(channelIds=optional_strings(channel_ids, "channel_ids"), cautious=cautious)
        return self._transport.call("POST", f"{agent_path(agent_id)}/messages", PostResult, body)

    def get_context(
        self, agent_id: str, since: int = 0, *, epoch: str | None = None, limit: int | None = None, wait_ms: int = 0
    ) -> ContextWindow:
        """Reads an agent's window. Reading consumes nothing. `wait_ms` holds an empty reply until a message comes."""
        query = query_string({"since": since, "epoch": epoch, "limit": limit, "waitMs": wait_ms or None})
        path = f"{agent_path(agent_id)}?{query}"
        return self._transport.call("GET", path, ContextWindow, wait_ms=wait_ms)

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
        """A text for a caller that keeps its own cursor. Pass the reply's `since` and `epoch` to the next call."""
        path = f"{agent_path(agent_id)}/briefing"
        body = given(since=since, epoch=epoch, prompt=prompt, maxChars=max_chars, recap=recap)
        return self._transport.call("POST", path, Briefing, body)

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
        pinned_until: datetime | str | None = None,
        replaces: int | None = None,
    ) -> IngestResult:
        """Posts one message. With a `message_id` it is safe to repeat after a timeout."""
        event = given(
            channelId=channel_id,
            content=content,
            senderId=sender_id,
            messageType=message_type,
            channelName=channel_name,
            correlationId=correlation_id,
            messageId=message_id,
            target=target,
            topic=topic,
            pinnedUntil=wire_time(pinned_until),
            replaces=replaces,
        )
        return self.send_events(event)

    def send_events(self, events: Mapping[str, object] | Iterable[Mapping[str, object]]) -> IngestResult:
        """Posts one event in Qhorus's own format, or a batch that is stored whole or not at all."""
        body = dict(events) if isinstance(events, Mapping) else list(events)
        return self._transport.call("POST", "/messages", IngestResult, body)

    def associate(
        self, agent_id: str, channel_ids: str | Iterable[str], *, tags: str | Iterable[str] | None = None
    ) -> Association:
        """Adds channels to those that the agent may read. `tags` hold on these channels only."""
        body = {
            "agentId": agent_id,
            "channelIds": strings(channel_ids, "channel_ids"),
            "tags": optional_strings(tags, "tags"),
        }
        return self._transport.call("POST", "/associations", Association, body)

    def dissociate(self, agent_id: str, channel_ids: str | Iterable[str] | None = None) -> None:
        """Removes the given channels from the agent, or all where they are left out. An empty list removes nothing."""
        path = f"/associations/{path_segment(agent_id, 'agent_id')}"
        for query in [""] if channel_ids is None else channel_queries(strings(channel_ids, "channel_ids")):
            self._transport.call("DELETE", path + query, NoneType)

    def delete_channel(self, channel_id: str) -> None:
        """Erases a channel's messages and takes it out of every association."""
        self._transport.call("DELETE", f"/channels/{path_segment(channel_id, 'channel_id')}", NoneType)
