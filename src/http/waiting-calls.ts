import type { FastifyRequest } from "fastify";
import { type Attempt, WaitingRoom } from "../window/waiting-room.ts";
import { ReadQueue } from "./read-queue.ts";

/** Requests that wait for news. One post can wake thousands, so they have a queue of their own, which refuses none. */
export class WaitingCalls {
  readonly room: WaitingRoom;
  readonly #queue: ReadQueue;

  constructor(places: number, connectionsTaken: () => Promise<void>) {
    this.room = new WaitingRoom(places);
    this.#queue = new ReadQueue(Infinity, connectionsTaken);
  }

  /** `name` says what is waited for, such as one agent's wakes. */
  async wait<Answer>(request: FastifyRequest, name: string, waitMs: number, attempt: () => Promise<Attempt<Answer>>) {
    const { window, revoked } = request.caller;
    const answer = await this.room.wait({
      window,
      name,
      attempt: () => this.#queue.run(request, attempt, name),
      waitMs,
      // The request itself closes as soon as its body has been read. Any number may be pipelined on one socket.
      connection: request.raw.socket.setMaxListeners(0),
      revoked,
    });
    request.server.gate.readmit(request);
    return answer;
  }
}
