import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { expectWarningAfterAWeek } from "../meaning/story.ts";
import {
  CHECKOUT,
  cloneWorkingTree,
  describeInstalling,
  INSTALL_LIMIT_MS,
  run,
  startServing,
  turnAfterRestart,
} from "../support/clean-room.ts";
import { freePort, scratchFolder } from "../support/processes.ts";

const TSC = [join(CHECKOUT, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2022"];

const CONSUMER = `
import { ChannelClient, type ContextWindow } from "channel-context-window/client";
const client = new ChannelClient({ baseUrl: "BASE_URL", timeoutMs: 20_000 });
await client.associate("grocer", ["pantry"]);
await client.send({ channelId: "pantry", senderId: "planner", messageType: "STATUS", content: "Out of milk" });
const held: ContextWindow = await client.getContext("grocer");
console.log(held.messages[0]?.content);
`;

const WRONG_CONSUMER = `
import { ChannelClient } from "channel-context-window/client";
const client = new ChannelClient({ baseUrl: "http://127.0.0.1" });
await client.send({ channelId: "pantry", messageType: "STATUS" });
export const cursor: string = (await client.getContext("grocer")).lastWindowSeq;
`;

const filesIn = (folder: string) => readdirSync(folder, { recursive: true }).sort();

describeInstalling("installing", () => {
  let scratch: ReturnType<typeof scratchFolder>;
  const inScratch = (...path: string[]) => join(scratch.path, ...path);
  let tarball: string;

  // Packing rebuilds dist/, which other tests are using. So it happens in a repository made from the working tree.
  beforeAll(async () => {
    scratch = scratchFolder();
    await cloneWorkingTree(scratch.path);
    symlinkSync(join(CHECKOUT, "node_modules"), inScratch("clone/node_modules"));
    const packed = await run(inScratch("clone"), ["npm", "pack", "--silent"]);
    tarball = inScratch("clone", packed.trim().split("\n").at(-1) ?? "");
  }, INSTALL_LIMIT_MS);
  afterAll(() => scratch.remove());

  const gitUrl = () => `git+${pathToFileURL(inScratch("origin.git"))}`;

  async function serveWith(ccw: string, env: { HOME: string } & Record<string, string>) {
    const folders = { XDG_DATA_HOME: join(env.HOME, "data"), XDG_CACHE_HOME: join(env.HOME, "cache") };
    return startServing(scratch.path, [ccw, "serve"], { CCW_PORT: `${await freePort()}`, ...folders, ...env });
  }

  // Given the URL itself, a global install leaves out the tools that build the package.
  it("globally from git gives a ccw that fetches its model and remembers", { timeout: INSTALL_LIMIT_MS }, async () => {
    const install = `npm install -g "$(npm pack --silent ${gitUrl()})"`;
    await run(scratch.path, ["sh", "-c", install], { npm_config_prefix: inScratch("global") });
    const settings = { HOME: inScratch("home"), CCW_MODEL: undefined };
    const start = (env) => serveWith(inScratch("global/bin/ccw"), { ...settings, ...env });
    await expectWarningAfterAWeek(start);
  });

  describe.each([
    ["tarball", () => tarball],
    ["git", gitUrl],
  ])("from %s", (name, source) => {
    const inProject = (...path: string[]) => inScratch(`from-${name}`, ...path);
    const installed = (path: string) => inProject("node_modules/channel-context-window", path);
    const serve = () => serveWith(inProject("node_modules/.bin/ccw"), { CCW_MODEL: "off", HOME: inProject("home") });

    beforeAll(async () => {
      mkdirSync(inProject());
      writeFileSync(inProject("package.json"), '{ "type": "module" }');
      await run(inProject(), ["npm", "install", source()]);
    }, INSTALL_LIMIT_MS);

    it("brings all that the build makes", () => {
      expect(filesIn(installed("dist"))).toEqual(filesIn(inScratch("clone/dist")));
    });

    it("keeps its data and gives a turn", async () => {
      expect(await turnAfterRestart(serve)).toContain("> Out of milk");
    });

    it("serves the description and the inspector", async () => {
      const { client } = await serve();
      expect(await client.openapi()).toBe(readFileSync(join(CHECKOUT, "openapi.yaml"), "utf8"));
      expect(await (await fetch(client.baseUrl)).text()).toContain("<html");
    });

    it("lets a strict consumer of the client compile and run", async () => {
      const { client } = await serve();
      writeFileSync(inProject("consumer.ts"), CONSUMER.replace("BASE_URL", client.baseUrl));
      await run(inProject(), [...TSC, "consumer.ts"]);
      expect(await run(inProject(), ["node", "consumer.js"])).toBe("Out of milk\n");
    });

    it("does not let a wrong use of the client compile", async () => {
      writeFileSync(inProject("wrong.ts"), WRONG_CONSUMER);
      await expect(run(inProject(), [...TSC, "wrong.ts"])).rejects.toMatchObject({
        stdout: expect.stringMatching(/'senderId' is missing.*'number' is not assignable to type 'string'/s),
      });
    });

    it("has a plugin folder that loads away from any dependency", async () => {
      const plugin = inScratch(`plugin-${name}`);
      cpSync(installed("dist/openclaw-plugin"), plugin, { recursive: true });
      const load = "import('./index.js').then(({ default: plugin }) => console.log(plugin.id, typeof plugin.register))";
      expect(await run(plugin, ["node", "-e", load])).toBe("channel-context function\n");
      expect(JSON.parse(readFileSync(join(plugin, "openclaw.plugin.json"), "utf8")).id).toBe("channel-context");
    });

    it("brings the Python client to copy", () => {
      const folder = "clients/python/src/channel_context";
      expect(filesIn(installed(folder))).toEqual(filesIn(inScratch("clone", folder)));
    });
  });
});
