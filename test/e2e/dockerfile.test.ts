// Builds no image. It replays the Dockerfile's steps in clean folders, with this machine's Node and user.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { DEFAULT_MODEL } from "../../src/meaning/download.ts";
import { modelOnceLoaded } from "../meaning/support.ts";
import {
  CHECKOUT,
  describeInstalling,
  INSTALL_LIMIT_MS,
  run,
  startServing,
  turnAfterRestart,
} from "../support/clean-room.ts";
import { end, freePort, scratchFolder } from "../support/processes.ts";

interface Stage {
  /** The folder that stands for "/". */
  root: string;
  workdir: string;
  env: Record<string, string>;
  /** The arguments of the instructions that only describe the image. */
  described: Record<string, string>;
}

const linesOf = (file: string) =>
  readFileSync(join(CHECKOUT, file), "utf8")
    .replace(/\\\r?\n/g, "")
    .split(/\r?\n/)
    .filter((line) => line && !line.startsWith("#"));

function copyContext(context: string): void {
  const [first, ...exceptions] = linesOf(".dockerignore");
  if (first !== "*" || !exceptions.every((line) => /^![\w.*-]+$/.test(line))) {
    throw new Error("the replay only knows a .dockerignore that lets in top-level names");
  }
  const allowed = new RegExp(
    `^(${exceptions.join("|").replace(/!/g, "").replace(/\./g, "\\.").replace(/\*/g, ".*")})$`,
  );
  for (const name of readdirSync(CHECKOUT).filter((entry) => allowed.test(entry))) {
    cpSync(join(CHECKOUT, name), join(context, name), { recursive: true });
  }
}

function copy(from: string, sources: string[], target: string): void {
  for (const source of sources.map((path) => join(from, path))) {
    const isIntoFolder = target.endsWith("/") && statSync(source).isFile();
    cpSync(source, isIntoFolder ? join(target, basename(source)) : target, { recursive: true, verbatimSymlinks: true });
  }
}

async function replayBuild(folder: string): Promise<Stage> {
  copyContext(join(folder, "context"));
  let stage: Stage = { root: folder, workdir: folder, env: {}, described: {} };
  for (const line of linesOf("Dockerfile")) {
    const [instruction = "", ...words] = line.split(/\s+/);
    const rest = line.slice(instruction.length).trim();
    if (instruction === "FROM") {
      const root = join(folder, words[2] ?? "image");
      stage = { root, workdir: root, env: {}, described: {} };
    } else if (instruction === "WORKDIR") {
      stage.workdir = join(stage.root, rest);
      mkdirSync(stage.workdir, { recursive: true });
    } else if (instruction === "COPY") {
      const from = words[0]?.match(/^--from=(.+)/)?.[1];
      const target = words.pop() ?? "";
      const sources = words.filter((word) => !/^--(from|chown)=/.test(word));
      const base = posix.isAbsolute(target) ? stage.root : stage.workdir;
      copy(join(folder, from ?? "context"), sources, join(base, target));
    } else if (instruction === "RUN") {
      await run(stage.workdir, ["sh", "-c", rest], stage.env);
    } else if (instruction === "ENV") {
      Object.assign(
        stage.env,
        Object.fromEntries(words.map((pair) => pair.replace("=/", `=${stage.root}/`).split("="))),
      );
    } else if (["VOLUME", "USER", "EXPOSE", "HEALTHCHECK", "ENTRYPOINT", "CMD"].includes(instruction)) {
      stage.described[instruction] = rest;
    } else {
      throw new Error(`the replay does not know ${instruction}`);
    }
  }
  return stage;
}

describeInstalling("the Dockerfile's steps", () => {
  let scratch: ReturnType<typeof scratchFolder>;
  let image: Stage;
  const execForm = (instruction: string): string[] =>
    JSON.parse(image.described[instruction]?.replace(/^[^[]*/, "") ?? "");
  const command = () => [...execForm("ENTRYPOINT"), ...execForm("CMD")];

  async function start(more: Record<string, string> = {}) {
    const settings = {
      CCW_HOST: "127.0.0.1",
      CCW_MODEL: "off",
      CCW_PORT: `${await freePort()}`,
      CCW_ADMIN_TOKEN: "the-token-of-this-test",
    };
    const env = { ...image.env, ...settings, ...more };
    return { env, ...(await startServing(image.workdir, command(), env)) };
  }

  beforeAll(async () => {
    scratch = scratchFolder();
    image = await replayBuild(scratch.path);
  }, INSTALL_LIMIT_MS);
  afterAll(() => scratch.remove());

  it("leave the production dependencies, and no sources or tools", () => {
    const { packages } = JSON.parse(readFileSync(join(CHECKOUT, "package-lock.json"), "utf8"));
    const present = Object.keys(packages).filter((path) => existsSync(join(image.workdir, path)));
    expect(present).toContain("node_modules/fastify");
    expect(present.filter((path) => packages[path].dev)).toEqual([]);
    expect(readdirSync(image.workdir).sort()).toEqual(["dist", "node_modules", "openapi.yaml", "package.json"]);
  });

  it("name a user that is not root", () => {
    expect(image.described.USER).toMatch(/^[1-9]\d*:/);
  });

  it("refuse to start without a token, and say which to set", async () => {
    await expect(run(image.workdir, command(), image.env)).rejects.toMatchObject({
      stderr: expect.stringMatching(/0\.0\.0\.0.*CCW_ADMIN_TOKEN/),
    });
  });

  it("start a service that keeps its data in /data and gives a turn", async () => {
    const volume = join(image.root, image.described.VOLUME ?? "");
    expect(readdirSync(volume)).toEqual([]);
    expect(await turnAfterRestart(start)).toContain("> Out of milk");
    expect(readdirSync(volume)).toContain("window.db");
  });

  it("start a service that has its model with no download", async () => {
    const { client } = await start({ CCW_MODEL: DEFAULT_MODEL.name, HF_HUB_OFFLINE: "1" });
    expect(await modelOnceLoaded(client)).toEqual({ state: "ready", name: DEFAULT_MODEL.name });
  });

  it("start a service that serves its files", async () => {
    const { client } = await start();
    expect(await client.openapi()).toContain("openapi: 3.1");
    expect(await (await fetch(client.baseUrl)).text()).toContain("<html");
  });

  it("pass the health check on CCW_PORT until SIGTERM stops the service cleanly", async () => {
    const { child, env } = await start();
    await expect(run(image.workdir, execForm("HEALTHCHECK"), env)).resolves.toBe("");
    await end(child, "SIGTERM");
    expect(child.exitCode).toBe(0);
    await expect(run(image.workdir, execForm("HEALTHCHECK"), env)).rejects.toMatchObject({ code: 1 });
  });
});
