import { ConnectionError, HttpError, InvalidReplyError, TimeoutError } from "../client/index.ts";

export interface Explanation {
  title: string;
  advice: string;
}

/** Stands for a read that has neither ended nor failed yet. */
export const OVERDUE = new TimeoutError("no answer yet");

export const UNKNOWN_TOKEN: Explanation = {
  title: "That token is not known",
  advice: "Check it against CCW_TOKENS_FILE, or against the CCW_ADMIN_TOKEN that the service was started with.",
};

const KEEPS_TRYING = "What you see may be out of date. The page keeps trying.";

/** Explains a failure that only another token can cure. A proxy's refusal has no code, and says nothing of the token. */
export function denialOf(error: unknown, hadToken: boolean, roleAdvice: string): Explanation | undefined {
  switch (error instanceof HttpError && error.code) {
    case "wrong_role":
      return { title: "This token has the wrong role", advice: roleAdvice };
    case "wrong_agent":
      return {
        title: "This token may not read this agent",
        advice:
          "It is confined to other agents. Ids are case-sensitive. Open one of those agents, or use another token.",
      };
    case "unauthorized":
      if (hadToken) return UNKNOWN_TOKEN;
      return {
        title: "This service needs a token",
        advice: "The admin token (CCW_ADMIN_TOKEN) opens everything. A reader token opens an agent's page.",
      };
    default:
      return undefined;
  }
}

export function troubleOf(error: unknown): Explanation {
  if (error instanceof TimeoutError) return { title: "The service is not answering.", advice: KEEPS_TRYING };
  if (error instanceof ConnectionError) return { title: "The service cannot be reached.", advice: KEEPS_TRYING };
  if (error instanceof HttpError) return refusal(error);
  if (error instanceof InvalidReplyError) {
    return {
      title: "Something other than the service answers.",
      advice: "It may be a proxy's sign-in page, or another release. Reload the page.",
    };
  }
  return { title: "Something went wrong:", advice: error instanceof Error ? error.message : String(error) };
}

function refusal({ status, problem }: HttpError): Explanation {
  if (problem?.code === "store_unavailable") {
    return {
      title: "The service cannot reach its store.",
      advice: `Agents get no briefing meanwhile. ${KEEPS_TRYING}`,
    };
  }
  if (problem) return { title: "The service refused the request:", advice: `${problem.detail}.` };
  // A browser hides a redirect behind the status 0.
  if (status === 0) {
    return {
      title: "A proxy redirects the page's requests.",
      advice: "Its sign-in may have run out. Reload the page.",
    };
  }
  if (status >= 502)
    return { title: "The service cannot be reached.", advice: `A proxy answers ${status}. ${KEEPS_TRYING}` };
  return {
    title: `A proxy answers ${status} in the service's place.`,
    advice: "Check its rules, or reload to sign in to it.",
  };
}

/** Asking again in the same way would only fill the service's log. */
export function isFinal(error: unknown): boolean {
  return error instanceof HttpError && error.problem !== undefined && [400, 401, 403].includes(error.status);
}
