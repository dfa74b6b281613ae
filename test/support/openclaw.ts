import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { type ModelRequest, type Move, RecordingModel } from "./openclaw-model.ts";
import { Telegram } from "./openclaw-telegram.ts";
import { freePort, scratchFolder, until } from "./processes.ts";

export const BUILT_PLUGIN = fileURLToPath(new URL("../../dist/openclaw-plugin", import.meta.url));
export const NEEDS_OPENCLAW = "OPENCLAW_DIR (the openclaw package) and OPENCLAW_NODE (Node 24.16 or later)";
const GATEWAY_TOKEN = "a-token-for-this-gateway-only";
const PATIENCE_MS = 300_000;

interface OpenClawPackage {
  folder: string;
  node: string;
}

export function findOpenClaw(): OpenClawPackage | undefined {
  const { OPENCLAW_DIR: folder, OPENCLAW_NODE: node } = process.env;
  return folder && node ? { folder, node } : undefined;
}

/** A real OpenClaw with a scratch home, stand-ins for the model and for Telegram, and nothing beyond loopback. */
export class OpenClaw {
  readonly model = new RecordingModel();
  readonly telegram: Telegram;
  /** Has `openclaw` on its PATH. */
  readonly env: Record<string, string>;
  /** What the gateway has printed. */
  log = "";
  readonly #agentIds: string[];
  readonly #home = scratchFolder();
  readonly #configFile = join(this.#home.path, "openclaw.json");
  #port = 0;
  #stopGateway = async () => {};

  constructor({ folder, node }: OpenClawPackage, agentIds: string[]) {
    this.#agentIds = agentIds;
    this.telegram = new Telegram(agentIds);
    const bin = join(this.#home.path, "bin");
    mkdirSync(bin);
    const launcher = `#!/bin/sh\nexec "${node}" "${join(folder, "openclaw.mjs")}" "$@"\n`;
    writeFileSync(join(bin, "openclaw"), launcher, { mode: 0o755 });
    this.env = {
      PATH: [bin, dirname(node), process.env.PATH].join(delimiter),
      HOME: this.#home.path,
      OPENCLAW_STATE_DIR: this.#home.path,
      OPENCLAW_CONFIG_PATH: this.#configFile,
      OPENCLAW_NO_AUTO_UPDATE: "1",
      OPENCLAW_DISABLE_BONJOUR: "1",
    };
  }

  async configure(sections: object): Promise<void> {
    this.#port = await freePort();
    const provider = {
      api: "openai-completions",
      baseUrl: await this.model.listen(),
      apiKey: "unused",
      models: [{ id: "recorder", name: "Recorder", contextWindow: 200_000, maxTokens: 256 }],
    };
    const config = {
      update: { checkOnStart: false },
      models: { providers: { loopback: provider }, catalogRefresh: { enabled: false } },
      agents: {
        ownership: "explicit",
        entries: Object.fromEntries(this.#agentIds.map((id) => [id, {}])),
        defaults: {
          workspace: join(this.#home.path, "workspace"),
          model: { primary: "loopback/recorder" },
          heartbeat: { every: "0m" },
          skipBootstrap: true,
        },
      },
      gateway: {
        mode: "local",
        bind: "loopback",
        port: this.#port,
        auth: { mode: "token", token: GATEWAY_TOKEN },
        http: { endpoints: { chatCompletions: { enabled: true } } },
      },
      ...(await this.telegram.listen()),
      ...sections,
    };
    writeFileSync(this.#configFile, JSON.stringify(config));
  }

  savedConfig() {
    return JSON.parse(readFileSync(this.#configFile, "utf8"));
  }

  editConfig(edit: (config: ReturnType<OpenClaw["savedConfig"]>) => void): void {
    const config = this.savedConfig();
    edit(config);
    writeFileSync(this.#configFile, JSON.stringify(config));
  }

  /** The same for a running gateway. It ends when that has taken the change. */
  async reconfigure(edit: Parameters<OpenClaw["editConfig"]>[0]): Promise<void> {
    const from = this.log.length;
    this.editConfig(edit);
    await until("the reload", () => this.log.includes("config hot reload applied", from), PATIENCE_MS);
  }

  async startGateway(env: Record<string, string> = {}): Promise<void> {
    // Under a proxy variable, only the stand-ins and the gateway itself are exempt.
    const { models, channels } = this.savedConfig();
    const standIns = [models.providers.loopback.baseUrl, channels.telegram.apiRoot].map((url) => new URL(url).host);
    const NO_PROXY = [...standIns, `127.0.0.1:${this.#port}`].join(",");
    // In a process group of its own, because the launcher starts further processes.
    const gateway = spawn("openclaw", ["gateway", "run"], { env: { ...this.env, NO_PROXY, ...env }, detached: true });
    for (const stream of [gateway.stdout, gateway.stderr]) stream.on("data", (chunk) => (this.log += chunk));
    const hasEnded = () => gateway.exitCode !== null || gateway.signalCode !== null;
    this.#stopGateway = async () => {
      if (hasEnded() || gateway.pid === undefined) return;
      process.kill(-gateway.pid, "SIGKILL");
      await once(gateway, "exit");
    };
    const isReady = async () =>
      this.telegram.listening.size === this.#agentIds.length &&
      (await fetch(`http://127.0.0.1:${this.#port}/readyz`)).ok;
    await until("the gateway", () => hasEnded() || isReady(), PATIENCE_MS).catch(() => {});
    if (hasEnded() || !(await isReady().catch(() => false))) throw new Error(`the gateway did not start:\n${this.log}`);
  }

  /** Has an agent answer a message that no other turn had, and gives the last request that its model got. */
  async turn(agentId: string, session: string, message: string, ...moves: Move[]): Promise<ModelRequest> {
    this.model.play(message, moves);
    const reply = await fetch(`http://127.0.0.1:${this.#port}/v1/chat/completions`, {
      method: "POST",
      body: JSON.stringify({ model: `openclaw/${agentId}`, messages: [{ role: "user", content: message }] }),
      headers: {
        "x-openclaw-session-key": `agent:${agentId}:${session}`,
        "content-type": "application/json",
        authorization: `Bearer ${GATEWAY_TOKEN}`,
      },
    });
    const answer = await reply.text();
    if (!reply.ok) throw new Error(`the turn failed: ${reply.status} ${answer}`);
    return this.requestWith(message);
  }

  /** The same in a Telegram chat. The last move is the answer, and this ends when the chat has it. */
  async chat(agentId: string, chatId: number, message: string, ...moves: Move[]): Promise<ModelRequest> {
    this.model.play(message, moves);
    this.telegram.deliver(agentId, chatId, message);
    const isAnswered = () => this.telegram.written.some((call) => call.includes(String(moves.at(-1))));
    await until(`the answer of ${agentId}`, isAnswered, PATIENCE_MS);
    return this.requestWith(message);
  }

  /** Runs OpenClaw's own command line. */
  async command(...args: string[]): Promise<string> {
    return (await promisify(execFile)("openclaw", args, { env: this.env })).stdout;
  }

  requestWith(cue: string): Promise<ModelRequest> {
    return until(`a request with "${cue}"`, () => this.model.asked(cue).at(-1), PATIENCE_MS);
  }

  async remove(): Promise<void> {
    await this.#stopGateway();
    this.model.close();
    this.telegram.close();
    this.#home.remove();
  }
}
