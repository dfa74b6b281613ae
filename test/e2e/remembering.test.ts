import { it } from "vitest";
import { describeWithModel } from "../meaning/default-model.ts";
import { expectWarningAfterAWeek } from "../meaning/story.ts";
import { scratch } from "../meaning/support.ts";
import { serve } from "../support/serve.ts";

describeWithModel("the README's story", (folder) => {
  it("has the warning reach the agent after a week and 400 messages", { timeout: 300_000 }, async () => {
    const settings = { CCW_MODEL: folder, CCW_DATA_DIR: scratch() };
    await expectWarningAfterAWeek((env) => serve({ ...settings, ...env }));
  });
});
