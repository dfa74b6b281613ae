import { describe, expect, it, onTestFinished } from "vitest";
import { peekAt } from "../../src/window/inspection/survey.ts";
import { channelsOf } from "../../src/window/lists.ts";
import { event } from "../support/service.ts";
import { BOUNDS, handle, type OpenStore, times } from "./handle.ts";

const peekIn = ({ rounds }, ids: string[], isWanted?) =>
  rounds.read((state) =>
    peekAt(
      state,
      ids.map((channelId) => ({ channelId })),
      isWanted,
    ),
  );

export function inspectionSuite(open: OpenStore) {
  async function start() {
    const store = await open(BOUNDS);
    onTestFinished(() => store.close());
    return handle(store.tenant("t"));
  }

  describe("what an operator reads", () => {
    it("is a channel's messages, whoever may see them, until it is deleted", async () => {
      const { window, send } = await start();
      await send(event("a", "one"), event("b", "two", { target: "baker" }), event("c", "three"), event("a", "four"));
      const peek = async (isWanted?) =>
        (await peekIn(window, ["a", "b", "unknown"], isWanted)).map(({ content }) => content);
      expect(await peek()).toEqual(["four", "two", "one"]);
      expect(await peek(({ target }) => target)).toEqual(["two"]);
      await window.deleteChannel("a");
      expect(await peek()).toEqual(["two"]);
      expect((await window.usage()).channels).toBe(2);
    });

    it("stays within a reply", async () => {
      const { window, send } = await start();
      await send(...times(140, (n) => event(`c${n % 2}`, "x".repeat(60_000))));
      const numbers = (await peekIn(window, ["c0", "c1"])).map(({ windowSeq }) => windowSeq);
      expect(numbers).toEqual(times(139, (n) => 140 - n));
    });

    it("is a channel's readers, paged and searched, and an agent's channels", async () => {
      const { window, send, associate } = await start();
      for (const agentId of ["c", "a", "b"]) await associate(agentId, ["work"]);
      await associate("a", ["home"]);
      await associate("other", ["work2"]);
      await send(event("work", "Hello"));
      async function readers(query: object) {
        const { items, total, next } = await window.listAssociations({ channelId: "work", limit: 2, ...query });
        return [items.map(({ agentId }) => agentId), total, next];
      }
      expect(await readers({})).toEqual([["a", "b"], 3, "b"]);
      expect(await readers({ after: "b" })).toEqual([["c"], 3, null]);
      expect(await readers({ search: "B" })).toEqual([["b"], 3, null]);
      expect(await readers({ channelId: "unknown" })).toEqual([[], 0, null]);
      expect(await window.rounds.read((state) => channelsOf(state, "a"))).toMatchObject([
        { channelId: "work", messageCount: 1, agentCount: 3 },
        { channelId: "home", messageCount: 0, agentCount: 1 },
      ]);
      expect(await window.rounds.read((state) => channelsOf(state, "nobody"))).toEqual([]);
    });
  });
}
