import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFile } from "../../cli/ccw.ts";
import { serve } from "../../client/service.ts";
import { BUILT_PLUGIN } from "../../support/openclaw.ts";

/** Each role's token is its name and "-token". */
export function serveWithTokens() {
  const tokens = [
    ...["reader", "agent", "provisioner"].map((role) => ({ token: `${role}-token`, role })),
    { token: "grocer-token", role: "agent", agents: ["grocer"] },
  ];
  return serve({ CCW_ADMIN_TOKEN: "admin-token", CCW_TOKENS_FILE: scratchFile("tokens.json", JSON.stringify(tokens)) });
}

/** OpenClaw's configuration with two agents and a working plugin. */
export function working(config, entry = {}) {
  const plugin = { enabled: true, hooks: { allowConversationAccess: true }, config, ...entry };
  return { plugins: { entries: { "channel-context": plugin } }, agents: { entries: { grocer: {}, planner: {} } } };
}

/** An `openclaw` with fixed answers that logs what it is told to change. The real one takes seconds for each call. */
export function fakeOpenClaw(
  config,
  { rootDir = BUILT_PLUGIN, refusesPatch = false, tools = ["channel_read", "channel_post"] } = {},
) {
  const entry = config.plugins?.entries?.["channel-context"];
  const isRegistered = entry?.hooks?.allowConversationAccess && entry.hooks.allowPromptInjection !== false;
  const inspection = {
    plugin: { rootDir, status: "loaded" },
    typedHooks: isRegistered ? [{ name: "before_prompt_build" }] : [],
    tools: tools.map((name) => ({ names: [name] })),
  };
  const program = `#!/bin/sh
    cd "\${0%/*}"
    case "$2" in get | inspect)
      [ -e "$3" ] && exec /bin/cat "$3"
      [ "$2" = get ] && echo "Config path is valid but unset" >&2 || echo "Plugin not found" >&2
      exit 1
    esac
    input=$(/bin/cat)
    printf '%s\\t%s\\n' "$*" "$input" >> log
    if ${refusesPatch}; then printf '\\033[31mInvalid:\\033[0m\\n%s' "$input" >&2; exit 1; fi`;
  const folder = dirname(scratchFile("openclaw", program));
  const answers = { ...config, ...(entry && { "channel-context": inspection }) };
  for (const [name, answer] of Object.entries(answers))
    writeFileSync(join(folder, name), `[config] A notice\n${JSON.stringify(answer, null, 2)}`);
  writeFileSync(join(folder, "log"), "");
  const writes = () =>
    [...readFileSync(join(folder, "log"), "utf8").matchAll(/^([ -~]*)\t(.*)$/gm)].map(([, args, input]) => ({
      args,
      input,
    }));
  return {
    env: { PATH: folder },
    writes,
    /** The plugin's settings in each patch. */
    patches: () => writes().map(({ input }) => JSON.parse(input).plugins.entries["channel-context"].config),
  };
}
