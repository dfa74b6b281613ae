import type { FastifyInstance } from "fastify";
import { Refusal } from "../../protocol/problem.ts";

/** Limits each credential. It runs after the gate and the signature check, so nobody can use up another's allowance. */
export async function limitRate(app: FastifyInstance, perSecond: number): Promise<void> {
  await app.register(import("@fastify/rate-limit"), {
    max: perSecond,
    timeWindow: 1000,
    hook: "preHandler",
    allowList: (request) => request.routeOptions.config.role === "public",
    keyGenerator: (request) => request.caller.id,
    errorResponseBuilder: () => new Refusal("rate_limited", `at most ${perSecond} requests a second for each token`),
  });
}
