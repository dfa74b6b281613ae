import type { Command } from "commander";
import { idArgument } from "../../terminal/arguments.ts";
import { type ConnectionOptions, clientCommand, connect } from "../../terminal/connection.ts";
import { EXIT } from "../../terminal/failure.ts";
import type { Finding } from "../../terminal/finding.ts";
import { examples } from "../../terminal/help.ts";
import { clearProgress, oneLine, print, printJson, showProgress } from "../../terminal/output.ts";
import { checkService } from "../doctor/service.ts";

interface DoctorOptions extends ConnectionOptions {
  openclaw: boolean;
  json?: boolean;
}

export function addDoctor(program: Command): void {
  clientCommand(program, "doctor")
    .description("check each link from a message to an agent's prompt, and give the fix; changes nothing")
    .argument("[agent]", "also check this agent and its channels", idArgument)
    .option("--no-openclaw", "skip the checks of OpenClaw, for an agent that runs elsewhere")
    .option("--json", "print {ok, findings}")
    .addHelpText("after", examples("ccw doctor", "ccw doctor grocery-agent --json"))
    .action(async (agentId: string | undefined, options: DoctorOptions) => {
      // The hosts bring their schemas, which would slow every other command's start.
      const { checkCodingHosts } = await import("../../hosts/coding/doctor.ts");
      const client = connect(options);
      const findings: Finding[] = [];
      const report = async (checks: AsyncIterable<Finding>) => {
        for await (const finding of checks) {
          findings.push(finding);
          if (finding.status === "fault") process.exitCode = EXIT.fault;
          clearProgress();
          if (!options.json) await print(describe(finding));
        }
      };
      await report(checkService(client, agentId));
      await report(checkCodingHosts());
      if (options.openclaw) {
        showProgress("Asking OpenClaw");
        const { checkPlugin } = await import("../../hosts/openclaw/setup/doctor.ts");
        await report(checkPlugin(client.baseUrl, agentId));
      }
      if (options.json) await printJson({ ok: findings.every(({ status }) => status !== "fault"), findings });
    });
}

function describe({ status, check, detail, fix }: Finding): string {
  const line = `${status.padEnd(9)}${check.padEnd(12)}${oneLine(detail)}`;
  return fix === undefined ? line : `${line}\n${"".padEnd(21)}Fix: ${oneLine(fix)}`;
}
