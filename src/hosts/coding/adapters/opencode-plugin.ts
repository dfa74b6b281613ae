// Runs inside OpenCode. It only turns the host's calls into events for `ccw hook opencode`, and never fails a turn.
import { type ChildProcess, execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { type Commands, HOOK_MS, type HookInput, SERVER } from "./host.ts";

type Part = { type: string; id?: string; sessionID?: string; messageID?: string; text?: string; synthetic?: boolean };
type Choices = { agent?: string; model?: object; variant?: string };
type InSession = { sessionID: string };

/** What we use of OpenCode's input to a plugin. */
interface OpenCode {
  directory: string;
  client: {
    session: {
      get(call: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
      promptAsync(call: { path: { id: string }; body: Choices & { parts: Part[] } }): Promise<unknown>;
    };
    tui: { showToast(call: { body: { message: string; variant: string } }): Promise<unknown> };
  };
}

interface HostEvent {
  type: string;
  properties: { sessionID?: string; part?: Part };
}

interface Session {
  ids: Promise<Pick<HookInput, "session_id" | "agent_id">>;
  /** OpenCode does not wait for its events to be handled, so this keeps the hook's calls in order. */
  queue: Promise<unknown>;
  /** How far the last text has come. */
  text?: "given" | "sent";
  /** A woken run keeps the person's agent and model, so that one which may only plan does not begin to build. */
  choices?: Choices;
}

/** The host's own requests, which are not the conversation's. */
const HOUSEKEEPING = ["title", "summary", "compaction"];
const EVENTS: Record<string, string> = { "session.compacted": "Compacted", "session.deleted": "Deleted" };

export function plugin({ client, directory }: OpenCode, commands: Commands) {
  const [node = "", ...args] = commands.hook;
  const sessions = new Map<string, Session>();
  const waiters = new Set<ChildProcess>();

  function sessionOf(id: string): Session {
    const known = sessions.get(id);
    if (known) return known;
    const found = client.session.get({ path: { id } }).catch(() => ({ data: undefined }));
    const ids = found.then(({ data }) =>
      data?.parentID ? { session_id: data.parentID, agent_id: id } : { session_id: id },
    );
    const session = { ids, queue: ids };
    sessions.set(id, session);
    return session;
  }

  function start(more: string[], timeout: number, event: object, done: Parameters<typeof execFile>[3]): ChildProcess {
    const child = execFile(node, [...args, ...more], { cwd: directory, timeout, windowsHide: true }, done);
    child.stdin?.on("error", () => {}).end(JSON.stringify({ ...event, cwd: directory }));
    return child;
  }

  /** Gives the text to inject. */
  function tell(id: string, hook_event_name: string, fields: Partial<HookInput> = {}): Promise<string | undefined> {
    const session = sessionOf(id);
    const told = session.queue.then(async () => {
      const event = { hook_event_name, ...(await session.ids), ...fields };
      const output = await new Promise<string>((done) => start([], HOOK_MS.host, event, (_, out) => done(String(out))));
      const { hookSpecificOutput, systemMessage: message } = JSON.parse(output || "{}");
      if (message) client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
      if (hookSpecificOutput) session.text = "given";
      return hookSpecificOutput?.additionalContext as string | undefined;
    });
    const settled = told.catch(() => undefined);
    session.queue = settled;
    return settled;
  }

  async function waitForWake(id: string): Promise<void> {
    const session = sessionOf(id);
    const waiter = start(["--wait"], 0, { hook_event_name: "Idle", ...(await session.ids) }, (error, _, text) => {
      waiters.delete(waiter);
      if (error?.code !== 2) return;
      const body = { ...session.choices, parts: [{ type: "text", text: String(text) }] };
      client.session.promptAsync({ path: { id }, body }).catch(() => {});
    });
    waiters.add(waiter);
  }

  return {
    async config(config: { mcp?: Record<string, object> }) {
      config.mcp = { ...config.mcp, [SERVER]: { type: "local", command: commands.mcp, ...config.mcp?.[SERVER] } };
    },
    async "chat.message"(input: InSession & Choices, output: { message: Choices & { id: string }; parts: Part[] }) {
      const { sessionID, variant } = input;
      const { message, parts } = output;
      sessionOf(sessionID).choices = { agent: message.agent, model: message.model, variant };
      const prompt = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? part.text : [])).join("\n");
      const text = await tell(sessionID, "Prompt", { prompt });
      // Parts are ordered by id, and the host's own begin with a time in hex.
      const id = `prt_z${randomUUID().replaceAll("-", "")}`;
      if (text) parts.push({ type: "text", id, sessionID, messageID: message.id, text, synthetic: true });
    },
    async "chat.params"({ sessionID, agent }: InSession & { agent: string }) {
      const session = sessionOf(sessionID);
      if (session.text && !HOUSEKEEPING.includes(agent)) session.text = "sent";
    },
    async "tool.execute.after"(
      { sessionID, tool, args }: InSession & { tool: string; args: Record<string, unknown> },
      result: { output?: string; content?: Part[] } | undefined,
    ) {
      if (!result) return;
      const text = await tell(sessionID, "Tool", { tool_name: tool, tool_input: args });
      // An MCP tool's result is cut at its end afterwards, so the text goes first.
      if (text && result.content) result.content.unshift({ type: "text", text });
      else if (text) result.output = `${result.output}\n\n${text}`;
    },
    async event({ event: { type, properties } }: { event: HostEvent }) {
      const id = properties.sessionID ?? properties.part?.sessionID ?? "";
      const session = sessions.get(id);
      if (!session) return;
      if (properties.part?.type === "step-start" && session.text === "sent") {
        session.text = undefined;
        await tell(id, "Answer");
      } else if (type === "session.idle") {
        session.text = undefined;
        await tell(id, "Idle");
        await waitForWake(id).catch(() => {});
      } else if (EVENTS[type]) {
        await tell(id, EVENTS[type]);
      }
    },
    async dispose() {
      await Promise.all([...sessions.values()].map(({ queue }) => queue));
      for (const waiter of waiters) waiter.kill();
    },
  };
}
