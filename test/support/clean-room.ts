// Runs programs as a user outside the checkout would.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { delimiter } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { ChannelClient } from "../../src/client/index.ts";
import { end, until } from "./processes.ts";
import { describeNeeding } from "./programs.ts";
import { event } from "./service.ts";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
export const INSTALL_LIMIT_MS = 600_000;

type Env = Record<string, string>;

const LEAKS = /^(CCW_|GIT_|NODE_(ENV|PATH)$|npm_(package|lifecycle)_|npm_config_local_prefix$)/;

export const CLEAN_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !LEAKS.test(name))),
  // `npm test` puts the checkout's tools on PATH, where they would hide a missing dependency.
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !/node_modules[\\/]\.bin$/.test(folder))
    .join(delimiter),
  CCW_MODEL: "off",
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
};

/** Gives the standard output, or rejects with the exit `code`, `stdout` and `stderr`. */
export async function run(cwd: string, [program = "", ...args]: string[], env: Env = {}): Promise<string> {
  const options = { cwd, env: { ...CLEAN_ENV, ...env }, timeout: INSTALL_LIMIT_MS };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** Starts a command that serves on `env.CCW_PORT` until the current test ends. */
export async function startServing(
  cwd: string,
  [program = "", ...args]: string[],
  env: Env,
): Promise<{ child: ChildProcess; client: ChannelClient }> {
  const child = spawn(program, args, { cwd, env: { ...CLEAN_ENV, ...env }, stdio: ["ignore", "ignore", "inherit"] });
  onTestFinished(() => end(child));
  const baseUrl = `http://127.0.0.1:${env.CCW_PORT}`;
  const client = new ChannelClient({ baseUrl, token: env.CCW_ADMIN_TOKEN, timeoutMs: 20_000 });
  await until("the service", () => client.health().then(() => true));
  return { child, client };
}

/** Posts "Out of milk" to an agent's channel, kills the service and starts it again. Gives the agent's next text. */
export async function turnAfterRestart(start: () => ReturnType<typeof startServing>): Promise<string> {
  const { child, client } = await start();
  await client.associate("grocer", ["pantry"]);
  await client.send(event("pantry", "Out of milk"));
  await end(child);
  return (await (await start()).client.turn("grocer", { session: "main" })).text;
}

/** Commits the working tree to `origin.git` in `folder`, and clones that to `clone` beside it. */
export async function cloneWorkingTree(folder: string): Promise<void> {
  const git = (...args: string[]) =>
    run(folder, ["git", ...args], { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" });
  await git("init", "--bare", "origin.git");
  const workingTree = ["--git-dir=origin.git", `--work-tree=${CHECKOUT}`];
  await git(...workingTree, "add", "--all");
  await git(...workingTree, "-c", "user.name=test", "-c", "user.email=", "commit", "--quiet", "-m", "Working tree");
  await git("clone", "origin.git", "clone");
}

/** A suite that installs from npm's registry. That takes a minute and needs the network, so it runs only when asked. */
export function describeInstalling(name: string, suite: () => void): void {
  describeNeeding(process.env.CCW_TEST_INSTALLS, "CCW_TEST_INSTALLS=1, git, curl and npm's registry", name, suite);
}
