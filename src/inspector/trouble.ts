import { ConnectionError, HttpError, TimeoutError } from "../client/index.ts";

export interface Explanation {
  title: string;
  advice: string;
}

export const UNKNOWN_TOKEN: Explanation = {
  title: "That token is not known",
  advice: "Check it against CCW_ADMIN_TOKEN or CCW_TOKENS_FILE. The service reads them when it starts.",
};

/** Explains a failure that only another token can cure. */
export function denialOf(error: unknown, hadToken: boolean, roleAdvice: string): Explanation | undefined {
  if (!(error instanceof HttpError)) return undefined;
  if (error.code === "wrong_role") return { title: "This token has the wrong role", advice: roleAdvice };
  if (error.code === "wrong_agent") {
    return {
      title: "This token may not read this agent",
      advice: "It is confined to other agents. Ids are case-sensitive. Open one of those agents, or use another token.",
    };
  }
  if (error.status !== 401) return undefined;
  if (hadToken) return UNKNOWN_TOKEN;
  return {
    title: "This service needs a token",
    advice: "The admin token (CCW_ADMIN_TOKEN) opens everything. A reader token opens an agent's page.",
  };
}

export function troubleOf(error: unknown): Explanation {
  const advice = "What you see may be out of date. The page keeps trying.";
  const problem = error instanceof HttpError ? error.problem : undefined;
  // A gateway's error has no problem body.
  const isGateway = error instanceof HttpError && !problem && error.status >= 502;
  if (error instanceof ConnectionError || error instanceof TimeoutError || isGateway) {
    return { title: "The service cannot be reached.", advice };
  }
  if (problem?.code === "store_unavailable") {
    return { title: "The service cannot reach its store.", advice: `Agents get no briefing meanwhile. ${advice}` };
  }
  if (problem) return { title: "The service refused the request:", advice: `${problem.detail}.` };
  return { title: "Something went wrong:", advice: error instanceof Error ? error.message : String(error) };
}

/** Asking again in the same way would only fill the service's log. */
export function isFinal(error: unknown): boolean {
  return error instanceof HttpError && [400, 401, 403].includes(error.status);
}
