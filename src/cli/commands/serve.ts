import type { Command } from "commander";
import { type Declaration, type Flags, readSettings, SETTINGS } from "../../config/settings.ts";
import { examples } from "../../terminal/help.ts";
import { playDemo, withDemoAccess } from "../demo.ts";

export function addServe(program: Command): void {
  const serve = program.command("serve").description("run the service");
  const secrets: string[] = [];
  const declarations: Declaration[] = Object.values(SETTINGS);
  for (const { flag, help, variable, default: fallback } of declarations) {
    if (flag) serve.option(flag, `${help} (${variable}${fallback ? `, default ${fallback}` : ""})`);
    else secrets.push(`  ${variable.padEnd(20)}${help}`);
  }
  serve
    .option("--demo", "start with two small teams")
    .addHelpText("after", `\nSecrets, which are variables only:\n${secrets.join("\n")}`)
    .addHelpText(
      "after",
      examples(
        "ccw serve --demo",
        "ccw serve --port 9000 --ttl 2h --max-bytes 64MiB",
        "ccw serve --host 0.0.0.0 --tokens-file tokens.json",
      ),
    )
    .action(async ({ demo, ...flags }: Flags & { demo?: boolean }) => {
      const given = readSettings(process.env, flags);
      const settings = demo ? withDemoAccess(given) : given;
      // Loaded here so that client commands start without the server.
      const { runService } = await import("../../server/run.ts");
      const service = await runService(settings);
      try {
        if (demo) await playDemo(service.url, settings);
      } catch (error) {
        await service.stop();
        throw error;
      }
    });
}
