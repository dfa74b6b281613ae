import { once } from "node:events";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/protocol/limits.ts";
import { contents, startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

const EVENTS = [event("c", "Grüße 🧾", { messageId: 1 }), event("c", 'a "quote", {brace} and \\', { messageId: 2 })];
const ARRAY = JSON.stringify(EVENTS);
const LINES = EVENTS.map((item) => JSON.stringify(item)).join("\n");

async function stored(body: unknown, headers?: Record<string, string>) {
  const s = await startApp({ clock: () => 1e12 });
  await s.associate("a", ["c"], ["*"]);
  const reply = await s.send(body, headers);
  return { ...reply, messages: (await s.read("a")).messages };
}

describe("bodies that read the same as a clean one", () => {
  it.each([
    ["JSON Lines", LINES, "application/x-ndjson"],
    ["CRLF and blank lines", `\r\n${LINES.replace("\n", "\r\n\r\n")}\r\n`, "application/json"],
    ["a pretty array", JSON.stringify(EVENTS, null, "\t"), "application/json"],
    [
      "pretty objects in a row, as jq prints them",
      EVENTS.map((item) => JSON.stringify(item, null, 2)).join("\n"),
      "text/plain",
    ],
    ["a UTF-8 mark on each of two joined files", `\uFEFF${LINES.replace("\n", "\n\uFEFF")}`, "application/json"],
    ["UTF-16LE with its mark", Buffer.from(`\uFEFF${ARRAY}`, "utf16le"), "application/json; charset=utf-8"],
    ["UTF-16BE with its mark", Buffer.from(`\uFEFF${LINES}`, "utf16le").swap16(), "application/json"],
    ["UTF-16 named only by the charset", Buffer.from(ARRAY, "utf16le").swap16(), 'text/plain; charset="UTF-16BE"'],
    [
      "declared Latin-1",
      Buffer.from(ARRAY.replace("🧾", "\\ud83e\\uddfe"), "latin1"),
      "application/json; charset=iso-8859-1",
    ],
    ["curl's default content type", ARRAY, "application/x-www-form-urlencoded"],
    ["no content type", ARRAY, undefined],
    ["a blank content type", ARRAY, ""],
  ])("%s", async (_form, body, type) => {
    const { messages } = await stored(body, type === undefined ? {} : { "content-type": type });
    expect(messages.map((m) => m.content)).toEqual(EVENTS.map((item) => item.content));
    expect(messages).toEqual((await stored(ARRAY)).messages);
  });

  it.each([
    "2026-12-25T10:00:00.123456789Z",
    "2026-12-25T11:30:00.123+01:30",
    "2026-12-25 05:00:00.123-0500",
    "2026-12-25 10:00:00.123+00",
    1_798_192_800.123,
    1_798_192_800_123,
    "1798192800123",
  ])("occurredAt as %j", async (occurredAt) => {
    const { json, messages } = await stored(event("c", "x", { occurredAt }));
    expect([messages[0].occurredAt, json.warnings]).toEqual(["2026-12-25T10:00:00.123Z", undefined]);
  });

  it("a post that offers an upgrade to HTTP/2, as the JDK's client sends", async () => {
    const s = await startApp();
    await s.associate("a", ["c"]);
    const body = Buffer.from(ARRAY);
    const upgrade = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAEAAEAA";
    const socket = s.socket();
    socket.write(`POST /messages HTTP/1.1\r\nHost: localhost\r\n${upgrade}\r\nContent-Length: ${body.length}\r\n\r\n`);
    socket.write(body.subarray(0, 30), () => socket.write(body.subarray(30)));
    expect(String(await once(socket, "data"))).toMatch(/^HTTP\/1.1 200/);
    expect(contents(await s.read("a"))).toHaveLength(2);
  });
});

describe("fields", () => {
  it("serves any text back as it was sent, with or without escapes, in UTF-8 or Latin-1", async () => {
    const s = await startApp();
    await s.associate("a", ["c"]);
    const text = fc.oneof(fc.string(), fc.stringMatching(/^[a-zé]*$/), fc.string({ unit: "binary" }));
    const encodings = {
      plain: (json: string) => s.send(json),
      escaped: (json: string) =>
        s.send(json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)),
      latin1: (json: string) => s.send(Buffer.from(json, "latin1"), { "content-type": "text/plain; charset=latin1" }),
    };
    await fc.assert(
      fc.asyncProperty(
        fc.array(text, { minLength: 1, maxLength: 4 }),
        fc.constantFrom(...Object.keys(encodings)),
        async (texts, encoding) => {
          fc.pre(encoding !== "latin1" || /^[ -~é]*$/.test(texts.join("")));
          await encodings[encoding](
            JSON.stringify(texts.map((content) => event("c", content, { topic: `<${content}>` }))),
          );
          const { messages } = await s.read("a", `limit=${texts.length}`);
          expect(messages.map(({ content, topic }) => [content, topic])).toEqual(
            texts.map((content) => [content, `<${content}>`]),
          );
        },
      ),
      { seed: 7, numRuns: 300 },
    );
  });

  it("gives ids one spelling, drops unknown keys, and keeps unknown types", async () => {
    const s = await startApp();
    const uuid = "0b9d4c1e-55aa-4f00-8e21-7c3d9a6b1f42";
    await s.associate(` ${uuid.toUpperCase()} `, ["Ku\u0308che"]);
    const fields = {
      messageType: " propose ",
      senderId: " Finance ",
      target: `instance: ${uuid.toUpperCase()}`,
      correlationId: " ",
    };
    await s.send([
      { ...event("Küche ", null, fields), tenancyId: "other", extra: { deep: [1] } },
      event("küche", "other channel"),
    ]);
    expect((await s.read(uuid)).messages).toEqual([
      {
        windowSeq: 1,
        receivedAt: expect.any(String),
        channelId: "Küche",
        channelName: null,
        messageType: "PROPOSE",
        senderId: "Finance",
        correlationId: null,
        target: `instance:${uuid}`,
        content: "",
      },
    ]);
  });

  it("ignores EVENT, which takes no number", async () => {
    const { json } = await stored([event("c", null, { messageType: "event" }), event("c", "x")]);
    expect(json).toEqual({ accepted: 1, duplicates: 0, ignored: 1, currentWindowSeq: 1 });
  });

  it("stores a post that is repeated after a dropped connection once", async () => {
    const s = await startApp();
    await s.send(event("c", "x", { messageId: 41 }));
    expect((await s.send(event("c", "x", { messageId: "41" }))).json).toMatchObject({ accepted: 0, duplicates: 1 });
  });

  it("keeps a message whose display fields are unreadable or overlong, and warns of each", async () => {
    const fields = { channelName: `a${"🧾".repeat(300)}`, topic: 7, actorType: {}, occurredAt: "2026-02-30T10:00:00Z" };
    const { json, messages } = await stored(event("c", "x", fields));
    expect(messages[0].channelName).toBe(`a${"🧾".repeat(255)}`);
    expect(Object.keys(messages[0]).filter((key) => key in fields)).toEqual(["channelName"]);
    expect(json.warnings.map((warning) => warning.split(" ")[4]).sort()).toEqual(Object.keys(fields).sort());
  });

  it.each(["25/12/2026", 20_261_225, 1e300, true])("drops the occurredAt %j with a warning", async (occurredAt) => {
    const { json, messages } = await stored(event("c", "x", { occurredAt }));
    expect([messages[0].occurredAt, json.warnings.length]).toEqual([undefined, 1]);
  });

  it("says so when it takes a time without an offset as UTC", async () => {
    const { json, messages } = await stored(event("c", "x", { occurredAt: "2026-12-25 10:00" }));
    expect([messages[0].occurredAt, json.warnings]).toEqual([
      "2026-12-25T10:00:00.000Z",
      [expect.stringContaining("UTC")],
    ]);
  });

  it.each([0, 1, 2, 3])("cuts long content between characters, with an emoji %i bytes off the limit", async (shift) => {
    const [{ content, truncated }] = (await stored(event("c", "x".repeat(shift) + "🧾".repeat(20_000)))).messages;
    expect([truncated, content.isWellFormed(), content.endsWith("🧾")]).toEqual([true, true, true]);
    expect(LIMITS.contentBytes - Buffer.byteLength(content)).toBe((4 - shift) % 4);
  });

  it("keeps content of exactly 64 KiB whole, and replaces lone surrogates", async () => {
    const { messages } = await stored([event("c", "é".repeat(32_768)), event("c", "a\ud83eb", { senderId: "\udc00" })]);
    expect(messages[0].truncated).toBeUndefined();
    expect(messages[1]).toMatchObject({ content: "a\ufffdb", senderId: "\ufffd" });
  });
});

describe("a refused batch names the cause and stores nothing", () => {
  const fine = JSON.stringify(event("c", "private words"));
  const second = (fields: object) => `${fine}\r\n\r\n${JSON.stringify({ ...event("c", "private words"), ...fields })}`;

  it.each([
    ["senderId", { senderId: 7 }],
    ["senderId", { senderId: null }],
    ["channelId", { channelId: undefined }],
    ["channelId", { channelId: "  " }],
    ["channelId", { channelId: "x".repeat(257) }],
    ["messageType", { messageType: ["STATUS"] }],
    ["content", { content: { text: "x" } }],
    ["target", { target: 5 }],
    ["correlationId", { correlationId: "k".repeat(257) }],
    ["messageId", { messageId: true }],
    ["messageId", { messageId: 2 ** 53 }],
    ["Target", { Target: "b" }],
    ["correlation_id", { correlation_id: "k" }],
    [" channel name", { " channel name": "n" }],
  ])("%s in %j", async (field, fields) => {
    const { status, headers, json, text, messages } = await stored(second(fields));
    expect([status, headers["content-type"], messages]).toEqual([400, "application/problem+json; charset=utf-8", []]);
    expect(json).toMatchObject({
      code: "invalid_field",
      field,
      index: 1,
      line: 3,
      detail: expect.stringContaining(field),
    });
    expect(text).not.toContain("private");
  });

  it.each([
    ["an empty body", "", /empty/],
    ["a line that is cut off", `${fine}\n${fine.slice(0, -3)}`, /line 2.*never closed/],
    ["a bare word", `${fine}\n{"content": private words}`, /line 2.*not valid JSON/],
    ["a trailing comma", `[${fine},\n]`, /line 2.*after the comma/],
    ["a missing comma", `[${fine} ${fine}]`, /expected ","/],
    ["an array that never ends", `[${fine}`, /found the end/],
    ["a form", "content=private+words", /expected a JSON object/],
    ["JSON encoded twice", JSON.stringify(fine), /encoded twice/],
    ["a key given twice", fine.replace("}", ',"target":"b","target":null}'), /target is given twice/],
    ["a number beyond any double", fine.replace("}", ',"messageId":1e999}'), /messageId must be a finite number/],
    [
      "deep nesting",
      fine.replace("}", `,"extra":${"[".repeat(100_000)}${"]".repeat(100_000)}}`),
      /nested deeper than 64/,
    ],
    ["a million values", fine.replace("}", `,"extra":[${"0,".repeat(1e6)}0]}`), /more than 200000 values/],
    ["1,001 messages", `${fine}\n`.repeat(1001), /at most 1000 messages/],
    ["undeclared Latin-1", Buffer.from(JSON.stringify(event("c", "Grüße")), "latin1"), /not valid UTF-8/],
    ["UTF-16 that is cut off", Buffer.from(`\uFEFF${fine}`, "utf16le").subarray(0, -1), /not valid UTF-16/],
    ["UTF-16 without a mark", Buffer.from(fine, "utf16le"), /UTF-16/],
  ])("%s", async (_fault, body, cause) => {
    const { status, json, text, messages } = await stored(body);
    expect([status, messages]).toEqual([400, []]);
    expect(json.detail).toMatch(cause);
    expect(text).not.toContain("private");
  });

  it("a charset that does not exist", async () => {
    expect((await stored(fine, { "content-type": "text/plain; charset=klingon" })).status).toBe(415);
  });

  it("a compressed body", async () => {
    expect((await stored(fine, { "content-encoding": "gzip" })).json).toMatchObject({
      status: 415,
      code: "unsupported_encoding",
    });
  });
});
