import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { ccw } from "../../cli/run.ts";
import { startApp } from "../../support/app.ts";
import { openRepository } from "../../support/coding-repository.ts";
import { end, findProgram } from "../../support/processes.ts";
import { describeNeeding } from "../../support/programs.ts";
import { CCW, event } from "../../support/service.ts";

const UNSET = [
  "CLAUDE_PROJECT_DIR",
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "GEMINI_CLI_HOME",
  "XDG_CONFIG_HOME",
  "XDG_STATE_HOME",
];

export function describeWithGit(name: string, suite: () => void): void {
  describeNeeding(findProgram("git"), "git", name, suite);
}

/** A service and a repository, with the test in the place of the hosts. */
export async function openShop(options = {}) {
  const service = await startApp(options);
  const repository = openRepository();
  const env = { ...Object.fromEntries(UNSET.map((name) => [name, undefined])), ...repository.env };

  /** Runs a command in this process. */
  async function runIn(folder: string, ...args: string[]) {
    const before = process.cwd();
    process.chdir(folder);
    const { status, stdout, stderr } = await ccw(args, env).finally(() => process.chdir(before));
    return { status, output: stdout + stderr };
  }
  function startHook(args: string[], cwd: string, fields: object, moreEnv = {}) {
    const child = spawn(process.execPath, [CCW, "hook", ...args], { env: { ...env, ...moreEnv } });
    onTestFinished(() => end(child));
    child.stdin.end(JSON.stringify({ session_id: "s1", hook_event_name: "UserPromptSubmit", cwd, ...fields }));
    const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
    return ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr }));
  }
  return {
    ...repository,
    service,
    runIn,
    startHook,
    async setUp(host: string, ...more: string[]) {
      const result = await runIn(
        repository.main,
        "setup",
        host,
        "--team",
        "shop",
        "--yes",
        "--url",
        service.url,
        ...more,
      );
      expect(result.status, result.output).toBe(0);
      return result.output;
    },
    /** Gives what the team's hook prints. */
    hook: async (host: string, cwd: string, fields = {}, moreEnv = {}) =>
      (await startHook([host, "--team"], cwd, fields, moreEnv)).stdout,
    say: (content: string, fields = {}) => service.send({ ...event("shop", content), ...fields }),
    agents: async () => (await service.call("GET", "/associations")).json.associations.map(({ agentId }) => agentId),
  };
}
