import { spawnSync } from "node:child_process";
import { ConnectionError } from "../../client/errors.ts";
import { isAgreed } from "../../terminal/confirm.ts";
import { connect } from "../../terminal/connection.ts";
import { say } from "../../terminal/output.ts";
import { CCW } from "../program-path.ts";
import { readPlan, runsAt } from "./saved-plan.ts";

/** For set-up: offers `ccw start` if nothing answers at a loopback address. Gives whether that is still so. */
export async function offerStart(url: string, mayAsk: boolean): Promise<boolean> {
  const port = /^http:\/\/(?:127\.0\.0\.1|localhost):(\d+)$/.exec(url)?.[1];
  const isRefused = (error: unknown) => error instanceof ConnectionError;
  if (!port || !(await connect({ url }).health().catch(isRefused))) return false;
  // Without flags it keeps the settings that it last had.
  const args = runsAt(readPlan(), url) ? ["start"] : ["start", "--port", port];
  say(`cannot reach ${url}. This runs the service there, in the background: ccw ${args.join(" ")}`);
  return (
    !(mayAsk && (await isAgreed())) || spawnSync(process.execPath, [CCW, ...args], { stdio: "inherit" }).status !== 0
  );
}
