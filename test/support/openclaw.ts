import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type ModelRequest, RecordingModel } from "./openclaw-model.ts";
import { freePort, scratchFolder, until } from "./processes.ts";

export const BUILT_PLUGIN = fileURLToPath(new URL("../../dist/openclaw-plugin", import.meta.url));
export const AGENT = "grocery-agent";
export const NEEDS_OPENCLAW = "OPENCLAW_DIR (the openclaw package) and OPENCLAW_NODE (Node 24.16 or later)";
const GATEWAY_TOKEN = "a-token-for-this-gateway-only";

export interface OpenClawPackage {
  folder: string;
  node: string;
}

export function findOpenClaw(): OpenClawPackage | undefined {
  const { OPENCLAW_DIR: folder, OPENCLAW_NODE: node } = process.env;
  return folder && node ? { folder, node } : undefined;
}

/** A real OpenClaw with one agent, a scratch home, a stand-in for the model, and nothing beyond loopback. */
export class OpenClaw {
  readonly model = new RecordingModel();
  readonly #home = scratchFolder();
  readonly #configFile = join(this.#home.path, "openclaw.json");
  /** Has `openclaw` on its PATH. */
  readonly env: Record<string, string>;
  #port = 0;
  #stopGateway = async () => {};

  constructor({ folder, node }: OpenClawPackage) {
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
      OPENCLAW_SKIP_CHANNELS: "1",
      OPENCLAW_SKIP_CRON: "1",
    };
  }

  async configure(plugins: object): Promise<void> {
    this.#port = await freePort();
    const provider = {
      api: "openai-completions",
      baseUrl: await this.model.listen(),
      apiKey: "unused",
      models: [{ id: "recorder", name: "Recorder", contextWindow: 200_000, maxTokens: 256 }],
    };
    const config = {
      plugins,
      update: { checkOnStart: false },
      models: { providers: { loopback: provider }, catalogRefresh: { enabled: false } },
      agents: {
        entries: { [AGENT]: {} },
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
    };
    writeFileSync(this.#configFile, JSON.stringify(config));
  }

  savedPlugins() {
    return JSON.parse(readFileSync(this.#configFile, "utf8")).plugins;
  }

  async startGateway(): Promise<void> {
    // In a process group of its own, because the launcher starts further processes.
    const gateway = spawn("openclaw", ["gateway", "run"], { env: this.env, detached: true });
    let log = "";
    for (const stream of [gateway.stdout, gateway.stderr]) stream.on("data", (chunk) => (log += chunk));
    const hasEnded = () => gateway.exitCode !== null || gateway.signalCode !== null;
    this.#stopGateway = async () => {
      if (hasEnded() || gateway.pid === undefined) return;
      process.kill(-gateway.pid, "SIGKILL");
      await once(gateway, "exit");
    };
    const isReady = async () => (await fetch(`http://127.0.0.1:${this.#port}/readyz`)).ok;
    await until("the gateway", () => hasEnded() || isReady(), 300_000).catch(() => {});
    if (hasEnded() || !(await isReady().catch(() => false))) throw new Error(`the gateway did not start:\n${log}`);
  }

  /** Has the agent answer one message, and gives what its model was sent. */
  async turn(session: string, message: string): Promise<ModelRequest> {
    const seen = this.model.requests.length;
    const reply = await fetch(`http://127.0.0.1:${this.#port}/v1/chat/completions`, {
      method: "POST",
      body: JSON.stringify({ model: `openclaw/${AGENT}`, messages: [{ role: "user", content: message }] }),
      headers: {
        "x-openclaw-session-key": `agent:${AGENT}:${session}`,
        "content-type": "application/json",
        authorization: `Bearer ${GATEWAY_TOKEN}`,
      },
    });
    const answer = await reply.text();
    const request = this.model.requests.slice(seen).find(({ conversation }) => conversation.includes(message));
    if (!reply.ok || !request) throw new Error(`the turn did not reach the model: ${reply.status} ${answer}`);
    return request;
  }

  async resetSession(session: string): Promise<void> {
    const params = JSON.stringify({ key: `agent:${AGENT}:${session}` });
    const args = ["gateway", "call", "sessions.reset", "--params", params, "--timeout", "120000"];
    const [status] = await once(spawn("openclaw", args, { env: this.env, stdio: "ignore" }), "exit");
    if (status !== 0) throw new Error(`sessions.reset ended with ${status}`);
  }

  async remove(): Promise<void> {
    await this.#stopGateway();
    this.model.close();
    this.#home.remove();
  }
}
