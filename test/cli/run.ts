import { Readable } from "node:stream";
import { vi } from "vitest";
import { run } from "../../src/cli/program.ts";

/** Runs a command in this process, one at a time. Signals, pipes and commands that never end need `startCcw`. */
export async function ccw(args: string[], env: Record<string, string> = {}, input: string | Buffer = "") {
  const output = { stdout: "", stderr: "" };
  const spies = [
    vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(input)]) as never),
    ...(["stdout", "stderr"] as const).map((name) =>
      vi.spyOn(process[name], "write").mockImplementation((text, done) => {
        output[name] += text;
        if (typeof done === "function") done();
        return true;
      }),
    ),
  ];
  // A real `openclaw` on PATH is never touched.
  for (const [name, value] of Object.entries({
    PATH: "/nonexistent",
    CCW_URL: undefined,
    CCW_TOKEN: undefined,
    ...env,
  })) {
    vi.stubEnv(name, value);
  }
  try {
    await run(args);
    return { status: process.exitCode ?? 0, ...output };
  } finally {
    process.exitCode = undefined;
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}
