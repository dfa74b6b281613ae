"""Runs the recipe of docs/clients.md against a stand-in model. pydantic-ai.test.ts starts it."""

import asyncio
import os
import unittest
from uuid import uuid4

import recipe
from channel_context import ChannelClient
from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

DONE, ORDER = TextPart("Done."), ToolCallPart("order")


class Recipe(unittest.IsolatedAsyncioTestCase):
    def setUp(self):
        # A busy machine must not pass for an outage.
        self.client = recipe.client = ChannelClient(os.environ["CCW_URL"], timeout=20)
        self.channel = recipe.AGENT = str(uuid4())
        self.client.associate(recipe.AGENT, self.channel, tags="can:post")
        self.got = []

    def say(self, content, **fields):
        self.client.send(self.channel, content, sender_id="finance", **fields)

    def confirmations(self):
        return [turn.confirmed for turn in self.client.history(recipe.AGENT).turns]

    def agent(self, *answers):
        """Its model gives these answers in turn, and then fails."""

        def respond(messages, _info):
            self.got.append(str(messages))
            return ModelResponse(parts=[answers[len(self.got) - 1]])

        def order() -> None:
            self.say("Stop, the card is blocked.")

        return Agent(FunctionModel(respond), tools=[order])

    async def test_briefs_each_call_once_with_what_arrived_during_a_tool_call(self):
        self.say("The budget is spent.")
        self.assertEqual(await recipe.answer(self.agent(ORDER, DONE), "main", "Buy milk"), "Done.")
        self.assertIn("budget is spent", self.got[0])
        self.assertIn("card is blocked", self.got[1])
        self.assertEqual(self.got[1].count("</channel-context>"), 1)
        self.assertEqual(self.confirmations(), [True, True])

    async def test_confirms_nothing_that_the_model_did_not_answer(self):
        with self.assertRaises(IndexError):
            await recipe.answer(self.agent(), "main", "Buy milk")
        self.assertEqual(self.confirmations(), [False])

    async def test_goes_on_in_an_outage_and_tells_the_model(self):
        recipe.client = ChannelClient(os.environ["CLOSED_URL"])
        self.assertEqual(await recipe.answer(self.agent(DONE), "main", "Buy milk"), "Done.")
        self.assertIn("[unavailable]", self.got[0])

    async def test_runs_the_model_for_a_request(self):
        request = asyncio.to_thread(self.say, "Order the cake.", message_type="COMMAND", target=recipe.AGENT)
        await asyncio.gather(recipe.take_request(self.agent(DONE)), request)
        self.assertIn("Order the cake.", self.got[0])


unittest.main()
