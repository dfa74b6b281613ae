import { expect, it } from "vitest";
import { LASTING_EXAMPLES, PASSING_EXAMPLES } from "../../src/briefing/embedding.ts";
import { embedExamples, meaningOf } from "../../src/meaning/texts.ts";

it("points from the examples that pass to those that last, and gives a prompt's mean cosine with them all", async () => {
  const examples = await embedExamples(async (text) =>
    Float32Array.from(LASTING_EXAMPLES.includes(text) ? [1, 0] : [0, 1]),
  );
  const { lasting, chance } = meaningOf(Float32Array.of(1, 0), examples);
  expect([...lasting]).toEqual([expect.closeTo(Math.SQRT1_2), expect.closeTo(-Math.SQRT1_2)]);
  expect(chance).toBeCloseTo(LASTING_EXAMPLES.length / (LASTING_EXAMPLES.length + PASSING_EXAMPLES.length));
});
