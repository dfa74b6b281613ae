import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { step } from "../requests/step.ts";
import { briefOf, chatter, minutesAgo, viewOf } from "./view.ts";

const request = (target = "me", rest = {}) => step("COMMAND", "planner", target, rest);
const handoff = (from, to, rest = {}) => step("HANDOFF", from, to, rest);

/** How an hour-old thread fares under a flood of new chatter. */
function stateOf(thread, loss = {}, firstSeq = 1) {
  const since = firstSeq + thread.length - 1;
  const { text } = briefOf(viewOf([...thread, ...chatter(60)], loss, firstSeq), { since, maxChars: 1500 });
  if (/open/i.test(text)) return "open";
  return text.includes("no answer seen") ? "kept" : "gone";
}

describe("a request", () => {
  test.each(["me", "instance:me"])("to %s stays in recap, marked as open", (target) => {
    expect(stateOf([request(target)])).toBe("open");
    expect(stateOf([step("QUERY", "planner", target)])).toBe("open");
  });

  test.each(["RESPONSE", "DONE", "DECLINE", "FAILURE"])("is closed by %s, before or after it", (type) => {
    expect(stateOf([request(), step(type, "me", "planner")])).not.toBe("open");
    expect(stateOf([step(type, "me", "planner"), request()])).not.toBe("open");
  });

  test("leaves the recap once it is done", () => {
    expect(stateOf([request(), step("DONE", "me", "planner")])).toBe("gone");
  });

  test("is not closed by STATUS, or by an answer in another correlation", () => {
    expect(stateOf([request(), step("STATUS", "me"), step("DONE", "me", null, { correlationId: "j" })])).toBe("open");
  });

  test("without a target is open for anyone, until anyone closes it on any channel or takes it over", () => {
    expect(briefOf([request(null)]).text).toContain("planner COMMAND to anyone in work, 60 min ago, #1, still open");
    expect(stateOf([request(null)])).toBe("open");
    expect(stateOf([request(null), step("DONE", "bob", null, { channelId: "other" })])).toBe("gone");
    expect(stateOf([request(null), handoff("ann", "bob")])).toBe("gone");
  });

  test("opens a closed correlationId again, and only the new request is open", () => {
    const again = request("me", { content: "Please do it all once more, in the very same way." });
    const thread = [again, step("RESPONSE", "me"), step("DONE", "me"), again];
    expect(briefOf(thread).text).toContain("#4, still open");
    expect(briefOf([request(), ...thread.slice(1)]).text.match(/still open/g)).toHaveLength(1);
    expect(stateOf([...thread, step("DONE", "me")])).toBe("gone");
  });

  test("is open after an answer whose own request is gone, if it was not overtaken by it", () => {
    const sent = (seconds) => ({ occurredAt: minutesAgo(61 - seconds / 60) });
    expect(stateOf([step("DONE", "me", null, { receivedAt: minutesAgo(61) }), request()])).toBe("open");
    expect(stateOf([step("DONE", "me", null, sent(0)), request("me", sent(1))])).toBe("open");
    expect(stateOf([request(), step("DONE", "me"), step("DONE", "me", null, sent(2)), request("me", sent(1))])).toBe(
      "gone",
    );
  });

  test("is to the reader under the name that a tag gives it, on that channel alone", () => {
    const name = "claude:grocery@v1";
    const textOf = (messages) => briefOf(viewOf(messages, { tags: [`instance:${name}`] })).text;
    expect(textOf([request(`instance:${name}`)])).toMatch(/COMMAND to you .*still open/);
    expect(textOf([request(name), handoff(name, "bob")])).toMatch(/COMMAND to you [\s\S]*v1 \(you\) HANDOFF/);
    expect(textOf([request(name), handoff(name, "bob")])).not.toContain("open");
    expect(textOf([request(`instance:${name}`, { channelId: "other" })])).not.toMatch(/to you|open/);
  });

  test("without a correlationId is closed only by the reader's answer to its sender", () => {
    const none = { correlationId: null };
    expect(stateOf([request("me", none), step("DONE", "me", null, none)])).toBe("open");
    expect(stateOf([request("me", none), step("DONE", "bob", "planner", none)])).toBe("open");
    expect(stateOf([request("me", none), step("DONE", "me", "planner", none)])).toBe("gone");
    expect(stateOf([request(null, none), step("DONE", "me", null, none)])).toBe("gone");
    const other = request("me", { ...none, content: "And another thing." });
    expect(stateOf([request("me", none), other, step("DONE", "me", "planner", none)])).toBe("kept");
  });

  test("to another agent, or from the reader itself, is not the reader's", () => {
    for (const other of [request("bob"), step("COMMAND", "me", "role:payer"), step("COMMAND", "me")]) {
      expect(stateOf([other])).toBe("gone");
    }
  });

  test.each(["role:payer", "capability:pay"])("to %s comes first, but is not called open", (target) => {
    expect(stateOf([request(target)])).toBe("kept");
    expect(stateOf([request(), handoff("me", "bob"), handoff("bob", target)])).toBe("kept");
  });
});

describe("after a loss", () => {
  const before = { content: "Unrelated.", receivedAt: minutesAgo(61) };

  test.each(["lastEvicted", "lastExpired"])("%s leaves doubt unless it is well before", (mark) => {
    expect(stateOf([request()], { [mark]: 9 }, 5)).toBe("kept");
    expect(stateOf([request()], { [mark]: 4 }, 5)).toBe("kept");
    expect(stateOf([{ ...before, receivedAt: minutesAgo(60.05) }, request()], { [mark]: 4 }, 5)).toBe("kept");
    expect(stateOf([before, request()], { [mark]: 4 }, 5)).toBe("open");
  });

  test("on another channel there is doubt too, as a request can be closed anywhere", () => {
    expect(stateOf([request("me", { channelId: "other" })], { lastEvicted: 9 }, 5)).toBe("kept");
  });

  test("an old survivor from before the loss proves nothing", () => {
    const window = viewOf([before, { ...request(), windowSeq: 3 }], { lastEvicted: 2 });
    expect(briefOf(window).text).not.toContain("open");
  });
});

describe("a handoff", () => {
  test.each([
    ["to the reader", [handoff("ann", "me")], "open"],
    ["away from it", [request(), handoff("me", "bob")], "gone"],
    ["through it", [handoff("ann", "me"), handoff("me", "bob")], "gone"],
    ["there and back", [request(), handoff("me", "bob"), handoff("bob", "instance:me")], "open"],
    ["from a role to the reader", [request("role:payer"), handoff("ann", "me")], "open"],
    ["by the reader for its role", [request("role:payer"), handoff("me", "bob")], "gone"],
    ["by the reader to a role", [request(), handoff("me", "role:payer")], "gone"],
    ["by the requester", [request(), handoff("planner", "bob")], "gone"],
  ])("%s counts the same in either arrival order", (_, thread, state) => {
    expect([stateOf(thread), stateOf(thread.toReversed())]).toEqual([state, state]);
  });

  test("back to a holder of the role is kept, though its first holder is unknown", () => {
    expect(stateOf([request("role:payer"), handoff("me", "bob"), handoff("bob", "me")])).toBe("kept");
  });

  test("along any chain, partly hidden and shuffled, is open exactly when it ends at the reader", () => {
    const holders = fc.array(fc.constantFrom("me", "ann", "bob"), { minLength: 1, maxLength: 6 });
    const threads = holders.chain((chain) => {
      const path = chain.filter((holder, i) => holder !== chain[i - 1]);
      const steps = path.map((holder, i) => {
        const sent = { occurredAt: minutesAgo(61 - i / 60) };
        return i === 0 ? request(holder, sent) : handoff(path[i - 1], holder, sent);
      });
      const visible = steps.filter(({ senderId, target }) => senderId === "me" || target === "me");
      return fc.tuple(fc.constant(path.at(-1)), fc.shuffledSubarray(visible, { minLength: visible.length }));
    });
    fc.assert(
      fc.property(threads, ([holder, thread]) => {
        expect(stateOf(thread) === "open").toBe(holder === "me");
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe("many requests", () => {
  const requests = (count, content) =>
    Array.from({ length: count }, (_, i) => request("me", { correlationId: `k${i}`, content: `${i}: ${content}` }));

  test("take most of the room, and leave some for a new warning", () => {
    const { text } = briefOf([...requests(200, "Check this invoice."), "Smoke in the cellar."], { since: 200 });
    expect(text).toContain("Smoke in the cellar.");
    expect(text.match(/still open/g).length).toBeGreaterThan(50);
  });

  test("that are long share the room", () => {
    const { shown } = briefOf([...requests(4, "word ".repeat(2000)), ...chatter(99)], { since: 4 });
    expect(shown.slice(0, 4)).toEqual([1, 2, 3, 4]);
    expect(shown.length).toBeGreaterThan(8);
  });
});
