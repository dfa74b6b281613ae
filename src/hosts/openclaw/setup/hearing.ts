// Who hears the agents' channels, for set-up and doctor. OpenClaw's own settings are reported and never changed.
import { type Finding, ok, warning } from "../../../terminal/finding.ts";
import { shellWord } from "../../../terminal/output.ts";
import type { ChatConfig } from "../plugin/host.ts";
import { admittedTo, isTrusted, namedAsTrusted, trustedIn } from "../plugin/trust.ts";

const SET = "openclaw config set";

/** The owners and `trusted`, or else each person who is alone on an account's allow list. */
export function allTrusted(config: ChatConfig, trusted: string[]): string[] {
  const named = namedAsTrusted(config, trusted);
  return [
    ...new Set(named.length > 0 ? named : accountsOf(config).flatMap(([app, id]) => trustedIn(config, [], app, id))),
  ];
}

export function checkTrust(config: ChatConfig, trusted: string[]): Finding {
  const ids = allTrusted(config, trusted);
  if (ids.length > 0) return ok("trusted", `${ids.join(", ")} may hear all of an agent's channels`);
  if (accountsOf(config).length === 0) return ok("trusted", "nobody needs to be, as the gateway has no chat app");
  const detail = "nobody is trusted, so agents get no briefing when they answer in a chat app";
  return warning("trusted", detail, "ccw openclaw setup --trust APP:ID");
}

/** What an agent said or looked up stays in its session's history, where no plugin can keep it from the next writer. */
export function sharedHistories(config: ChatConfig, trusted: string[]): Finding[] {
  const { session = {}, bindings = [] } = config;
  const shares = (setting: string, whom: string, fix: string) =>
    warning(
      "sessions",
      `${setting} lets ${whom} into the main session, whose history can hold what an agent said of its channels`,
      `${SET} ${fix}`,
    );
  if (session.scope === "global") return [shares('session.scope "global"', "every chat", "session.scope per-sender")];

  const guests = accountsOf(config).flatMap(([app, accountId]) =>
    admittedTo(config, app, accountId).filter((id) => !isTrusted(config, trusted, id, accountId)),
  );
  const groupScopes = [session, ...bindings.map((binding) => binding.session)].flatMap((each, index) =>
    each?.groupScope === "main" ? `${index === 0 ? "" : `bindings[${index - 1}].`}session.groupScope` : [],
  );
  const isShared = guests.length > 0 && (session.dmScope ?? "main") === "main";
  return [
    ...(isShared
      ? [shares('session.dmScope "main"', [...new Set(guests)].join(", "), "session.dmScope per-channel-peer")]
      : []),
    ...groupScopes.map((setting) => shares(`${setting} "main"`, "groups", `${shellWord(setting)} per-group`)),
  ];
}

function accountsOf({ channels = {} }: ChatConfig): [app: string, accountId: string][] {
  const apps = Object.keys(channels).filter((key) => key !== "defaults" && key !== "modelByChannel");
  return apps.flatMap((app) =>
    Object.keys(channels[app]?.accounts ?? { default: {} }).map((accountId): [string, string] => [app, accountId]),
  );
}
