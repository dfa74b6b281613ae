import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { commandLine, wordsOf } from "../../../src/hosts/coding/setup/command-line.ts";
import { scratchFile } from "../../cli/ccw.ts";
import { findProgram } from "../../support/processes.ts";
import { describeNeeding } from "../../support/programs.ts";

const ODD = ["C:\\Program Files\\nodejs", "it's Zoë’s", "$HOME `id` (x); y", "--team"];
const echoing = () => [
  process.execPath,
  scratchFile("echo it.cjs", "console.log(JSON.stringify(process.argv.slice(2)))"),
  ...ODD,
];

it.each(["linux", "win32"])("reads back the words that it wrote for %s", (platform) => {
  for (const isWaiter of [false, true]) expect(wordsOf(commandLine(ODD, isWaiter, platform))).toEqual(ODD);
});

it("passes each word through a POSIX shell, and exits with 1 where Node has gone", () => {
  const run = (words: string[]) => spawnSync("sh", ["-c", commandLine(words, false, "linux")], { encoding: "utf8" });
  expect(JSON.parse(run(echoing()).stdout)).toEqual(ODD);
  expect(run(["/gone/node", "main.js"]).status).toBe(1);
});

describeNeeding(findProgram("pwsh"), "pwsh", "under PowerShell", (pwsh) => {
  it("passes each word, and blocks no prompt where Node has gone", () => {
    const env = {
      HOME: scratchFile("home"),
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
    };
    // As Gemini CLI runs a hook.
    const script = (words) => `${commandLine(words, false, "win32")}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`;
    const run = (words) =>
      spawnSync(pwsh, ["-NoProfile", "-NonInteractive", "-Command", script(words)], { env, encoding: "utf8" });
    expect(JSON.parse(run(echoing()).stdout)).toEqual(ODD);
    expect(run(["/gone/node", "main.js"]).status).toBeLessThanOrEqual(1);
  });
});
