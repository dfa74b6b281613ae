import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadAccessPolicy } from "../../src/config/access-policy.ts";
import { readSettings, SETTINGS } from "../../src/config/settings.ts";
import { parseTokensFile } from "../../src/config/tokens-file.ts";
import { SettingError } from "../../src/config/values.ts";
import { anyBytes, mutated } from "../support/fuzz.ts";

const variables = Object.values(SETTINGS).map((setting) => setting.variable);

/** The message of the refusal, or "" where there is none. */
function refusalOf(attempt: () => unknown): string {
  try {
    attempt();
    return "";
  } catch (error) {
    expect(error).toBeInstanceOf(SettingError);
    expect(error.message).toMatch(/^[^\p{Cc}]+$/u);
    return error.message;
  }
}

describe("settings", () => {
  it("has its defaults, lets a flag outrank a variable, and never reads the clients' token", () => {
    expect(readSettings({ CCW_PORT: "1", CCW_TOKEN: "x" }, { port: "2" })).toEqual({
      host: "127.0.0.1",
      port: 2,
      channelCapacity: 1000,
      maxBytes: 256 * 2 ** 20,
      ttl: 30 * 86_400_000,
      history: 86_400_000,
      model: "Xenova/all-MiniLM-L6-v2",
      wakes: 20,
      store: "memory",
      rateLimit: "off",
      logLevel: "info",
      allowAnonymous: false,
    });
  });

  it.each([
    ["maxBytes", { 1048576: 1_048_576, "64MB": 64e6, "64 mib": 2 ** 26, "1.5GiB": 1.5 * 2 ** 30, "4096B": 4096 }],
    [
      "ttl",
      {
        "500ms": 500,
        "90s": 90_000,
        "30m": 1.8e6,
        "1h30m": 5.4e6,
        "1.5h": 5.4e6,
        "2d": 1.728e8,
        PT30M: 1.8e6,
        "P1DT0.5S": 86_400_500,
      },
    ],
  ])("reads each form of %s", (name, forms) => {
    for (const [text, value] of Object.entries(forms))
      expect(readSettings({ [SETTINGS[name].variable]: text })[name], text).toBe(value);
  });

  it.each([
    ["redis://host", { topology: "standalone", nodes: [{ host: "host", port: 6379 }], tls: false, db: 0 }],
    [
      "rediss://u:p%40s@[::1]:7/2",
      { nodes: [{ host: "::1", port: 7 }], tls: true, db: 2, username: "u", password: "p@s" },
    ],
    [
      "redis+sentinel://:p@a,b:1/main/4?sentinelPassword=q",
      { nodes: [{ port: 26_379 }, { port: 1 }], masterName: "main", db: 4, sentinelPassword: "q" },
    ],
    ["redis+cluster://a:1,b:2", { topology: "cluster", nodes: [{ host: "a" }, { host: "b" }] }],
  ])("reads the store %s", (url, address) => {
    expect(readSettings({ CCW_STORE: url }).store).toMatchObject(address);
  });

  it.each([
    ["CCW_PORT", ["http", "65536", "80.5", "tcp://10.0.0.1:80"]],
    ["CCW_HOST", ["localhost:8080", "a b"]],
    ["CCW_CHANNEL_CAPACITY", ["0", "-1", "1e3"]],
    ["CCW_MAX_BYTES", ["0", "64M", "1,000", "1.5", "lots"]],
    ["CCW_TTL", ["30", "0s", "1M", "P1M", "PT", "-5m"]],
    [
      "CCW_STORE",
      [
        "postgres://u:s3cret@h",
        "redis://:s3cret@a,b",
        "redis://s3cret@h",
        "redis+sentinel://h:1",
        "redis+cluster://h/2",
        "redis://:s3cret%@h",
      ],
    ],
    ["CCW_RATE_LIMIT", ["0", "10/s"]],
    ["CCW_LOG_LEVEL", ["loud"]],
    ["CCW_ALLOW_ANONYMOUS", ["maybe"]],
    ["CCW_ADMIN_TOKEN", ["Bearer s3cret"]],
    ["CCW_WEBHOOK_SECRET", [" "]],
  ])("refuses bad values of %s by name, and shows no secret", (variable, values) => {
    for (const value of [...values, ""]) {
      const message = refusalOf(() => readSettings({ [variable]: value }));
      expect(message, value).toContain(variable);
      expect(message).not.toContain("s3cret");
    }
  });

  it("names the flag that was bad, and takes no password in one", () => {
    expect(refusalOf(() => readSettings({}, { maxBytes: "x" }))).toMatch(/^--max-bytes/);
    expect(refusalOf(() => readSettings({}, { store: "redis://:s3cret@h" }))).toMatch(
      /^--store must not hold a password/,
    );
  });

  it("gives a value or a one-line refusal for any text", () => {
    const samples = mutated("64MiB", "1h30m", "P1DT2H", "8080", "::1", "rediss+sentinel://u:p@a:1,[::1]:2/n/3");
    fc.assert(
      fc.property(fc.constantFrom(...variables), fc.oneof(anyBytes, samples), (variable, bytes) => {
        let values = [];
        const refusal = refusalOf(() => (values = Object.values(readSettings({ [variable]: String(bytes) }))));
        expect(refusal === "" ? !values.some(Number.isNaN) : refusal.startsWith(variable)).toBe(true);
      }),
      { seed: 21, numRuns: 4000 },
    );
  });

  it("are all in the manual", () => {
    const page = readFileSync("docs/settings.md", "utf8");
    for (const { variable, default: fallback } of Object.values(SETTINGS)) {
      expect(page).toContain(`| \`${variable}\` |${fallback ? ` \`${fallback}\`` : ""} |`);
    }
  });
});

describe("listening beyond loopback", () => {
  const start = (env) => refusalOf(() => loadAccessPolicy(readSettings(env)));

  it.each(["0.0.0.0", "::", "192.0.2.1", "127.example"])(
    "on %s needs a token or the switch, and a webhook secret is neither",
    (CCW_HOST) => {
      expect(start({ CCW_HOST, CCW_WEBHOOK_SECRET: "x" })).toContain("CCW_ADMIN_TOKEN");
      expect([start({ CCW_HOST, CCW_ADMIN_TOKEN: "x" }), start({ CCW_HOST, CCW_ALLOW_ANONYMOUS: "true" })]).toEqual([
        "",
        "",
      ]);
    },
  );

  it.each(["127.0.0.2", "::1", "localhost"])("is not what %s is", (CCW_HOST) => {
    expect(start({ CCW_HOST })).toBe("");
  });
});

describe("the tokens file", () => {
  const good = '{"token":"s3cret-1","role":"reader","tenant":"t","agents":[" a "]}';
  const parse = (text: string | Buffer) => parseTokensFile(Buffer.from(text));

  it("is read as an editor on Windows saves it", () => {
    expect(parse(Buffer.from(`\uFEFF[\r\n${good},\r\n{"token":"x","role":"admin"}]`, "utf16le"))).toEqual([
      { token: "s3cret-1", role: "reader", tenant: "t", agents: ["a"] },
      { token: "x", role: "admin", tenant: "default" },
    ]);
  });

  it.each([
    ['{"token":"s3cret-2","role":"s3cret"}', /entry 2.*role must be/],
    ['{"token":"s3cret 2","role":"admin"}', /entry 2.*token must be/],
    ['{"role":"admin"}', /entry 2.*token must be/],
    ['{"token":"s3cret-1","role":"admin"}', /entry 2.*same as that of entry 1/],
    ['{"token":"s3cret-2","role":"reader","agent":["a"]}', /entry 2.*"agent" is not known/],
    ['{"s3cret-2":"admin"}', /entry 2.*not known/],
    ['{"s3cret-2":1,"s3cret-2":2}', /entry 2.*twice/],
    ['{"token":"s3cret-2","role":"ingest","agents":["a"]}', /entry 2.*only a reader/],
    ['{"token":"s3cret-2","role":"reader","agents":[]}', /entry 2.*at least one/],
    ['{"token":"s3cret-2","role":"reader","tenant":""}', /entry 2.*tenant must not be blank/],
    ['{"token":s3cret}', /line 2.*not valid JSON/],
    ['"s3cret"', /line 2/],
  ])("with %s is refused by entry, without the secret", (entry, cause) => {
    const message = refusalOf(() => parse(`[${good},\n${entry}]`));
    expect(message).toMatch(cause);
    expect(message).toMatch(/^CCW_TOKENS_FILE(?!.*s3cret)/);
  });

  it("is refused when it is empty or missing, rather than leaving the service open", () => {
    expect(refusalOf(() => parse("[]"))).toContain("no entries");
    expect(refusalOf(() => loadAccessPolicy(readSettings({ CCW_TOKENS_FILE: "no-such-file.json" })))).toContain(
      "ENOENT",
    );
  });

  it("gives entries or a refusal without the secret for any bytes", () => {
    fc.assert(
      fc.property(fc.oneof(anyBytes, mutated(`[${good}]`)), (bytes) => {
        expect(refusalOf(() => parse(bytes))).not.toContain("s3cret");
      }),
      { seed: 22, numRuns: 3000 },
    );
  });
});
