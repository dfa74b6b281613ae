import { describe, expect, test } from "vitest";
import { isOpen, requestsIn } from "../../src/requests/requests.ts";
import { composePost } from "../../src/window/speaking/posting.ts";
import { viewOf } from "../briefing/view.ts";

const READERS = {
  lead: ["can:post"],
  "test-runner": ["can:post", "role:qa", "instance:claude:qa@v1"],
  docs: ["can:post"],
  auditor: ["*"],
};

/** One channel on which all of `readers` see everything. */
function channel(drafts = [], readers = READERS) {
  const held = drafts.map((draft) => ({ receivedAt: new Date().toISOString(), ...draft }));
  function post(agentId, fields) {
    const others = Object.entries(readers).filter(([id]) => id !== agentId);
    const members = others.map(([id, tags]) => ({ agentId: id, tags, lastActiveAt: undefined, files: [] }));
    const warnings = [];
    const view = viewOf(held, { tags: readers[agentId], members });
    const { event, request } = composePost(agentId, { content: "x", ...fields }, view, Date.now(), (each) =>
      warnings.push(each),
    );
    held.push({ ...event, receivedAt: new Date().toISOString() });
    return { ...event, request, warnings };
  }
  const open = () => requestsIn(viewOf(held).messages).flatMap((each) => (isOpen(each) ? each.message.windowSeq : []));
  const ask = (content, from = "lead", messageType = "COMMAND") => post(from, { content, messageType, target: "docs" });
  return { post, ask, open };
}

describe("a target", () => {
  const ana = { senderId: "Ana Lee", actorType: "HUMAN" };

  test.each(["docs", "instance:docs", "auditor", "role:qa", "claude:qa@v1", "Ana Lee"])("may be %s", (target) => {
    expect(channel([ana]).post("lead", { target })).toMatchObject({ target, warnings: [] });
  });

  test.each([
    ["Docs", "docs"],
    ["@test_runner", "test-runner"],
    ["Role:QA", "role:qa"],
    ['"Ana Lee"', "Ana Lee"],
  ])("written as %s is taken for %s, with a warning", (written, target) => {
    const warnings = [expect.stringContaining(target)];
    expect(channel([ana]).post("lead", { target: written })).toMatchObject({ target, warnings });
  });

  test.each(["tester", "null", "test-runner, docs", "@all", "role:cook", "indexer", "*"])(
    "of %s is refused with the names of those who may post",
    (target) => {
      expect(() => channel([{}]).post("lead", { target })).toThrow(/^target .*\(one of test-runner, docs\)/);
    },
  );

  test("that is a role of the sender's alone gets a warning", () => {
    const { warnings } = channel().post("test-runner", { target: "role:qa" });
    expect(warnings).toEqual([expect.stringContaining("no other reader")]);
  });

  test("that is near two readers is refused", () => {
    expect(() => channel([], { ...READERS, DOCS: [] }).post("lead", { target: "Docs" })).toThrow(/^target/);
  });

  test("that a reply cannot have is refused to a model", () => {
    const { post, ask } = channel();
    ask("Write it.");
    expect(() => post("docs", { replyTo: 1, target: "test-runner", cautious: true })).toThrow(/^target.*two sides/);
    expect(post("docs", { replyTo: 1, target: "@Lead", cautious: true })).toMatchObject({
      target: "lead",
      warnings: [],
    });
  });

  test("that a reply takes over may read nothing, and the sender is told", () => {
    const { post, open } = channel([{ senderId: "cron", messageType: "COMMAND", target: "docs" }]);
    expect(post("docs", { replyTo: 1 }).warnings).toEqual([expect.stringContaining("cron does not read")]);
    expect(open()).toEqual([]);
  });
});

describe("a correction", () => {
  test("of a message that has gone is refused, unless it names its target", () => {
    const { post } = channel();
    expect(() => post("lead", { replaces: 9 })).toThrow(/^replaces/);
    const warnings = [expect.stringContaining("replaces was ignored")];
    expect(post("lead", { replaces: 9, target: "docs" })).toMatchObject({
      target: "docs",
      replaces: undefined,
      warnings,
    });
  });

  test("of a request keeps it open, also when it names the first version again", () => {
    const { post, ask, open } = channel();
    ask("Order 2.");
    post("lead", { content: "Order 3.", replaces: 1 });
    expect(post("lead", { content: "Order 4.", replaces: 1 })).toMatchObject({ replaces: 2, target: "docs" });
    expect(open()).toEqual([3]);
    post("docs", { replyTo: 1, messageType: "DONE" });
    expect(open()).toEqual([]);
  });

  test("with the type STATUS withdraws a request, and says so", () => {
    const { post, ask, open } = channel();
    ask("Order 2.");
    expect(post("lead", { replaces: 1, messageType: "STATUS" }).request).toEqual({ windowSeq: 1, open: false });
    expect(open()).toEqual([]);
  });
});

describe("a reply", () => {
  test.each([
    ["the asker's follow-up", "lead", {}],
    ["the asker's RESPONSE", "lead", { messageType: "RESPONSE" }],
    ["a model's promise", "docs", { cautious: true }],
  ])("that is %s leaves a COMMAND open", (_, from, fields) => {
    const { post, ask, open } = channel();
    ask("Write it.");
    expect(post(from, { replyTo: 1, ...fields }).request).toEqual({ windowSeq: 1, open: true });
    post("docs", { replyTo: 2, cautious: true });
    expect(open()).toEqual([1]);
  });

  test("of a model answers a QUERY", () => {
    const { post, ask } = channel();
    ask("How long?", "lead", "QUERY");
    expect(post("docs", { replyTo: 1, cautious: true }).request).toEqual({ windowSeq: 1, open: false });
  });

  test("to a question about a COMMAND closes only the question", () => {
    const { post, ask, open } = channel();
    ask("Write it.");
    post("docs", { content: "Which page?", replyTo: 1, messageType: "QUERY" });
    post("lead", { content: "The first.", replyTo: 2 });
    expect(open()).toEqual([1]);
  });
});

describe("a closing type without replyTo", () => {
  test("closes the one request that it can mean, as privately, also when it is retried", () => {
    const { post, ask, open } = channel();
    ask("Write it.");
    const done = () => post("docs", { content: "Written.", messageType: "DONE" });
    expect(done()).toMatchObject({ target: "lead", request: { windowSeq: 1, open: false } });
    expect(open()).toEqual([]);
    expect(done().target).toBe("lead");
    expect(post("docs", { content: "Other work is done.", messageType: "DONE" }).target).toBeUndefined();
  });

  test("tells the first asker, in private and once, what became of a request that was passed on", () => {
    const { post, ask } = channel();
    const { correlationId } = ask("Write it.");
    post("docs", { replyTo: 1, messageType: "HANDOFF", target: "test-runner" });
    post("test-runner", { replyTo: 2, messageType: "DONE" });
    expect(post("docs", { content: "Written.", messageType: "DONE" })).toMatchObject({ target: "lead", correlationId });
    expect(post("docs", { content: "Other work is done.", messageType: "DONE" }).correlationId).toBeNull();
  });

  test("is refused with the numbers of several, unless its target tells them apart", () => {
    const { post, ask, open } = channel();
    ask("Write it.");
    ask("Check it.", "test-runner");
    expect(() => post("docs", { messageType: "DONE" })).toThrow(/^replyTo .*#1, #2/);
    post("docs", { messageType: "DONE", target: "@Test-Runner" });
    expect(open()).toEqual([1]);
  });
});

test("an overdue request that is asked again is stored anew, and is still one", () => {
  const receivedAt = new Date(Date.now() - 7_200_000).toISOString();
  const first = { senderId: "lead", messageType: "COMMAND", target: "docs", content: "Write it.", receivedAt };
  const { ask, open } = channel([{ ...first, messageId: "m", correlationId: "k" }]);
  expect(ask("Write it.").messageId).not.toBe("m");
  expect(open()).toEqual([2]);
});
