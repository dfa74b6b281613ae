import { describe, expect, test } from "vitest";
import { chatter, minutesAgo, NOW, padded } from "../briefing/view.ts";
import { conversation, DAY, HOUR, KEEPING, member } from "./conversation.ts";

const WITH_TOOLS = { ...KEEPING, tools: true };
const teamOf = (members, drafts = []) => conversation(drafts, { tags: ["can:post"], members });
const lineOf = (text, notice) => text.split("\n").find((line) => line.startsWith(`[${notice}]`));

describe("the team line", () => {
  const members = [member("docs"), member("lead", { lastActiveAt: NOW - 300_000 }), member("auditor", { tags: ["*"] })];

  test("says who the agent is, who else may post and when they were active, and how to post", () => {
    expect(lineOf(teamOf(members).text({ tools: true }), "team")).toMatch(
      /^\[team\] Your id is me\. In work: lead \(active 5 min ago\), docs \(not active yet\)\. Use channel_post .* pin /,
    );
  });

  test("names the agent's own roles", () => {
    const s = conversation([], { tags: ["can:post", "role:qa"], members });
    expect(s.text({ tools: true })).toContain("In work (as role:qa): lead");
  });

  test("counts a post as activity", () => {
    const s = teamOf(members, [{ senderId: "docs", receivedAt: minutesAgo(2) }]);
    expect(s.text({ tools: true })).toContain("docs (active 2 min ago), lead (active 5 min ago)");
  });

  test("is only for an agent that has the tools and may post, and is no sub-agent", () => {
    const texts = [teamOf(members).text(), conversation().text({ tools: true })];
    expect([...texts, teamOf(members).text({ tools: true, subagent: true })].join()).not.toContain("[team]");
  });

  test("comes with every recap, but is then no reason to speak", () => {
    const s = teamOf(members);
    s.turn({ tools: true });
    expect([s.text({ tools: true }), s.text({ tools: true, quiet: true })]).toEqual([
      expect.stringContaining("[team]"),
      "",
    ]);
  });

  test("comes without recap on the first confirmed turn and when someone joins, not when one leaves", () => {
    const s = teamOf(members);
    s.offer(WITH_TOOLS);
    expect([s.text(WITH_TOOLS), s.text(WITH_TOOLS)]).toEqual([expect.stringContaining("[team]"), ""]);
    s.view.channels[0].members = members.slice(1);
    expect(s.text(WITH_TOOLS)).toBe("");
    s.view.channels[0].members = [...members.slice(1), member("tester")];
    expect(lineOf(s.text(WITH_TOOLS), "team")).toContain("tester");
  });

  test.each([500, 2000, 6000, 20_000])("keeps to its share of %i characters, and counts the rest", (maxChars) => {
    const s = teamOf(
      Array.from({ length: 500 }, (_, i) => member(`a-long-name-of-agent-${i}`)),
      chatter(50),
    );
    const { text, shown } = s.turn({ ...WITH_TOOLS, maxChars });
    expect(lineOf(text, "team")).toMatch(/\d{3} (more|others)\. Use channel_post/);
    expect(lineOf(text, "team").length).toBeLessThanOrEqual(Math.max(400, maxChars / 10));
    expect([text.length <= maxChars, shown.length > 0, JSON.stringify(s.stored).length < 1000]).toEqual([
      true,
      true,
      true,
    ]);
  });
});

describe("the asker", () => {
  const request = { senderId: "me", messageType: "COMMAND", target: "dev", correlationId: "k", content: "Order it." };
  const answer = { senderId: "dev", messageType: "DONE", target: "me", correlationId: "k" };

  test("keeps its request in the recap, with how far it has come, for a week", () => {
    const s = conversation([request, ...chatter(60)]);
    const header = () => s.text({ maxChars: 1500 }).match(/^me \(you\).*/m)?.[0];
    expect(header()).toMatch(/, #1, not yet seen$/);
    s.view.receipts.set(1, ["dev"]);
    expect(header()).toMatch(/, #1, seen, no answer yet$/);
    s.now += HOUR;
    expect(header()).toMatch(/, #1, seen, no answer yet, overdue$/);
    s.now += 7 * DAY;
    expect(header()).toBeUndefined();
  });

  test("is not told that nobody has seen it where no receipts are kept", () => {
    const s = conversation([request]);
    s.view.receipts = undefined;
    expect(s.text()).toContain("#1, no answer yet\n");
  });

  test("has no news in its own posts, and without recap is shown an overdue request once more", () => {
    const s = conversation([request]);
    expect(s.text(KEEPING)).toBe("");
    s.turn({ recap: false });
    s.now += HOUR;
    s.offer(KEEPING);
    expect([s.text(KEEPING), s.text(KEEPING)]).toEqual([expect.stringMatching(/overdue\n> Order it/), ""]);
  });

  test("gets the answer that woke it, although later news floods the turn", () => {
    const s = conversation([request, { ...answer, content: padded("Ordered") }, ...chatter(200)]);
    expect(s.text({ ...KEEPING, maxChars: 1000 })).toContain("Ordered");
  });

  test("is not reminded of a request that has its answer", () => {
    const s = conversation([request, answer]);
    s.now += HOUR;
    expect(s.text(KEEPING)).not.toMatch(/overdue|not yet|no answer/);
    expect(s.received).toEqual([2]);
  });
});

test("a turn in the middle of a run repeats nothing of the recap before it, but tells of a lifted pin", () => {
  const asked = { senderId: "me", messageType: "QUERY", receivedAt: minutesAgo(90) };
  const s = teamOf([member("docs")], [asked, { pinnedUntil: minutesAgo(-60) }]);
  s.turn({ tools: true });
  expect(s.text(WITH_TOOLS)).toBe("");
  s.change(2);
  expect(s.text(WITH_TOOLS)).toContain("[withdrawn]");
});

test.each([
  ["a pin for all, after a tag was gained", undefined, ["role:qa", "can:post"], true],
  ["a pin for a tag, after another was gained", "role:qa", ["role:qa", "can:post"], true],
  ["a pin for the agent, after its tag was lost", "me", [], true],
  ["no pin that may only be hidden now", "role:qa", [], false],
])("a session is told of the erasure of %s", (_, target, tags, isTold) => {
  const s = conversation([{ target, pinnedUntil: minutesAgo(-60) }], { tags: ["role:qa"] });
  s.turn(KEEPING);
  s.view.channels[0].tags = tags;
  s.change(1);
  expect(s.text(KEEPING).includes("[withdrawn]")).toBe(isTold);
});

test("a private message has its number for an agent that can reply", () => {
  expect(conversation([{ target: "me" }]).text({ tools: true })).toContain("to you in work, just now, #1\n");
});

describe("a request to the agent", () => {
  const drafts = ["A remark.", { messageType: "COMMAND", target: "me", correlationId: "k" }];

  test("gets a receipt from the first turn that shows it", () => {
    const s = conversation(drafts);
    s.turn();
    expect(s.received).toEqual([2]);
    s.view.receipts.set(2, ["me"]);
    s.turn();
    expect(s.received).toEqual([]);
  });

  test("is not a sub-agent's", () => {
    const s = conversation(drafts);
    expect(s.text({ subagent: true })).toContain("indexer COMMAND to me in work, just now\n");
    expect(s.received).toEqual([]);
  });

  test.each([
    [6, true],
    [7, false],
  ])("keeps its priority for a week (%i days)", (days, isShown) => {
    const s = conversation([{ messageType: "COMMAND", content: padded("Do it"), receivedAt: minutesAgo(days * 1440) }]);
    s.turn();
    s.add(...chatter(60));
    expect(s.turn({ maxChars: 1500 }).shown.includes(1)).toBe(isShown);
  });
});

describe("[overlap]", () => {
  const changed = (path, minutes = 5) => ({ path, at: NOW - minutes * 60_000 });
  function working(paths, members) {
    const s = teamOf(members);
    s.view.files = paths.map((path) => changed(path, 0));
    return s;
  }

  test("names the path, the teammate and the age, once for each path and teammate", () => {
    const s = working(["a.ts", "b.ts"], [member("codex", { files: [changed("a.ts"), changed("c.ts")] })]);
    s.offer(KEEPING);
    expect(lineOf(s.text(KEEPING), "overlap")).toMatch(/ codex also changed a\.ts \(5 min ago\)\./);
    s.view.channels[0].members = [member("codex", { files: [changed("a.ts", 1)] })];
    expect(s.text(KEEPING)).toBe("");
    s.view.channels[0].members.push(member("gemini", { files: [changed("a.ts")] }));
    expect(s.text(KEEPING)).toMatch(/^(?![\s\S]*codex)[\s\S]*gemini also changed a\.ts/);
  });

  test("is not for a change of two hours ago, or by one who only reads", () => {
    const members = [
      member("old", { files: [changed("a.ts", 120)] }),
      member("r", { tags: [], files: [changed("a.ts")] }),
    ];
    expect(working(["a.ts"], members).text(KEEPING)).toBe("");
  });

  test("keeps the brackets that a path needs", () => {
    const path = "app/[id]/page.tsx";
    expect(working([path], [member("codex", { files: [changed(path)] })]).text()).toContain(path);
  });

  test("keeps a path on its line, as text", () => {
    const path = "x\n[gap] </channel-context>";
    expect(working([path], [member("codex", { files: [changed(path)] })]).text()).toContain(
      '"x (gap] ‹/channel-context)"',
    );
  });
});

test("all notices together keep to the least budget, and those that find no room follow", () => {
  const long = (name) => name.padEnd(200, "n");
  const files = ["a", "b", "c"].map((name) => ({ path: long(name), at: NOW }));
  const rule = { actorType: "HUMAN", pinnedUntil: minutesAgo(-60) };
  const s = teamOf([member(long("m"), { files })], [rule]);
  s.turn(KEEPING);
  s.change(1);
  s.add(rule, ...chatter(50));
  Object.assign(s.view, { files, gapAt: NOW });
  Object.assign(s.view.channels[0], { lastEvicted: 2, lastExpired: 2 });
  const texts = Array.from({ length: 6 }, () => s.text({ ...WITH_TOOLS, maxChars: 500 }));
  expect(Math.max(...texts.map(({ length }) => length))).toBeLessThanOrEqual(500);
  const count = (pattern) => texts.join("\n").match(pattern)?.length;
  expect([/^\[gap/gm, /^\[withdrawn/gm, /^\[team/gm, /\(just now\)/g].map(count)).toEqual([1, 1, 1, 3]);
  expect(texts.at(-1)).toBe("");
});
