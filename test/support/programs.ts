import { spawnSync } from "node:child_process";
import { describe, it } from "vitest";

/** Whether the program exits with 0 for these arguments. */
export function succeeds(program: string | undefined, ...args: string[]): boolean {
  return program !== undefined && spawnSync(program, args).status === 0;
}

/** A suite that needs another program. Without it the suite is skipped aloud, or fails under CCW_TEST_NO_SKIP. */
export function describeNeeding<T>(found: T | undefined, need: string, name: string, suite: (found: T) => void): void {
  if (found) {
    describe(name, () => suite(found));
  } else if (process.env.CCW_TEST_NO_SKIP) {
    it(name, () => {
      throw new Error(`this suite needs ${need}`);
    });
  } else {
    process.stderr.write(`Skipping "${name}": it needs ${need}.\n`);
    it.skip(name, () => {});
  }
}
