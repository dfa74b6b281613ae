import { execFile } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { serve } from "../../client/service.ts";
import { freePort, scratchFolder } from "../../support/processes.ts";
import { describeNeeding } from "../../support/programs.ts";
import { recipeIn } from "./recipe.ts";

const NEED = "CCW_TEST_PYTHON, a Python that has pip and pydantic-ai-slim";

describeNeeding(process.env.CCW_TEST_PYTHON, NEED, "the recipe for Pydantic AI", (python) => {
  it("briefs, confirms and wakes, with the client as pip installs it", { timeout: 300_000 }, async () => {
    const { path, remove } = scratchFolder();
    onTestFinished(remove);
    const run = (args: string[], env = {}) => promisify(execFile)(python, args, { env: { ...process.env, ...env } });
    // pip builds in the folder that it is given.
    cpSync("clients/python", join(path, "client"), { recursive: true });
    await run(["-m", "pip", "install", "--target", join(path, "site"), join(path, "client")]);
    writeFileSync(join(path, "site/recipe.py"), recipeIn("python"));

    const { stderr } = await run(["-B", "test/e2e/frameworks/try_recipe.py"], {
      PYTHONPATH: join(path, "site"),
      CCW_URL: (await serve()).url,
      CLOSED_URL: `http://127.0.0.1:${await freePort()}`,
    });
    expect(stderr).toMatch(/^Ran 4 tests in \S+\s+OK$/m);
  });
});
