import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import type { Host } from "./host.ts";
import { openCode } from "./opencode.ts";

export const HOSTS: readonly Host[] = [claudeCode, codex, gemini, openCode];
export const HOST_NAMES = HOSTS.map(({ name }) => name);

export const hostNamed = (name: string | undefined) => HOSTS.find((host) => host.name === name);
