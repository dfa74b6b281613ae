import { confirmTurn, receivedIn } from "../../src/turn/session.ts";
import { takeTurn } from "../../src/turn/turn.ts";
import { NOW, viewOf } from "../briefing/view.ts";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
/** As a host asks that keeps each text. */
export const KEEPING = { recap: false, quiet: true };

export const member = (agentId, rest = {}) => ({ agentId, tags: ["can:post"], files: [], ...rest });

/** One session of the agent "me", kept as JSON, over a window that a test changes by hand. */
export function conversation(drafts = [], work = {}) {
  const self = {
    now: NOW,
    view: { ...viewOf(drafts, work), receipts: new Map() },
    stored: undefined,
    received: [],
    add(...more) {
      const receivedAt = new Date(self.now).toISOString();
      const dated = more.map((draft) => ({ receivedAt, ...(typeof draft === "string" ? { content: draft } : draft) }));
      const { messages, currentWindowSeq } = viewOf(dated, {}, self.view.currentWindowSeq + 1);
      self.view = { ...self.view, messages: [...self.view.messages, ...messages], currentWindowSeq };
    },
    /** Gives a message other fields, or erases it. */
    change(number, fields?) {
      const changed = (each) => (each.windowSeq !== number ? each : fields ? { ...each, ...fields } : []);
      self.view = { ...self.view, messages: self.view.messages.flatMap(changed) };
    },
    offer(request = {}) {
      const { view, stored, now } = self;
      const input = { agentId: "me", view, lineage: { epoch: "e" }, stored, now, nonce: "0" };
      const { turn, session } = takeTurn({ ...input, request: { session: "main", ...request } });
      if (session) self.stored = JSON.parse(JSON.stringify(session));
      return turn;
    },
    turn(request = {}) {
      const turn = self.offer(request);
      if (turn.turnId === null) return turn;
      self.received = receivedIn(self.stored, turn.turnId);
      self.stored = confirmTurn(self.stored, turn.turnId);
      return turn;
    },
    text: (request = {}) => self.turn(request).text,
  };
  return self;
}
