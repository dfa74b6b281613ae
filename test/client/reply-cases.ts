import { readFileSync } from "node:fs";

export interface CaseReply {
  status?: number;
  headers?: Record<string, string>;
  text?: string;
  json?: unknown;
  like?: "ours" | "java";
  with?: { messages?: object[] } & Record<string, unknown>;
}

interface Cases {
  templates: Record<"ours" | "java", { messages: object[] }>;
  replies: {
    name: string;
    call: string;
    reply: CaseReply;
    gives?: object;
    unreadable?: string;
    refused?: { status: number; code: string | null };
  }[];
  follows: { name: string; reads: { cursor: string; reply: CaseReply }[]; events: string[] }[];
}

export const CASES: Cases = JSON.parse(
  readFileSync(new URL("../../clients/reply-cases.json", import.meta.url), "utf8"),
);

export function bodyOf(reply: CaseReply): string {
  if (!reply.like) return reply.text ?? JSON.stringify(reply.json);
  const template = CASES.templates[reply.like];
  const messages = (reply.with?.messages ?? [{}]).map((fields) => ({ ...template.messages[0], ...fields }));
  return JSON.stringify({ ...template, ...reply.with, messages });
}
