import { ConnectionError, HttpError, TimeoutError } from "../client/index.ts";

interface Explanation {
  title: string;
  advice: string;
}

export interface Trouble extends Explanation {
  /** The same request will never succeed. */
  isFinal?: boolean;
}

export interface Denial extends Explanation {
  /** The token opens nothing at all, so it is not worth keeping. */
  isUnknownToken?: boolean;
}

export const UNKNOWN_TOKEN: Denial = {
  title: "That token is not known",
  advice: "Check it against CCW_ADMIN_TOKEN or CCW_TOKENS_FILE. The service reads them when it starts.",
  isUnknownToken: true,
};

/** Explains a failure that only another token can cure. */
export function denialOf(error: unknown, hadToken: boolean, roleAdvice: string): Denial | undefined {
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

export function troubleOf(error: unknown): Trouble {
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
  if (problem)
    return { title: "The service refused the request:", advice: `${problem.detail}.`, isFinal: problem.status === 400 };
  return { title: "Something went wrong:", advice: error instanceof Error ? error.message : String(error) };
}
