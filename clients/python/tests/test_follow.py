from unittest import TestCase, mock

from channel_context import (
    ChannelClient,
    ChannelConnectionError,
    HttpError,
    InvalidReplyError,
    Reconnected,
    Reset,
    Unassociated,
)

from .servers import PATIENCE, free_port, real_service, scripted_server


def post(client, *contents):
    client.associate("grocer", ["pantry"])
    for content in contents:
        client.send("pantry", content, sender_id="planner")


class RealService(TestCase):
    def test_waits_for_an_association_then_reports_loss_and_gives_live_messages(self):
        with real_service(CCW_CHANNEL_CAPACITY="1") as client:
            events = client.follow("grocer")
            self.assertIsInstance(next(events), Unassociated)
            post(client, "lost", "held")
            self.assertEqual(next(events).cause, "overflow")
            self.assertEqual(next(events).message.content, "held")
            post(client, "live")
            self.assertEqual(next(events).message.content, "live")

    def test_rides_out_an_outage_and_notices_a_restart_whose_counter_has_passed_the_cursor(self):
        port = free_port()
        with real_service(port) as client:
            post(client, "before")
            events = client.follow("grocer")
            self.assertEqual(next(events).message.content, "before")
        self.assertIsInstance(next(events).error, ChannelConnectionError)
        with real_service(port) as client:
            post(client, "1", "2")
            self.assertEqual([type(next(events)) for _ in range(2)], [Reconnected, Reset])
            self.assertEqual([next(events).message.content for _ in range(2)], ["1", "2"])


class ServerThatAnswersAtOnce(TestCase):
    def pauses(self, *replies):
        with (
            scripted_server(*replies) as server,
            mock.patch("channel_context.follow.time", **{"monotonic.return_value": 0}) as clock,
            self.assertRaisesRegex(HttpError, "401"),
        ):
            list(ChannelClient(server.url, timeout=PATIENCE).follow("grocer"))
        return [call.args[0] for call in clock.sleep.call_args_list]

    def test_reads_once_a_second_when_the_java_original_has_nothing_new(self):
        self.assertEqual(self.pauses(*[{"like": "java", "with": {"messages": []}}] * 4), [1, 1, 1])

    def test_reads_once_a_second_when_every_reply_is_a_reset(self):
        self.assertEqual(self.pauses(*[{"like": "ours", "with": {"cursorReset": True}}] * 4), [1, 1, 1])

    def test_backs_off_in_an_outage_up_to_ten_seconds(self):
        pauses = self.pauses(*[{"status": 503, "text": ""}] * 9)
        self.assertEqual(pauses, sorted(pauses))
        self.assertLessEqual(pauses[0], 0.25)
        self.assertEqual(pauses[-1], 10)

    def test_waits_as_long_as_retry_after_asks(self):
        self.assertEqual(self.pauses({"status": 429, "headers": {"retry-after": "9"}, "text": ""}), [9])

    def test_ends_with_the_error_when_the_reply_is_not_a_window(self):
        self.assertRaises(InvalidReplyError, self.pauses, {"text": "<html>"})
