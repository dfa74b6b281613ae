import { expect, it } from "vitest";
import { describeWithModel } from "../meaning/default-model.ts";
import { briefingsAWeekLater, WARNING } from "../meaning/story.ts";
import { scratch } from "../meaning/support.ts";
import { serve } from "../support/serve.ts";

describeWithModel("the README's story", (folder) => {
  it("has the warning reach the agent after a week and 400 messages", { timeout: 300_000 }, async () => {
    const settings = { CCW_MODEL: folder, CCW_DATA_DIR: scratch() };
    for (const text of await briefingsAWeekLater((env) => serve({ ...settings, ...env }))) {
      expect(text).toContain(`> ${WARNING}`);
    }
  });
});
