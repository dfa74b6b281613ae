import { expect, it } from "vitest";
import { ChannelClient } from "../../../src/client/client.ts";
import { confirmAnswer, deliver, forget, UNAVAILABLE } from "../../../src/hosts/delivery/delivery.ts";
import { startApp } from "../../support/app.ts";
import { event } from "../../support/service.ts";

async function session({ keepsTexts = true, wasBriefed = false } = {}) {
  const service = await startApp();
  await service.associate("grocery", ["house"]);
  await service.send(event("house", "The budget is spent."));
  const client = new ChannelClient({ baseUrl: service.url });
  const working = {
    take: (request) => client.turn("grocery", { ...request, session: "main", recap: !keepsTexts }),
    confirm: (turnId) => client.confirm("grocery", turnId),
  };
  const [state, turns] = [{}, { ...working }];
  const textAt = (at) => async () => (await deliver(state, turns, { at, keepsTexts, wasBriefed })).text;
  return {
    state,
    turns,
    mend: () => Object.assign(turns, working),
    prompt: textAt("prompt"),
    toolResult: textAt("run"),
    answer: () => confirmAnswer(state, turns),
    say: (content) => service.send(event("house", content)),
  };
}
const down = () => Promise.reject(new Error("down"));

it("repeats a text until the model has answered it, and then has nothing to say", async () => {
  const { prompt, answer } = await session();
  expect([await prompt(), await prompt()]).toEqual(Array(2).fill(expect.stringContaining("budget")));
  await answer();
  expect(await prompt()).toBe("");
});

it("gives news to one of the tool results of an answer", async () => {
  const { prompt, answer, toolResult, say } = await session();
  await prompt();
  await answer();
  await say("The card is blocked.");
  expect([await toolResult(), await toolResult()]).toEqual([expect.stringContaining("card"), ""]);
});

it("sends a confirmation that failed before the next turn", async () => {
  const { prompt, answer, turns, mend } = await session();
  await prompt();
  turns.confirm = down;
  expect((await answer()).message).toBe("down");
  mend();
  expect(await prompt()).toBe("");
});

it("gives up a confirmation that the service does not know", async () => {
  const { answer, state } = await session();
  Object.assign(state, { after: "unknown", isPending: true });
  expect([await answer(), state.answered]).toEqual([undefined, undefined]);
});

it("says an outage until the model has answered, then its end, and the next outage again", async () => {
  const { prompt, answer, toolResult, turns, mend } = await session();
  await prompt();
  await answer();
  turns.take = down;
  expect([await prompt(), await toolResult(), await prompt()]).toEqual([UNAVAILABLE, "", UNAVAILABLE]);
  await answer();
  expect([await toolResult(), await prompt()]).toEqual(["", ""]);
  mend();
  expect(await prompt()).toContain("[idle]");
  await answer();
  turns.take = down;
  expect(await toolResult()).toBe(UNAVAILABLE);
});

it("says an outage at every prompt where the host keeps no text", async () => {
  const { prompt, answer, toolResult, turns } = await session({ keepsTexts: false, wasBriefed: true });
  turns.take = down;
  await prompt();
  await answer();
  expect([await toolResult(), await prompt()]).toEqual(["", UNAVAILABLE]);
});

it("says no outage to an agent that was never briefed", async () => {
  const { prompt, turns } = await session();
  turns.take = down;
  expect(await prompt()).toBe("");
});

it("gives a text that the store cannot record once a prompt", async () => {
  const { prompt, answer, toolResult, turns } = await session();
  turns.take = async () => ({ turnId: null, text: "Unrecorded" });
  expect(await prompt()).toBe("Unrecorded");
  await answer();
  expect([await toolResult(), await prompt()]).toEqual(["", "Unrecorded"]);
});

it.each([
  ["an outage", down],
  ["a turn that was not recorded", async () => ({ turnId: null, text: "Unrecorded" })],
])("gives all again after the host forgot, also across %s", async (_, take) => {
  const { prompt, answer, state, turns, mend } = await session();
  await prompt();
  await answer();
  forget(state);
  turns.take = take;
  await prompt();
  mend();
  expect(await prompt()).toContain("budget");
});
