import re
from datetime import datetime
from unittest import TestCase, mock
from urllib.parse import parse_qs, urlsplit

from channel_context import ChannelClient, HttpError, InvalidReplyError, Loss, Received

from .servers import CASES, PATIENCE, scripted_server

CALLS = {
    "getContext": lambda client: client.get_context("grocer"),
    "briefing": lambda client: client.briefing("grocer"),
    "turn": lambda client: client.turn("grocer", "main"),
    "confirm": lambda client: client.confirm("grocer", "t1"),
    "history": lambda client: client.history("grocer"),
    "search": lambda client: client.search("grocer"),
    "post": lambda client: client.post("grocer", "x"),
    "send": lambda client: client.send("pantry", "x", sender_id="planner"),
    "associate": lambda client: client.associate("grocer", ["pantry"]),
    "dissociate": lambda client: client.dissociate("grocer"),
    "deleteChannel": lambda client: client.delete_channel("pantry"),
}


def as_wire(value, expected):
    """The parts of `value` that `expected` names, in the wire's terms."""
    if isinstance(expected, dict):
        snake = {key: re.sub("(?=[A-Z])", "_", key).lower() for key in expected}
        return {key: as_wire(getattr(value, snake[key]), expected[key]) for key in expected}
    if isinstance(value, tuple):
        return [as_wire(*pair) for pair in zip(value, expected, strict=True)]
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return value


def line_of(event):
    match event:
        case Received(message):
            words = f"message {message.content}"
        case Loss(cause):
            words = f"loss {cause}"
        case _:
            words = type(event).__name__.lower()
    return f"{words} {event.cursor.since}@{event.cursor.epoch or ''}"


def cursor_of(request):
    query = parse_qs(urlsplit(request.path).query)
    return f"{query['since'][0]}@{query.get('epoch', [''])[0]}"


class SharedCases(TestCase):
    def test_reads_each_reply_as_every_client_must(self):
        for case in CASES["replies"]:
            with self.subTest(case["name"]), scripted_server(case["reply"]) as server:
                call, client = CALLS[case["call"]], ChannelClient(server.url, timeout=PATIENCE)
                if "gives" in case:
                    self.assertEqual(as_wire(call(client), case["gives"]), case["gives"])
                elif "refused" in case:
                    with self.assertRaises(HttpError) as raised:
                        call(client)
                    self.assertEqual(as_wire(raised.exception, case["refused"]), case["refused"])
                else:
                    self.assertRaisesRegex(InvalidReplyError, case["unreadable"], call, client)
                self.assertEqual(len(server.requests), 1)

    @mock.patch("time.sleep")
    def test_follows_each_series_of_replies_as_every_client_must(self, _sleep):
        for case in CASES["follows"]:
            reads, lines = case["reads"], []
            with self.subTest(case["name"]), scripted_server(*(read["reply"] for read in reads)) as server:
                since, epoch = reads[0]["cursor"].split("@")
                client = ChannelClient(server.url, timeout=PATIENCE)
                with self.assertRaisesRegex(HttpError, "401"):
                    for event in client.follow("grocer", int(since), epoch=epoch or None):
                        lines.append(line_of(event))
                self.assertEqual(lines, case["events"])
                self.assertEqual(list(map(cursor_of, server.requests[:-1])), [read["cursor"] for read in reads])
