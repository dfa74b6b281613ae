"""What the service answers. Fields are the wire's, in snake_case; times are aware and in UTC."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated

# The highest number that was lost, else -1, which is its least value.
Mark = Annotated[int, -1]


@dataclass(frozen=True)
class WindowMessage:
    window_seq: int
    channel_id: str
    channel_name: str | None
    message_type: str
    sender_id: str
    correlation_id: str | None
    content: str = field(metadata={"if_null": ""})  # The Java original sends null.
    received_at: datetime
    message_id: str | None = None
    target: str | None = None
    topic: str | None = None
    actor_type: str | None = None
    occurred_at: datetime | None = None
    truncated: bool = False
    pinned_until: datetime | None = None
    replaces: int | None = None


@dataclass(frozen=True)
class ContextWindow:
    """An agent's messages after a cursor. A loss mark above that cursor means that some are gone."""

    messages: tuple[WindowMessage, ...]
    last_eviction_window_seq: Mark
    last_window_seq: int
    current_window_seq: int
    agent_has_association: bool
    last_channel_activity: datetime
    last_expired_window_seq: Mark = -1
    epoch: str | None = None
    cursor_reset: bool = False


@dataclass(frozen=True)
class Briefing:
    """The text for a prompt, and the cursor (`since`, `epoch`) for the next call."""

    text: str
    since: int
    epoch: str | None
    shown: tuple[int, ...]
    omitted: int


@dataclass(frozen=True)
class Turn:
    """The text for one turn. `turn_id` is None where there is nothing to confirm."""

    turn_id: str | None
    text: str
    shown: tuple[int, ...]
    omitted: int


@dataclass(frozen=True)
class Wake:
    """A reason to run the agent. `text` is the run's prompt, and holds nothing that others wrote."""

    window_seq: int
    channel_id: str
    text: str


@dataclass(frozen=True)
class PastTurn:
    turn_id: str
    session: str
    at: datetime
    confirmed: bool
    text: str
    shown: tuple[int, ...]
    omitted: int


@dataclass(frozen=True)
class HistoryPage:
    """Newest first. Pass `next` as `before` for the next page; it is None on the last."""

    turns: tuple[PastTurn, ...]
    next: str | None


@dataclass(frozen=True)
class SearchResult:
    text: str
    shown: tuple[int, ...]


@dataclass(frozen=True)
class RequestState:
    """The request that a post answers, follows up or withdraws."""

    window_seq: int
    open: bool


@dataclass(frozen=True)
class PostResult:
    window_seq: int
    warnings: tuple[str, ...] = ()
    request: RequestState | None = None


@dataclass(frozen=True)
class Association:
    """Everything that an agent may read. When `epoch` changes, associations may have to be replayed."""

    agent_id: str
    channel_ids: tuple[str, ...]
    tags_by_channel: Mapping[str, tuple[str, ...]] = field(hash=False)
    epoch: str


@dataclass(frozen=True)
class IngestResult:
    accepted: int
    duplicates: int
    ignored: int
    current_window_seq: int
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    """Why the service refused. `code` is stable; `index` counts a batch from 0."""

    code: str
    detail: str
    field: str | None = None
    index: int | None = None
