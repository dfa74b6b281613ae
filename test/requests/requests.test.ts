import { describe, expect, test } from "vitest";
import { progressOf, requestsIn } from "../../src/requests/requests.ts";
import { isWakeText, reasonsToWake, subjectOf, wakeText } from "../../src/requests/waking.ts";
import { minutesAgo, NOW, viewOf } from "../briefing/view.ts";
import { step } from "./step.ts";

const command = (rest = {}) => step("COMMAND", "lead", "me", rest);
const none = { correlationId: null };

/** Each request's number, and that of what closed it. */
const statesOf = (drafts) =>
  requestsIn(viewOf(drafts).messages).map(({ message, closedBy }) => [
    message.windowSeq,
    closedBy?.windowSeq ?? "open",
  ]);

describe("a request", () => {
  test("is closed by the first answer, whoever sends it", () => {
    expect(statesOf([command(), step("STATUS", "me"), step("DONE", "bob"), step("DONE", "me")])).toEqual([[1, 3]]);
  });

  test("that is a PROPOSE stays open after a RESPONSE", () => {
    const discussed = [step("PROPOSE", "lead", "me"), step("RESPONSE", "me")];
    expect(statesOf(discussed)).toEqual([[1, "open"]]);
    expect(statesOf([...discussed, step("DECLINE", "me"), step("RESPONSE", "lead")])).toEqual([[1, 3]]);
  });

  test.each([{}, none])("that is sent twice is one (%o)", (thread) => {
    expect(statesOf([command(thread), command(thread)])).toEqual([[2, "open"]]);
    expect(statesOf([command(thread), command(thread), step("DONE", "me", "lead", thread)])).toEqual([[2, 3]]);
  });

  test("that is long is a copy only if all of it is the same", () => {
    const long = (end) => command({ content: "x".repeat(20_000) + end });
    expect(statesOf([long("a"), long("b"), long("a")]).map(([number]) => number)).toEqual([2, 3]);
  });

  test("without a correlationId is closed by an answer that names it, or its copy", () => {
    const asked = [command(none), command({ ...none, content: "Another." }), command(none)];
    expect(statesOf([...asked, step("DONE", "me", "lead", { correlationId: "#1" })])).toEqual([
      [2, "open"],
      [3, 4],
    ]);
  });

  test("lives on in its correction, and is withdrawn by one that asks nothing", () => {
    expect(statesOf([command(), command({ content: "Three.", replaces: 1 })])).toEqual([[2, "open"]]);
    expect(statesOf([command(), step("STATUS", "lead", "me", { ...none, replaces: 1 })])).toEqual([[1, 2]]);
  });

  test("is seen once it has a receipt, overdue after an hour and stale after a week", () => {
    const progress = (minutes, receipts?) =>
      progressOf(requestsIn(viewOf([command({ receivedAt: minutesAgo(minutes) })]).messages)[0], receipts, NOW);
    expect(progress(59, new Map())).toEqual({ isSeen: false, isOverdue: false, isStale: false });
    expect(progress(60, new Map([[1, ["me"]]]))).toEqual({ isSeen: true, isOverdue: true, isStale: false });
    expect(progress(7 * 24 * 60).isStale).toBe(true);
  });
});

describe("an agent", () => {
  const reasons = (drafts, tags = ["role:payer"], receipts?) =>
    reasonsToWake({ ...viewOf(drafts, { tags }), receipts }, "me", NOW).map(({ windowSeq }) => windowSeq);
  const person = { ...none, actorType: "HUMAN" };

  test.each([
    ["a request to it", [command()], [1]],
    ["a request to one of its tags", [step("QUERY", "lead", "role:payer")], [1]],
    ["a handoff to it", [step("HANDOFF", "bob", "me")], [1]],
    ["the answer to its own request", [step("QUERY", "me"), step("RESPONSE", "bob")], [2]],
    ["the answer to what it passed on", [command(), step("HANDOFF", "me", "bob"), step("DONE", "bob", "me")], [3]],
    ["a person's message to it", [step("STATUS", "ana", "me", person)], [1]],
    ["a correction, in place of the request", [command(), command({ content: "Three.", replaces: 1 })], [2]],
  ])("is woken by %s", (_, drafts, numbers) => {
    expect(reasons(drafts)).toEqual(numbers);
  });

  test.each([
    ["a remark to it", [step("STATUS", "lead", "me")]],
    ["a request to anyone", [step("COMMAND", "lead")]],
    ["a request to a role that it only overhears", [step("COMMAND", "lead", "role:cook")]],
    ["a closed request", [command(), step("DONE", "me", "lead")]],
    ["a request that it has passed on", [command(), step("HANDOFF", "me", "bob")]],
    ["its own posts", [step("COMMAND", "me", "me"), step("COMMAND", "me", "bob"), step("DECLINE", "me")]],
    ["thanks for its answer", [command(), step("DONE", "me", "lead"), step("RESPONSE", "lead", "me")]],
    ["a person's message to all", [step("STATUS", "ana", undefined, person)]],
    ["a group chat", [command({ channelId: "chat:telegram:-1" })]],
    ["a request that is a week old", [command({ receivedAt: minutesAgo(7 * 24 * 60) })]],
  ])("is not woken by %s", (_, drafts) => {
    expect(reasons(drafts)).toEqual([]);
  });

  test("is woken only until a turn of its own has shown the message", () => {
    expect(reasons([command()], [], new Map([[1, ["bob"]]]))).toEqual([1]);
    expect(reasons([command()], [], new Map([[1, ["bob", "me"]]]))).toEqual([]);
  });

  test.each(["COMMAND", "DONE", "SHOUT"])("is woken for a %s with the number, and no word of the sender's", (type) => {
    const text = wakeText(viewOf([step(type, "mallory", "me", person)], {}, 7).messages[0]);
    expect(text).toContain("#7");
    expect(text).not.toMatch(/mallory|SHOUT/);
  });
});

describe("a turn's subject", () => {
  const view = viewOf([command({ content: "Order the cake." }), step("DONE", "me", "lead", { content: "Ordered." })]);
  const [request, answer] = view.messages.map(wakeText);

  test("is the message that a wake cites, and for an answer its request too", () => {
    expect(subjectOf(`[Mon 09:00] ${request}`, view)).toBe("Order the cake.");
    expect(subjectOf(answer, view)).toBe("Order the cake.\nOrdered.");
  });

  test("is the prompt itself if that is no wake, or cites what the agent cannot see", () => {
    expect([isWakeText("Look at #1"), isWakeText(request), isWakeText(request)]).toEqual([false, true, true]);
    expect([subjectOf("Look at #1", view), subjectOf(request, viewOf([]))]).toEqual(["Look at #1", request]);
  });
});
