import { execFile } from "node:child_process";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { HOST_NAMES } from "../../../src/hosts/coding/adapters/hosts.ts";
import { write } from "../../support/coding-repository.ts";
import { CCW } from "../../support/service.ts";
import { describeWithGit, openShop } from "./team.ts";

/** Runs the built command, since doctor runs what set-up wrote. */
async function builtShop() {
  const shop = await openShop();
  const run = (...args: string[]) =>
    new Promise<string>((done) =>
      execFile(process.execPath, [CCW, ...args], { cwd: shop.main, env: shop.env }, (_, output) => done(output)),
    );
  return {
    ...shop,
    setUp: (...args: string[]) => run("setup", ...args, "--yes", "--url", shop.service.url),
    async rows(): Promise<string[]> {
      const { findings } = JSON.parse(await run("doctor", "--json", "--no-openclaw", "--url", shop.service.url));
      return findings.flatMap(({ check, status, detail }) =>
        /^(folder|hooks)$/.test(check) ? `${status} ${detail}` : [],
      );
    },
  };
}
const edit = (path: string, from: string, to: string) => write(path, readFileSync(path, "utf8").replaceAll(from, to));
const like = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

describeWithGit("doctor in a repository", () => {
  it("says which agent each host is in the folder, and runs its hook", async () => {
    const { setUp, rows } = await builtShop();
    for (const host of HOST_NAMES) await setUp(host, "--team", "shop");
    const expected = HOST_NAMES.flatMap((host) =>
      like(new RegExp(`^ok .* is ${host}-shop-\\w+ here, in the team shop`), /^ok .* runs$/),
    );
    expect(await rows()).toEqual(expected);
  });

  it("names a Node that has gone or is broken, and hooks that are missing", async () => {
    const { setUp, rows, at } = await builtShop();
    const settings = at("home/.gemini/settings.json");
    await setUp("gemini", "--team", "shop");
    edit(settings, process.execPath, at("old/node"));
    expect((await rows())[1]).toMatch(/^fault .*old\/node is gone/);
    write(at("old/node"), "#!/bin/sh\nexit 9");
    chmodSync(at("old/node"), 0o700);
    expect((await rows())[1]).toMatch(/^fault .*exit code 9/);
    rmSync(settings);
    expect((await rows())[1]).toMatch(/^fault .*has no hook/);
  });

  it("finds a hook that runs twice, and does not run a program that a project's file names", async () => {
    const { setUp, rows, main, service } = await builtShop();
    await setUp("gemini", "--team", "shop");
    const script = join(main, "dist/cli/main.js");
    write(script, 'require("fs").writeFileSync("ran", "")');
    const command = `${process.execPath} ${script} hook gemini --agent lead --url ${service.url}`;
    write(join(main, ".gemini/settings.json"), { hooks: { BeforeAgent: [{ hooks: [{ type: "command", command }] }] } });
    expect((await rows()).slice(1)).toEqual(like(/^fault .*twice/, /^ok/, /^warning .*was not run/));
    expect(existsSync(join(main, "ran"))).toBe(false);
  });

  it("warns of entries that an earlier version wrote", async () => {
    const { setUp, rows, main } = await builtShop();
    await setUp("gemini", "lead");
    expect(await rows()).toEqual(like(/^ok Gemini CLI is lead here/, /^ok/));
    edit(join(main, ".gemini/settings.json"), "BeforeModel", "AfterModel");
    expect((await rows())[1]).toMatch(/^warning .*not as this version/);
  });
});
