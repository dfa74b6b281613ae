// How each real host is run offline: no update checks, no telemetry, and a stand-in for its model.

const API_KEY = "stand-in";
const json = JSON.stringify;

/** `home` gives the files of a user who has signed in and trusts `folders`. The other functions make tool calls. */
export const HOSTS = {
  "claude-code": {
    interactive: ["claude", "--allowedTools", "mcp__channel-context,Write"],
    ready: /for shortcuts|shift\+tab/,
    once: (prompt, isResumed) => [
      ...HOSTS["claude-code"].interactive,
      ...(isResumed ? ["--continue"] : []),
      "-p",
      prompt,
    ],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: API_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
      DISABLE_AUTOUPDATER: "1",
    }),
    home: (_url, folders) => ({
      ".claude.json": json({
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [API_KEY] },
        projects: Object.fromEntries(folders.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
      }),
    }),
    read: (file_path) => ({ tool: "Read", args: { file_path } }),
    write: (file_path) => ({ tool: "Write", args: { file_path, content: "Eggs" } }),
    ours: (name, args) => ({ tool: `mcp__channel-context__${name}`, args }),
    delegate: { tool: "Agent", args: { description: "Look", prompt: "Look around", run_in_background: false } },
    report: "Looked.",
  },
  codex: {
    // The flag stands for the user's one consent to the hooks.
    interactive: ["codex", "--dangerously-bypass-hook-trust"],
    ready: /Ask Codex/,
    once: (prompt, isResumed) => [
      ...["codex", "exec", "--dangerously-bypass-hook-trust"],
      ...(isResumed ? ["resume", "--last"] : []),
      prompt,
    ],
    env: () => ({ STAND_IN_KEY: API_KEY }),
    home: (url, folders) => ({
      ".codex/config.toml": `model = "gpt-5.5"
model_provider = "stand-in"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
mcp_optional_startup_grace_ms = 60000
analytics.enabled = false
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
feedback.enabled = false
features = { apps = false, plugins = false, remote_plugin = false, daemon_updates = false, in_app_updates = false }
${folders.map((folder) => `projects.${json(folder)}.trust_level = "trusted"`).join("\n")}

[model_providers.stand-in]
name = "stand-in"
base_url = "${url}/v1"
env_key = "STAND_IN_KEY"
request_max_retries = 0
`,
    }),
    read: (path) => ({ tool: "exec_command", args: { cmd: `cat ${path}`, login: false } }),
    write: (path) => ({ tool: "apply_patch", args: `*** Begin Patch\n*** Add File: ${path}\n+Eggs\n*** End Patch\n` }),
    ours: (tool, args) => ({ namespace: "mcp__channel_context", tool, args }),
  },
  gemini: {
    interactive: ["gemini", "--model", "gemini-2.5-flash", "--approval-mode", "yolo"],
    ready: /Type your message/,
    once: (prompt, isResumed) => [
      ...HOSTS.gemini.interactive,
      ...(isResumed ? ["--resume", "latest"] : []),
      "-p",
      prompt,
    ],
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: API_KEY }),
    home: () => ({
      ".gemini/settings.json": json({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
      }),
    }),
    read: (file_path) => ({ tool: "read_file", args: { file_path } }),
    write: (file_path) => ({ tool: "write_file", args: { file_path, content: "Eggs" } }),
    ours: (name, args) => ({ tool: `mcp_channel-context_${name}`, args }),
    delegate: { tool: "invoke_agent", args: { agent_name: "generalist", prompt: "Look around" } },
    report: { tool: "complete_task", args: { result: { response: "Looked." } } },
  },
  opencode: {
    interactive: ["opencode"],
    ready: /Ask anything/,
    once: (prompt, isResumed) => ["opencode", "run", ...(isResumed ? ["--continue"] : []), prompt],
    env: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_SHARE: "1",
      npm_config_offline: "true",
    }),
    home: (url) => ({
      ".config/opencode/opencode.json": json({
        model: "stand-in/m",
        enabled_providers: ["stand-in"],
        provider: {
          "stand-in": {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: API_KEY },
            models: { m: { tool_call: true } },
          },
        },
      }),
    }),
    read: (filePath) => ({ tool: "read", args: { filePath } }),
    write: (filePath) => ({ tool: "write", args: { filePath, content: "Eggs" } }),
    ours: (name, args) => ({ tool: `channel-context_${name}`, args }),
    delegate: { tool: "task", args: { description: "Look", prompt: "Look around", subagent_type: "general" } },
    report: "Looked.",
  },
};
