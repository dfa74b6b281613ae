import { execFileSync } from "node:child_process";
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { scratchFolder } from "./processes.ts";

export function write(path: string, content: string | Buffer | object): void {
  mkdirSync(dirname(path), { recursive: true });
  const isRaw = typeof content === "string" || Buffer.isBuffer(content);
  writeFileSync(path, isRaw ? content : JSON.stringify(content), { mode: 0o600 });
}

/** A scratch home, and beside it the repository `shop` with one commit. */
export function openRepository() {
  const folder = scratchFolder();
  onTestFinished(folder.remove);
  const at = (...names: string[]) => join(realpathSync(folder.path), ...names);
  const env = { HOME: at("home"), PATH: process.env.PATH, CCW_MODEL: "off" };
  const git = (cwd: string, ...args: string[]) =>
    execFileSync("git", ["-c", "user.name=test", "-c", "user.email=", ...args], { cwd, env, stdio: "pipe" }).toString();
  function addRepository(name: string): string {
    write(at(name, "src/list.txt"), "Milk");
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Start"]]) git(at(name), ...args);
    return at(name);
  }
  mkdirSync(env.HOME);
  const main = addRepository("shop");
  function addWorktree(name: string): string {
    git(main, "worktree", "add", "--detach", at(name));
    return at(name);
  }
  return { at, env, git, main, addRepository, addWorktree };
}
