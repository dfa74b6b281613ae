import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { CHECKOUT, CLEAN_ENV } from "../support/clean-room.ts";
import { CCW } from "../support/service.ts";

/** Starting npm takes a second, so only the tests of what it could break pay for it. */
const QUICK_NPX = 'npx() { shift 2; "$NODE" "$CCW" "$@"; }';

/** Runs the commands that the page shows in this element, in a clone that has no ccw on its PATH. */
export async function pasteCommands(page: Page, selector: string, { typed = "", realNpx = false } = {}): Promise<void> {
  const commands = page.locator(`${selector} .command`);
  await commands.first().waitFor();
  const script = [...(realNpx ? [] : [QUICK_NPX]), ...(await commands.allInnerTexts())].join("\n");
  const env = { ...CLEAN_ENV, NODE: process.execPath, CCW };
  const running = promisify(execFile)("bash", ["--norc", "-ec", script], { cwd: CHECKOUT, env });
  running.child.stdin?.end(typed);
  await running;
}

/** Opens the fix in this element, and runs it. */
export async function mend(page: Page, selector: string): Promise<void> {
  await page.click(`${selector} .fix summary`);
  await pasteCommands(page, selector);
}
