"""Client of the Channel Context Window service."""

from .client import ChannelClient
from .errors import ChannelClientError, ChannelConnectionError, ChannelTimeoutError, HttpError, InvalidReplyError
from .follow import Cursor, Disconnected, FollowEvent, Loss, Received, Reconnected, Reset, Unassociated
from .models import Association, Briefing, ContextWindow, IngestResult, Problem, WindowMessage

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
    "HttpError",
    "IngestResult",
    "InvalidReplyError",
    "Loss",
    "Problem",
    "Received",
    "Reconnected",
    "Reset",
    "Unassociated",
    "WindowMessage",
]
