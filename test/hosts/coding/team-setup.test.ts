import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { describe, expect, it } from "vitest";
import { HOST_NAMES } from "../../../src/hosts/coding/adapters/hosts.ts";
import { JsonFile } from "../../../src/hosts/coding/setup/json-file.ts";
import { scratchFile } from "../../cli/ccw.ts";
import { write } from "../../support/coding-repository.ts";
import { describeWithGit, openShop } from "./team.ts";

const read = (path: string) => readFileSync(path, "utf8");
const settingsIn = (home: string) =>
  readdirSync(home, { recursive: true }).filter(
    (name) => !name.startsWith(".local") && statSync(join(home, name)).isFile(),
  );

describeWithGit("set-up of a team", () => {
  describe.each(HOST_NAMES)("%s", (host) => {
    it("shows its changes first, leaves the repository clean, and can be run twice and undone", async () => {
      const { setUp, runIn, git, main, at, service } = await openShop();
      const config = read(join(main, ".git/config"));
      const asked = await runIn(main, "setup", host, "--team", "shop", "--url", service.url);
      expect(asked.output).toMatch(new RegExp(`hook ${host} --team[^]*mcp ${host} --team[^]*team shop.*not woken`));
      expect([asked.status, settingsIn(at("home")), read(join(main, ".git/config"))]).toEqual([2, [], config]);
      await setUp(host);
      expect(git(main, "status", "--porcelain")).toBe("");
      expect((await runIn(main, "setup", host, "--team", "shop")).output).toContain("Nothing to change");
      await runIn(main, "setup", host, "--remove", "--yes");
      expect([settingsIn(at("home")), read(join(main, ".git/config"))]).toEqual([[], config]);
    });

    it("replaces the entries of single folders, in every worktree", async () => {
      const { setUp, runIn, git, main, addWorktree, service } = await openShop();
      const folders = [main, addWorktree("ui")];
      for (const folder of folders) await runIn(folder, "setup", host, "lead", "--yes", "--url", service.url);
      expect(git(main, "status", "--porcelain")).not.toBe("");
      await setUp(host);
      expect(folders.map((folder) => git(folder, "status", "--porcelain"))).toEqual(["", ""]);
      expect((await runIn(main, "setup", host, "lead", "--yes")).output).toContain("briefed twice");
    });
  });

  it("keeps the user's hooks while another repository needs them", async () => {
    const { setUp, runIn, addRepository, at, service } = await openShop();
    const other = addRepository("blog");
    await setUp("codex");
    await runIn(other, "setup", "codex", "--team", "blog", "--yes", "--url", service.url);
    expect(await setUp("codex", "--remove")).toContain(`such as ${other}`);
    expect(existsSync(at("home/.codex/hooks.json"))).toBe(true);
    await runIn(other, "setup", "codex", "--team", "blog", "--yes", "--remove");
    expect(settingsIn(at("home"))).toEqual([]);
  });

  it("keeps the team's hooks from a set-up in the home folder, whose settings are the same file", async () => {
    const { setUp, runIn, at } = await openShop();
    await setUp("gemini");
    expect((await runIn(at("home"), "setup", "gemini", "lead", "--remove", "--yes")).output).toContain("in a project");
  });

  it("gives a second host the address of the first", async () => {
    const { setUp, runIn, main, service } = await openShop();
    await setUp("codex");
    expect((await runIn(main, "setup", "gemini", "--team", "shop", "--yes")).output).toContain(`at ${service.url}`);
  });

  it("points the other commands in the repository at the team's service", async () => {
    const { setUp, runIn, addWorktree, service } = await openShop();
    await setUp("codex");
    await runIn(addWorktree("ui"), "associate", "lead", "shop");
    expect((await service.read("lead")).agentHasAssociation).toBe(true);
  });

  it("lets agents whose channel was deleted join again", async () => {
    const { setUp, hook, agents, addWorktree, service } = await openShop();
    await setUp("codex");
    const ui = addWorktree("ui");
    await hook("codex", ui);
    await service.call("DELETE", "/channels/shop");
    await setUp("codex");
    await hook("codex", ui);
    expect(await agents()).toHaveLength(1);
  });

  it("is not stopped by a damaged file of a worktree that holds nothing of ours", async () => {
    const { setUp, addWorktree } = await openShop();
    write(join(addWorktree("ui"), ".mcp.json"), "<<<<<<< HEAD\n{}");
    expect(await setUp("claude-code")).toContain("Done");
  });

  it("leaves the folder around a bare repository alone", async () => {
    const { runIn, git, main, at, service } = await openShop();
    git(main, "clone", "--bare", main, at("all/shop.git"));
    git(at("all/shop.git"), "worktree", "add", "--detach", at("ui"));
    await runIn(at("all"), "setup", "gemini", "lead", "--yes", "--url", service.url);
    expect((await runIn(at("ui"), "setup", "gemini", "--team", "shop", "--yes", "--url", service.url)).status).toBe(0);
    expect(read(at("all/.gemini/settings.json"))).toContain("--agent lead");
  });

  it.each([
    ["home", ["gemini", "--team", "shop"], "needs a git repository"],
    ["shop", ["gemini"], "give --team CHANNEL"],
    ["shop", ["gemini", "lead", "--team", "shop"], "not both"],
    ["shop", ["gemini", "lead", "--wake"], "--wake needs --team"],
    ["shop", ["gemini", "--team", "chat:telegram:-1"], "a group chat's channel"],
  ])("in %s refuses %j", async (folder, args, fault) => {
    const { runIn, at, service } = await openShop();
    const result = await runIn(at(folder), "setup", ...args, "--yes", "--url", service.url);
    expect([result, settingsIn(at("home"))]).toEqual([{ status: 2, output: expect.stringContaining(fault) }, []]);
  });

  it("says in one line that git cannot write its config", async () => {
    const { runIn, main, service } = await openShop();
    write(join(main, ".git/config.lock"), "");
    const result = await runIn(main, "setup", "codex", "--team", "shop", "--yes", "--url", service.url);
    expect(result).toEqual({ status: 1, output: expect.stringMatching(/\nccw: git cannot use .*lock.*\n$/) });
  });

  it("does not write over what a host has saved meanwhile", () => {
    const file = new JsonFile(scratchFile("settings.json", "{}"));
    write(file.path, { theme: "dark" });
    expect(() => file.expectUnchanged()).toThrow("run this again");
  });

  describe("Codex's TOML", () => {
    const THEIRS =
      '# Mine.\nmodel = "x" # Fast.\nbig = 9007199254740993\n\n[mcp_servers.other]\ncommand = "y"\n# The end.\n';

    it.each([THEIRS, THEIRS.replaceAll("\n", "\r\n")])("is as before after set-up and removal", async (theirs) => {
      const { setUp, at } = await openShop();
      const path = at("home/.codex/config.toml");
      write(path, theirs);
      await setUp("codex");
      expect(read(path).slice(0, theirs.length)).toBe(theirs);
      await setUp("codex", "--remove");
      expect(read(path)).toBe(theirs);
    });

    it("keeps the user's approvals in our table, and the comments after it", async () => {
      const { setUp, at } = await openShop();
      const path = at("home/.codex/config.toml");
      const ours =
        '[mcp_servers."channel-context"]\nurl = "x"\n[mcp_servers.channel-context.tools.a]\napproval_mode = "approve"\n';
      write(path, `${ours}\n# About z.\n[z]\na = 1`);
      await setUp("codex");
      const { url, tools, command } = parse(read(path)).mcp_servers["channel-context"];
      expect([url, tools, command]).toEqual([undefined, { a: { approval_mode: "approve" } }, process.execPath]);
      expect(read(path)).toContain("# About z.\n[z]\na = 1\n");
    });

    it.each([
      ['a = 1\nb = "', "line 2 is not TOML"],
      ['mcp_servers = { other = { command = "y" } }', "write each of mcp_servers as a table of its own"],
    ])("is left alone, with every other file, if it holds %j", async (damage, fault) => {
      const { runIn, main, at, service } = await openShop();
      write(at("home/.codex/config.toml"), damage);
      const { status, output } = await runIn(main, "setup", "codex", "--team", "shop", "--yes", "--url", service.url);
      expect([status, output, settingsIn(at("home"))]).toEqual([
        1,
        expect.stringContaining(fault),
        [".codex/config.toml"],
      ]);
    });
  });
});
