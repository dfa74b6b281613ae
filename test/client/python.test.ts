import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { findProgram } from "../support/processes.ts";
import { describeNeeding, succeeds } from "../support/programs.ts";

const python = [findProgram("python3"), findProgram("python")].find((program) =>
  succeeds(program, "-c", "import sys; sys.exit(sys.version_info < (3, 10))"),
);

describeNeeding(python, "Python 3.10 or later", "the Python client", (program) => {
  it("passes its own tests, on the standard library alone", { timeout: 300_000 }, async () => {
    const cwd = new URL("../../clients/python", import.meta.url);
    // -S hides installed packages, and -B keeps bytecode out of the checkout.
    const { stderr } = await promisify(execFile)(program, ["-S", "-B", "-m", "unittest"], { cwd, timeout: 280_000 });
    expect(stderr).toMatch(/^Ran [1-9]\d* tests in \S+\s+OK$/m);
  });
});
