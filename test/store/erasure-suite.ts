import { describe, expect, it } from "vitest";
import { contents } from "../support/app.ts";
import { event } from "../support/service.ts";
import { NOON, type Start, times } from "./handle.ts";

export function erasureSuite(start: Start) {
  async function team(options = {}) {
    const s = await start({ modelId: "m", ...options });
    await s.associate("a", ["c"]);
    await s.send(event("c", "The build is green."));
    await s.turn("a", { recap: false });
    await s.send(event("c", "The key is tangerine."));
    await s.turn("a", { recap: false });
    return s;
  }
  const embedAll = async ({ window }) =>
    window.keepVectors((await window.unembedded(10)).map((message) => ({ message, vectors: Int8Array.of(1, -2) })));

  describe("erasing a message", () => {
    it("takes it from the window and from the texts that showed it or its correction, with no notice of loss", async () => {
      const s = await team();
      await s.send(event("c", "Never mind.", { replaces: 2 }));
      await s.turn("a", { recap: false });
      expect([await s.window.erase(2), await s.window.erase(2)]).toEqual([true, false]);
      expect(contents(await s.read("a"))).toEqual(["The build is green.", "Never mind."]);
      expect((await s.history("a")).map(({ shown }) => shown)).toEqual([[1]]);
      expect((await s.turn("a", { session: "next" })).text).not.toMatch(/tangerine|\[overflow\]|\[expired\]/);
    });

    it("takes it from the history when the window has already dropped it", async () => {
      const s = await team({ channelCapacity: 2 });
      await s.send(event("c", "Never mind.", { replaces: 2 }));
      expect((await s.turn("a", { recap: false })).text).toContain("tangerine");
      await s.send(event("c", "Lunch is here."), event("c", "Lunch is over."));
      expect(await s.window.erase(2)).toBe(true);
      expect(JSON.stringify(await s.history("a"))).not.toContain("tangerine");
    });

    it.each([
      ["erase", "before", false],
      ["erase", "after", false],
      ["unpin", "before", true],
    ] as const)("%s of a counted pin, %s its turn is confirmed, is a loss: %s", async (act, when, isLoss) => {
      const s = await start({ channelCapacity: 1 });
      await s.associate("a", ["c"]);
      const pinnedUntil = new Date(NOON + 3_600_000).toISOString();
      const pins = times(12, (n) => event("c", `Table ${n} is booked for ${n * 7} guests.`, { pinnedUntil }));
      await s.send(...pins, event("c", "Lunch is here."), event("c", "Lunch is over."));
      const turn = await s.offer("a", { maxChars: 700 });
      const [counted, other] = times(12, (index) => index + 1).filter((seq) => !turn.shown.includes(seq));
      if (when === "after") await s.confirm("a", turn);
      await s.window[act](counted);
      await s.window.erase(other);
      await s.confirm("a", turn);
      expect((await s.turn("a")).text.includes("[overflow]")).toBe(isLoss);
    });

    it("keeps it out of a turn that was being made", async () => {
      const s = await team();
      const save = s.window.turns.save.bind(s.window.turns);
      s.window.turns.save = async (...args) => {
        s.window.turns.save = save;
        await s.window.erase(2);
        return save(...args);
      };
      expect((await s.offer("a")).text + JSON.stringify(await s.history("a"))).not.toContain("tangerine");
    });
  });

  describe("vectors", () => {
    it("are asked for newest first, and cost the window no room", async () => {
      const s = await team();
      const { bytes, unembedded } = await s.window.usage();
      expect([unembedded, await s.window.unembedded(1)]).toMatchObject([2, [{ windowSeq: 2 }]]);
      await embedAll(s);
      expect(await s.window.usage()).toMatchObject({ bytes, unembedded: 0 });
      expect((await s.window.view("a")).vectors.get(2)).toEqual(Int8Array.of(1, -2));
    });

    it("go with their message, also those that the model was still making", async () => {
      const s = await team({ channelCapacity: 2 });
      await embedAll(s);
      await s.window.erase(2);
      await s.send(event("c", "x"), event("c", "y"), event("d", "z"));
      const waiting = await s.window.unembedded(10);
      await s.window.deleteChannel("d");
      await s.window.keepVectors(waiting.map((message) => ({ message, vectors: Int8Array.of(3) })));
      expect(await s.window.rounds.read(({ embeddings }) => embeddings.size)).toBe(2);
      await s.window.deleteChannel("c");
      expect(await s.window.rounds.read(({ embeddings }) => embeddings.size)).toBe(0);
    });
  });
}
