import { createInterface } from "node:readline";
import type { Command } from "commander";
import { connect, givenToken, urlOption } from "../../../terminal/connection.ts";
import { EXIT, Failure } from "../../../terminal/failure.ts";
import { examples } from "../../../terminal/help.ts";
import { clearProgress, oneLine, print, say, showProgress } from "../../../terminal/output.ts";
import { PLUGIN } from "../plugin/manifest.ts";
import { BUILT_PLUGIN, banOn, inspectPlugin, isCurrentBuild, readPluginsConfig, whyNoHook } from "./installation.ts";
import { openclaw } from "./program.ts";
import { asPatch, configChanges } from "./setup-plan.ts";

export function addOpenClawSetup(program: Command): void {
  const example = examples("ccw openclaw setup", "ccw openclaw setup --url https://ccw.example.com --yes");
  program
    .command("openclaw")
    .description("set up the OpenClaw plugin")
    .addHelpText("after", example)
    .command("setup")
    .description("install and configure the plugin through OpenClaw's own commands; safe to run again")
    .addOption(urlOption())
    .option("-y, --yes", "do not ask first; needed without a terminal")
    .addHelpText("after", "\nCCW_TOKEN, if set, becomes the plugin's token. A reader token is enough.")
    .addHelpText("after", example)
    .action(setUp);
}

async function setUp(options: { url: string; yes?: boolean }, command: Command): Promise<void> {
  const givenUrl = connect(options).baseUrl;
  showProgress("Reading OpenClaw's configuration");
  const plugins = await readPluginsConfig();
  const ban = banOn(plugins);
  if (ban) throw new Failure(`nothing was changed, because ${ban.cause}. Fix: ${ban.fix}`);
  const before = await inspectPlugin();
  clearProgress();

  // Running this again to upgrade must not point a working plugin back at the default address.
  const isUrlGiven = command.getOptionValueSource("url") !== "default";
  const baseUrl = isUrlGiven ? givenUrl : (plugins.entries?.[PLUGIN.id]?.config?.baseUrl ?? givenUrl);
  const changes = configChanges(plugins, baseUrl, givenToken());
  let installs = !before || !isCurrentBuild(before);
  if (installs && before?.plugin?.origin === "config") {
    say(
      `plugins.load.paths loads another build from ${before.plugin.rootDir}; copy ${BUILT_PLUGIN} over it to upgrade`,
    );
    installs = false;
  }
  const steps = [
    ...(installs ? [`${before ? "replace the plugin with" : "install the plugin from"} ${BUILT_PLUGIN}`] : []),
    ...changes.map(({ path, shown }) => `set ${path} to ${shown}`),
  ];

  if (steps.length > 0) {
    await print(["Changes to OpenClaw:", ...steps.map((step) => `  ${oneLine(step)}`)].join("\n"));
    if (!options.yes) await confirm();
    showProgress("Applying the changes");
    if (installs) await openclaw(["plugins", "install", BUILT_PLUGIN, "--force", "--accept-capabilities"]);
    if (changes.length > 0) await openclaw(["config", "patch", "--stdin"], asPatch(changes));
  }
  const after = steps.length > 0 ? await inspectPlugin() : before;
  clearProgress();
  const fault = after ? whyNoHook(after) : "OpenClaw does not find the plugin";
  if (fault) throw new Failure(`the plugin's hook is not registered: ${fault}`);
  await print(`${steps.length > 0 ? "Done" : "Nothing to change"}: the plugin's hook is registered.`);
  await print("Check the whole path with: ccw doctor AGENT");
}

async function confirm(): Promise<void> {
  if (!process.stdin.isTTY) throw new Failure("nothing was changed; without a terminal, add --yes", EXIT.usage);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.on("close", () => resolve("")).question("Go on? [y/N] ", resolve);
  });
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new Failure("nothing was changed");
}
