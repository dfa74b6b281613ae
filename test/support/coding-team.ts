// The real hosts in one repository, with a scratch home and an otherwise empty environment, against stand-in models.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { ChannelClient } from "../../src/client/client.ts";
import { readState } from "../../src/hosts/state-files.ts";
import { startApp } from "./app.ts";
import { HOSTS } from "./coding-hosts.ts";
import { type Step, startCodingModel } from "./coding-model.ts";
import { openRepository, write } from "./coding-repository.ts";
import { end, until } from "./processes.ts";
import { CCW, event } from "./service.ts";

export const TOKENS = { admin: "admin-token-of-some-length", agent: "agent-token-of-some-length" };
export const times = (words: string, request: string) => request.split(words).length - 1;
const commandOf = (pid) => spawnSync("ps", ["-ww", "-o", "args=", "-p", String(pid)]).stdout.toString();

export async function openTeam(bin: string, { hasTokens = false } = {}) {
  const tokens = Object.entries(hasTokens ? TOKENS : {}).map(([role, token]) => ({ role, token, tenant: "default" }));
  const service = await startApp({ tokens });
  const repository = openRepository();
  const { at, main } = repository;
  const admin = new ChannelClient({ baseUrl: service.url, token: TOKENS.admin });
  const say = (content: string, fields = {}) => admin.send({ ...event("shop", content), ...fields });

  /** Connects the host with these arguments of `ccw setup`. */
  async function addHost(name: keyof typeof HOSTS, setup: string[], moreEnv = {}) {
    const [host, model] = [HOSTS[name], await startCodingModel()];
    for (const [path, content] of Object.entries(host.home(model.url, [main, at("ui")])))
      write(at("home", path), content);
    const PATH = `${bin}:${process.env.PATH}`;
    const env = { ...repository.env, PATH, TMPDIR: at(), ...host.env(model.url), ...moreEnv };
    async function execute(cwd: string, [program, ...args]: string[]) {
      const child = spawn(program, args, { cwd, env: { ...env, PWD: cwd }, stdio: ["ignore", "ignore", "pipe"] });
      onTestFinished(() => end(child, "SIGTERM"));
      return (await Promise.all([text(child.stderr), once(child, "close")]))[0];
    }
    expect(await execute(main, [process.execPath, CCW, "setup", name, ...setup, "--yes", "--url", service.url])).toBe(
      "",
    );

    return {
      ...host,
      model,
      /** Runs the host once, and gives the requests that the model got. */
      async prompt(cwd: string, prompt: string, script: Step[], isResumed = false) {
        Object.assign(model, { script: [...script], requests: [] });
        const errors = await execute(cwd, host.once(prompt, isResumed));
        expect(model.requests, errors).not.toEqual([]);
        return model.requests;
      },
      /** Opens the host in a terminal of its own, as a person would. */
      async open(cwd: string) {
        const socket = at(`${name}.tmux`);
        const tmux = (...args) => execFileSync("tmux", ["-u", "-S", socket, ...args], { cwd, env }).toString();
        tmux("new-session", "-d", "-x", "120", "-y", "40", ...host.interactive);
        const screen = () => tmux("capture-pane", "-p");
        const shows = (pattern: RegExp) =>
          until(`${pattern}`, () => pattern.test(screen()), 90_000).catch((error) => {
            throw new Error(`${error.message} in:\n${screen()}`);
          });
        const pid = tmux("display-message", "-p", "#{pane_pid}").trim();
        async function close() {
          spawnSync("tmux", ["-S", socket, "kill-server"]);
          await until("the host's end", () => !commandOf(pid).includes(host.interactive[0]));
        }
        onTestFinished(close);
        await shows(host.ready);
        async function type(words: string) {
          tmux("send-keys", "-l", words);
          await shows(new RegExp(words));
          // A host takes an Enter that follows too closely for a part of a pasted text.
          const asked = model.requests.length;
          await until("the prompt", () => tmux("send-keys", "Enter") || model.requests.length > asked, 90_000);
        }
        return { type, shows, close, screen };
      },
    };
  }

  return {
    ...repository,
    service,
    admin,
    say,
    addHost,
    /** A step in which a message arrives while the model answers. */
    saying: (content: string, reply) => () => say(content).then(() => reply),
    agents: async () => (await admin.listAssociations()).associations.map(({ agentId }) => agentId),
    /** Waits until a session has stopped and a process waits for its wake. Gives whether that one still runs. */
    async idleWaiter() {
      const folder = at("home/.local/state/ccw/hooks");
      const isWaiter = (pid) => commandOf(pid).includes("--wait");
      const sessions = () => readdirSync(folder).map((name) => readState(join(folder, name)));
      const idle = () => sessions().find((session) => session?.isStopped && isWaiter(session.waiter));
      const { waiter } = await until("an idle session", idle, 90_000);
      return () => isWaiter(waiter);
    },
    /** Oldest first. */
    turnsOf: async (agentId: string) => (await admin.history(agentId)).turns.toReversed(),
    list: (folder = main) => join(folder, "src/list.txt"),
  };
}
