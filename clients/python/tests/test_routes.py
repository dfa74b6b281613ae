from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError
from datetime import datetime, timedelta, timezone
from unittest import TestCase
from uuid import uuid4

from channel_context import ChannelClient, HttpError

from .servers import PATIENCE, real_service


class RealService(TestCase):
    @classmethod
    def setUpClass(cls):
        service = real_service(CCW_ADMIN_TOKEN="the-admin-token-of-this-test")
        cls.client = service.__enter__()
        cls.addClassCleanup(service.__exit__, None, None, None)

    def setUp(self):
        self.agent, self.channel = f"agent-{uuid4()}", f"channel-{uuid4()}"
        self.client.associate(self.agent, [self.channel])

    def send(self, content, **fields):
        return self.client.send(self.channel, content, sender_id="planner", **fields)

    def contents(self, *args, **options):
        return [message.content for message in self.client.get_context(self.agent, *args, **options).messages]

    def other_channels(self):
        return self.client.associate(self.agent, [self.channel]).channel_ids[1:]

    def test_gives_back_every_field_that_was_sent_in_a_frozen_message(self):
        fields = {"channel_name": "home/work", "correlation_id": "7", "message_id": "m1", "topic": "food"}
        fields |= {"message_type": "COMMAND", "target": self.agent}
        sent = self.send("Buy 牛乳 🥛", **fields)
        [message] = self.client.get_context(self.agent).messages
        self.assertEqual({name: getattr(message, name) for name in fields}, fields)
        self.assertEqual((message.content, message.window_seq), ("Buy 牛乳 🥛", sent.current_window_seq))
        self.assertIs(message.received_at.tzinfo, timezone.utc)
        self.assertRaises(FrozenInstanceError, setattr, message, "content", "")

    def test_reads_after_the_cursor_and_within_the_limit(self):
        first, *_ = [self.send(content) for content in ("1", "2", "3")]
        self.assertEqual(self.contents(first.current_window_seq), ["2", "3"])
        self.assertEqual(self.contents(limit=1), ["3"])
        self.assertTrue(self.client.get_context(self.agent, 1, epoch="another").cursor_reset)

    def test_answers_for_an_unknown_agent(self):
        window = self.client.get_context("nobody")
        self.assertFalse(window.agent_has_association)
        self.assertEqual(window.last_channel_activity, datetime(1970, 1, 1, tzinfo=timezone.utc))

    def test_holds_a_waiting_read_until_another_thread_sends(self):
        with ThreadPoolExecutor() as pool:
            reading = pool.submit(self.contents, wait_ms=PATIENCE * 1000)
            self.send("at last")
            self.assertEqual(reading.result(), ["at last"])

    def test_wakes_for_a_request_once(self):
        self.assertIsNone(self.client.wake(self.agent, "main"))
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(self.client.wake, self.agent, "main", wait_ms=PATIENCE * 1000)
            number = self.send("Order the cake.", message_type="COMMAND", target=self.agent).current_window_seq
            self.assertEqual((waiting.result().window_seq, waiting.result().channel_id), (number, self.channel))
        self.assertIsNone(self.client.wake(self.agent, "other"))

    def test_says_whether_a_reply_closed_its_request(self):
        self.client.associate(self.agent, self.channel, tags="can:post")
        number = self.send("Order the cake.", message_type="COMMAND", target=self.agent).current_window_seq
        self.assertTrue(self.client.post(self.agent, "On it.", reply_to=number, cautious=True).request.open)
        self.assertFalse(self.client.post(self.agent, "Ordered.", reply_to=number, message_type="DONE").request.open)

    def test_tells_of_a_file_that_a_teammate_changed_too(self):
        teammate = f"agent-{uuid4()}"
        for agent in (self.agent, teammate):
            self.client.associate(agent, self.channel, tags="can:post")
        self.client.turn(teammate, "main", files="src/app.py")
        self.assertIn("[overlap]", self.client.turn(self.agent, "main", files=["src/app.py"]).text)

    def test_carries_a_briefings_cursor_to_the_next(self):
        self.send("No money is left.")
        first = self.client.briefing(self.agent, prompt="Buy milk", max_chars=1000)
        self.assertIn("> No money is left.", first.text)
        self.assertEqual(self.client.briefing(self.agent, first.since, epoch=first.epoch).shown, first.shown)
        self.assertEqual(self.client.briefing(self.agent, first.since, epoch=first.epoch, recap=False).shown, ())

    def test_keeps_a_message_new_until_a_turn_is_confirmed_and_pages_the_history(self):
        number = self.send("No fish.").current_window_seq
        lost, told = [self.client.turn(self.agent, "main", prompt="Dinner?", recap=False) for _ in range(2)]
        self.assertEqual((lost.shown, told.shown), ((number,), (number,)))
        self.client.confirm(self.agent, told.turn_id)
        first = self.client.history(self.agent, session="main", limit=1)
        turns = first.turns + self.client.history(self.agent, before=first.next).turns
        self.assertEqual(
            [(turn.turn_id, turn.confirmed) for turn in turns], [(told.turn_id, True), (lost.turn_id, False)]
        )
        self.assertEqual(
            self.client.history(self.agent, before=datetime.now(timezone.utc) - timedelta(hours=1)).turns, ()
        )
        self.assertEqual(self.client.turn(self.agent, "main", after=told.turn_id, quiet=True).text, "")
        self.assertEqual(self.client.turn(self.agent, "main", recap=False, fresh=True, tools=True).shown, (number,))

    def test_confines_a_turn_to_no_channels_and_has_nothing_to_confirm(self):
        self.send("No fish.")
        turn = self.client.turn(self.agent, "main", channel_ids=[], max_chars=500)
        self.assertEqual((turn.turn_id, turn.text), (None, ""))
        self.client.confirm(self.agent, turn.turn_id)

    def test_pins_and_corrects(self):
        until = datetime.now(timezone.utc).replace(microsecond=0) + timedelta(hours=1)
        number = self.send("No orders.").current_window_seq
        self.send("Small orders.", pinned_until=until, replaces=number)
        [message] = self.client.get_context(self.agent, number).messages
        self.assertEqual((message.pinned_until, message.replaces), (until, number))

    def test_posts_as_the_agent_and_finds_the_post(self):
        self.assertRaisesRegex(HttpError, "cannot_post", self.client.post, self.agent, "Hello.")
        self.client.associate(self.agent, self.channel, tags="can:post")
        request = self.send("Mend the boiler.", message_type="COMMAND", correlation_id="7").current_window_seq
        posted = self.client.post(self.agent, "The boiler works.", reply_to=request, message_type="DONE")
        [message] = self.client.get_context(self.agent, request).messages
        self.assertEqual((message.sender_id, message.message_type, message.correlation_id), (self.agent, "DONE", "7"))
        found = self.client.search(self.agent, "boiler", sender_id=self.agent, channel_ids=self.channel)
        self.assertEqual(found.shown, (posted.window_seq,))
        self.assertEqual(self.client.search(self.agent, before=posted.window_seq).shown, (request,))
        self.assertNotIn("Mend", self.client.search(self.agent, window_seq=request, offset=5).text)

    def test_counts_a_batch_and_passes_on_its_warnings(self):
        event = {"channelId": self.channel, "senderId": "planner", "messageType": "STATUS", "messageId": 1}
        result = self.client.send_events([event | {"occurredAt": "teatime"}, event, event | {"messageType": "EVENT"}])
        self.assertEqual((result.accepted, result.duplicates, result.ignored), (1, 1, 1))
        self.assertIn("occurredAt", result.warnings[0])

    def test_sends_text_that_was_decoded_with_surrogateescape(self):
        self.send(b"caf\xe9 \\".decode(errors="surrogateescape"))
        self.assertEqual(self.contents(), ["caf\ufffd \\"])

    def test_removes_the_listed_channels_none_for_an_empty_list_and_all_by_default(self):
        self.client.associate(self.agent, iter(["a", "b"]))
        self.client.dissociate(self.agent, {"a"})
        self.client.dissociate(self.agent, [])
        self.client.dissociate(self.agent, iter([]))
        self.assertEqual(self.other_channels(), ("b",))
        self.client.dissociate(self.agent)
        self.assertFalse(self.client.get_context(self.agent).agent_has_association)

    def test_takes_a_bare_string_as_one_item(self):
        self.client.associate(self.agent, ["a", "b"])
        self.assertEqual(self.client.associate(self.agent, "ab", tags="role:*").tags_by_channel, {"ab": ("role:*",)})
        self.client.dissociate(self.agent, "ab")
        self.assertRaisesRegex(HttpError, "channelId", self.client.dissociate, self.agent, "")
        self.assertEqual(self.other_channels(), ("a", "b"))

    def test_refuses_ids_that_are_not_strings_and_removes_nothing(self):
        for wrong in ([None], uuid4(), b"ab", 0):
            self.assertRaisesRegex(TypeError, "channel_ids must hold str", self.client.dissociate, self.agent, wrong)
        self.assertRaisesRegex(TypeError, "agent_id must be a string, not NoneType", self.client.get_context, None)
        self.assertTrue(self.client.get_context(self.agent).agent_has_association)

    def test_removes_more_channels_than_one_url_can_name(self):
        many = [f"{'字' * 40}{index}" for index in range(300)]
        self.client.associate(self.agent, ["kept", *many])
        self.client.dissociate(self.agent, many)
        self.assertEqual(self.other_channels(), ("kept",))

    def test_reaches_every_route_with_any_id(self):
        for name in ("case/7/work", ".", "..", "../healthz", "a?b#c&d=e+f %2F", "経理 🧾", "𠮷" * 256, "x\udce9"):
            with self.subTest(ascii(name)):
                self.client.associate(name, [name])
                self.client.send(name, "hello", sender_id=name)
                self.assertEqual(len(self.client.briefing(name).shown), 1)
                self.client.dissociate(name, [name])
                self.assertFalse(self.client.get_context(name).agent_has_association)
                self.client.delete_channel(name)
                self.client.associate(name, [name])
                self.assertEqual(self.client.get_context(name).messages, ())

    def test_gives_401_without_the_right_token(self):
        for token in (None, "", "wrong"):
            with self.assertRaises(HttpError) as raised:
                ChannelClient(self.client.base_url, token, PATIENCE).get_context(self.agent)
            self.assertEqual((raised.exception.status, raised.exception.code), (401, "unauthorized"))

    def test_names_the_field_that_the_service_refused(self):
        for field, options in (
            ("since", {"since": -1}),
            ("waitMs", {"wait_ms": -99_999}),
            ("waitMs", {"wait_ms": 10**20}),
        ):
            with self.assertRaisesRegex(HttpError, field) as raised:
                self.client.get_context(self.agent, **options)
            self.assertEqual(raised.exception.problem.field, field)

    def test_gives_413_for_a_body_that_is_too_large(self):
        self.assertRaisesRegex(HttpError, "413 body_too_large", self.send, "x" * 30 * 2**20)
