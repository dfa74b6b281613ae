import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { shellWord } from "../../../terminal/output.ts";
import { digest } from "../../../turn/digest.ts";
import { readState, statePath } from "../../state-files.ts";
import type { Link } from "../folder/link.ts";
import type { Service } from "./service.ts";

/** What the hook remembers of an agent across its sessions. */
interface AgentRecord {
  version: 1;
  wasBriefed?: boolean;
  /** The team that it has asked to join. */
  channel?: string;
  /** The service's epoch when it joined. */
  epoch?: string;
}

const recordPath = ({ url, agentId }: Link) => statePath("agents", `${digest(url, agentId)}.json`);

/** The agent then joins at its next event, also if it was dissociated or its channel deleted. */
export function forgetJoining(link: Link): void {
  const record = readState<AgentRecord>(recordPath(link));
  if (record) writeFileSync(recordPath(link), JSON.stringify({ ...record, channel: undefined }));
}

/** An agent's standing with the service: whether it has joined its team, and whether it counts on briefings. */
export class Membership {
  /** A line for the person. */
  notice: string | undefined;
  readonly #link: Link;
  readonly #service: Service;
  readonly #path: string;
  readonly #record: AgentRecord;

  constructor(link: Link, service: Service) {
    this.#link = link;
    this.#service = service;
    this.#path = recordPath(link);
    this.#record = readState(this.#path) ?? { version: 1 };
  }

  get wasBriefed(): boolean {
    return this.#record.wasBriefed === true;
  }

  noteBriefing(): void {
    if (!this.wasBriefed) this.#save({ wasBriefed: true });
  }

  async joinOnce(): Promise<void> {
    const { team } = this.#link;
    if (team && team.channel !== this.#record.channel) await this.#join(team.channel);
  }

  /** For an agent that got an empty turn. As any provisioner, it joins again only where the service has a new epoch. */
  async rejoin(): Promise<boolean> {
    const { team } = this.#link;
    if (!team) return false;
    const { agentHasAssociation, epoch } = await this.#service.window();
    return !agentHasAssociation && epoch !== this.#record.epoch && this.#join(team.channel);
  }

  async #join(channel: string): Promise<boolean> {
    try {
      this.#save({ channel, epoch: (await this.#service.join(channel)).epoch });
      return true;
    } catch (error) {
      const { status } = error as { status?: number };
      if (status !== 401 && status !== 403) throw error;
      if (this.#record.channel !== channel) await this.#noteRefusal(channel);
      return false;
    }
  }

  async #noteRefusal(channel: string): Promise<void> {
    const window = await this.#service.window().catch(() => undefined);
    this.#save({ channel });
    if (window?.agentHasAssociation) return;
    const { agentId, url } = this.#link;
    const command = ["ccw", "associate", agentId, channel, "--post", "--url", url].map(shellWord).join(" ");
    const token = window ? "" : "Start the host with a CCW_TOKEN of the role agent that may act as it. ";
    this.notice = `this agent may not join its team by itself. ${token}With a provisioner's CCW_TOKEN, run: ${command}`;
  }

  #save(change: Partial<AgentRecord>): void {
    try {
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      writeFileSync(this.#path, JSON.stringify(Object.assign(this.#record, change)));
    } catch {
      // The agent then joins again, which changes nothing.
    }
  }
}
