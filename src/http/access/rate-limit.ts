import type { FastifyInstance } from "fastify";
import { Refusal } from "../../protocol/problem.ts";

const PUBLIC = "public";

/** Limits each credential. It runs after the gate and the signature check, so nobody can use up another's allowance. */
export async function limitRate(app: FastifyInstance, perSecond: number): Promise<void> {
  await app.register(import("@fastify/rate-limit"), {
    max: perSecond,
    timeWindow: 1000,
    hook: "preHandler",
    keyGenerator: (request) => (request.routeOptions.config.role === "public" ? PUBLIC : request.caller.id),
    allowList: [PUBLIC],
    errorResponseBuilder: () => new Refusal("rate_limited", `at most ${perSecond} requests a second for each token`),
  });
}
