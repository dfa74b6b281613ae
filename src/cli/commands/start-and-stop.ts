import { type Command, Option } from "commander";
import { type Declaration, SETTINGS } from "../../config/settings.ts";
import { examples } from "../../terminal/help.ts";
import { oneLine, print, printJson } from "../../terminal/output.ts";

/** Takes the options of the command `serve`, which must be there already. */
export function addStart(program: Command): void {
  const settings: Declaration[] = Object.values(SETTINGS);
  const start = program
    .command("start")
    .description("run the service in the background; once it is gone, the next hook starts it again, until ccw stop");
  for (const option of program.commands.find((command) => command.name() === "serve")?.options ?? []) {
    start.addOption(option);
  }
  start
    .option("--json", "print {url, pid, log}")
    .addHelpText("after", examples("ccw start", "ccw start --port 9000 --json"))
    .action(async (options: Record<string, string | boolean | undefined>) => {
      const { startService } = await import("../../hosts/background/service.ts");
      const flagged = settings.flatMap(({ variable, flag }) => {
        const value = flag && options[new Option(flag).attributeName()];
        return value === undefined ? [] : [[variable, String(value)]];
      });
      const { url, pid, log, wasRunning } = await startService(
        settings,
        Object.fromEntries(flagged),
        options.demo === true,
      );
      if (options.json) return printJson({ url, pid, log });
      await print(
        oneLine(`${wasRunning ? "Already running" : "Running"} at ${url} with pid ${pid}. Its log is ${log}`),
      );
    });
}

export function addStop(program: Command): void {
  program
    .command("stop")
    .description("stop the service of ccw start, so that nothing starts it again; its data stays")
    .addHelpText("after", examples("ccw stop"))
    .action(async () => {
      const { stopService } = await import("../../hosts/background/service.ts");
      await print((await stopService()) ? "Stopped." : "No service of ccw start is running, and none will be started.");
    });
}
