"""Client of the Channel Context Window service."""

from .client import ChannelClient
from .errors import ChannelClientError, ChannelConnectionError, ChannelTimeoutError, HttpError, InvalidReplyError
from .follow import Cursor, Disconnected, FollowEvent, Loss, Received, Reconnected, Reset, Unassociated
from .models import (
    Association,
    Briefing,
    ContextWindow,
    HistoryPage,
    IngestResult,
    PastTurn,
    PostResult,
    Problem,
    RequestState,
    SearchResult,
    Turn,
    Wake,
    WindowMessage,
)

__all__ = [
    "Association",
    "Briefing",
    "ChannelClient",
    "ChannelClientError",
    "ChannelConnectionError",
    "ChannelTimeoutError",
    "ContextWindow",
    "Cursor",
    "Disconnected",
    "FollowEvent",
    "HistoryPage",
    "HttpError",
    "IngestResult",
    "InvalidReplyError",
    "Loss",
    "PastTurn",
    "PostResult",
    "Problem",
    "Received",
    "Reconnected",
    "RequestState",
    "Reset",
    "SearchResult",
    "Turn",
    "Unassociated",
    "Wake",
    "WindowMessage",
]
