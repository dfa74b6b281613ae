import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { scratchFolder, until } from "../support/processes.ts";
import { serve } from "../support/serve.ts";

const fileOf = (token: string) => JSON.stringify([{ token, role: "admin" }]);

it("follows the tokens file however it is replaced, and keeps the old tokens while it is faulty", async () => {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const at = (...path: string[]) => join(folder.path, ...path);
  // As Kubernetes mounts a secret: the file is a link through a folder link, which is swapped.
  const mount = (version: string) => {
    mkdirSync(at(version));
    writeFileSync(at(version, "tokens.json"), fileOf(version));
    symlinkSync(version, at("next"));
    renameSync(at("next"), at("current"));
  };
  mount("first-secret");
  const path = at("tokens.json");
  symlinkSync("current/tokens.json", path);
  const service = await serve({ CCW_TOKENS_FILE: path, CCW_ADMIN_TOKEN: "fixed-secret" });
  const status = async (token?: string) =>
    (await fetch(`${service.url}/channels`, { headers: token ? { authorization: `Bearer ${token}` } : {} })).status;

  let current = "first-secret";
  async function change(token: string, write: () => void) {
    write();
    await until(token, async () => (await status(token)) === 200);
    expect([await status(current), await status("fixed-secret")]).toEqual([401, 200]);
    current = token;
  }
  await change("swapped-secret", () => mount("swapped-secret"));
  await change("renamed-secret", () => {
    writeFileSync(at("draft"), fileOf("renamed-secret"));
    renameSync(at("draft"), path);
  });

  for (const [cause, spoil] of [
    ["no entries", () => writeFileSync(path, "[]")],
    ["JSON", () => writeFileSync(path, '[{"token":"half-secret')],
    ["ENOENT", () => rmSync(path)],
  ] as const) {
    const logged = service.output().length;
    spoil();
    await until(cause, () => new RegExp(`${cause}.*the old tokens stay`).test(service.output().slice(logged)));
    expect([await status(current), await status()]).toEqual([200, 401]);
  }
  await change("mended-secret", () => writeFileSync(path, `\uFEFF${fileOf("mended-secret")}\r\n`));
  expect(service.output()).not.toContain("-secret");
});
