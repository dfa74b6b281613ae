// What this machine's files held when each format was new. These texts never change.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { agentName, readTeams } from "../../../src/hosts/coding/folder/teams.ts";
import { digest } from "../../../src/turn/digest.ts";
import { openRepository, write } from "../../support/coding-repository.ts";
import { freePort, until } from "../../support/processes.ts";
import { describeWithGit, openShop } from "./team.ts";

describeWithGit("the coding hosts' stored formats", () => {
  it("reads a team of format 1, and gives its agent the same name", () => {
    const commonDir = join(openRepository().main, ".git");
    const section =
      '[ccw "codex"]\n\tchannel = shop\n\turl = http://127.0.0.1:9\n\twake = true\n\tmachine = 0123456789abcdef\n';
    appendFileSync(join(commonDir, "config"), section);
    const team = readTeams(commonDir).get("codex");
    expect(team).toMatchObject({ channel: "shop", url: "http://127.0.0.1:9", wake: true });
    expect(agentName("codex", { root: "/code/ui", gitDir: "/code/shop/.git/worktrees/ui" }, team)).toBe(
      "codex-ui-fdb700",
    );
  });

  it("reads an agent's record and the background service's plan of format 1", async () => {
    const { startHook, main, at } = await openShop();
    const url = `http://127.0.0.1:${await freePort()}`;
    const state = at("home/.local/state/ccw");
    write(
      join(state, `agents/${digest(url, "dev")}.json`),
      '{"version":1,"channel":"shop","epoch":"e","wasBriefed":true}',
    );
    const args = ["-e", "fs.writeFileSync(process.env.CCW_DATA_DIR, ''); fs.rmSync('service.json')"];
    const plan = {
      version: 1,
      id: "1",
      url,
      node: process.execPath,
      args,
      env: { CCW_DATA_DIR: at("ran") },
      unsaved: [],
    };
    write(join(state, "service.json"), plan);
    expect((await startHook(["claude-code", "--agent", "dev", "--url", url], main, {})).stdout).toContain(
      "[unavailable]",
    );
    await until("the start", () => existsSync(at("ran")));
  });
});
