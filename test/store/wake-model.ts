import { expect } from "vitest";
import type { Wake } from "../../src/protocol/types.ts";
import type { Held, Model } from "./model.ts";

/** The rules of waking one agent. No run is long enough for a second wake. */
export class WakeModel {
  constructor(readonly agentId: string) {}

  /** `wakes` are the answers to several sessions that asked at once. */
  check(model: Model, wakes: (Wake | undefined)[]): Held[] {
    const given = wakes.flatMap((wake) => (wake ? [model.messages.find(({ seq }) => seq === wake.windowSeq)] : []));
    for (const held of given) {
      expect(model.mayRead(this.agentId, held), "it may see the message").toBe(true);
      expect(held.woke.has(this.agentId), "another session has had this wake").toBe(false);
      expect(model.wrote(this.agentId, held), "it wrote the message").toBe(false);
      held.woke.add(this.agentId);
    }
    for (const wake of wakes) expect(wake?.text ?? "").not.toMatch(/note\d+z/);
    if (given.length < wakes.length) expect(this.surelyDue(model)).toEqual([]);
    return given;
  }

  /** Requests that name the agent, and that nothing has touched since. */
  surelyDue(model: Model): Held[] {
    return model.messages.filter(
      (held) =>
        held.messageType === "COMMAND" &&
        [this.agentId, `instance:${this.agentId}`].includes(held.target) &&
        held.senderId === "s" &&
        model.mayRead(this.agentId, held) &&
        !(held.woke.has(this.agentId) || held.shownTo.has(this.agentId) || held.replaces) &&
        !model.messages.some(
          (other) => other !== held && (other.correlationId === held.correlationId || other.replaces === held.seq),
        ),
    );
  }
}
