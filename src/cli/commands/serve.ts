import type { Command } from "commander";
import { type Declaration, type Flags, readSettings, SETTINGS } from "../../server/settings.ts";

export function addServe(program: Command): void {
  const serve = program.command("serve").description("run the service");
  const declarations: Declaration[] = Object.values(SETTINGS);
  for (const { flag, help, variable, default: fallback } of declarations) {
    if (flag) serve.option(flag, `${help} (${variable}${fallback ? `, default ${fallback}` : ""})`);
  }
  serve.action(async (flags: Flags) => {
    const settings = readSettings(process.env, flags);
    // Loaded here so that client commands start without the server.
    const { runService } = await import("../../server/run.ts");
    await runService(settings);
  });
}
