import type { TypeBoxTypeProvider } from "@fastify/type-provider-typebox";
import Fastify, {
  type FastifyBaseLogger,
  type FastifyInstance,
  LogController,
  type onRequestHookHandler,
  type onResponseHookHandler,
} from "fastify";
import { LIMITS, type Limits } from "../protocol/limits.ts";
import type { Understand } from "../protocol/meaning.ts";
import { Refusal } from "../protocol/problem.ts";
import type { ModelState } from "../protocol/types.ts";
import type { Windows } from "../window/windows.ts";
import type { Caller } from "./access/callers.ts";
import { Gate } from "./access/gate.ts";
import type { AccessPolicy } from "./access/policy.ts";
import { limitRate } from "./access/rate-limit.ts";
import { receiveRawBodies } from "./body/receive.ts";
import type { Metrics } from "./metrics.ts";
import { connectionsTaken } from "./new-connections.ts";
import { createClientErrorHandler, createErrorHandler } from "./problems.ts";
import { ReadQueue } from "./read-queue.ts";
import { associationRoutes } from "./routes/associations.ts";
import { channelRoutes } from "./routes/channels.ts";
import { inspectionRoutes } from "./routes/inspection.ts";
import { inspectorRoutes } from "./routes/inspector.ts";
import { messageRoutes } from "./routes/messages.ts";
import { operationRoutes } from "./routes/operations.ts";
import { ownerRoutes } from "./routes/owner.ts";
import { speakingRoutes } from "./routes/speaking.ts";
import { turnRoutes } from "./routes/turns.ts";
import { wakingRoutes } from "./routes/waking.ts";
import { windowRoutes } from "./routes/windows.ts";
import { boundUnsentReplies } from "./unsent-replies.ts";
import { compileValidator } from "./validation.ts";
import { WaitingRoom } from "./waiting/waiting-room.ts";

declare module "fastify" {
  interface FastifyInstance {
    understand: Understand;
  }
}

export interface AppOptions {
  store: Windows;
  access: AccessPolicy;
  metrics: Metrics;
  logger: FastifyBaseLogger;
  model?: { understand: Understand; state(): ModelState };
  limits?: Partial<Limits>;
  /** For plugins that must see each route as it is added, such as the one that writes the API description. */
  beforeRoutes?: (app: FastifyInstance) => Promise<unknown>;
}

/** Builds the HTTP API over any store. It does not listen. */
export async function buildApp({
  store,
  access,
  metrics,
  logger,
  model = { understand: async () => undefined, state: () => ({ state: "off" }) },
  limits,
  beforeRoutes,
}: AppOptions): Promise<FastifyInstance> {
  const { waitingReaders, transferBytes, queueMs } = { ...LIMITS, ...limits };
  const app = createFastify(logger, metrics).withTypeProvider<TypeBoxTypeProvider>();
  const gate = new Gate(access, store);
  const taken = connectionsTaken(app.server);
  const queue = new ReadQueue(queueMs, taken);
  const waiting = new WaitingRoom(waitingReaders, taken);
  const boundReply = boundUnsentReplies(transferBytes);

  app.setValidatorCompiler(compileValidator);
  // Response schemas are for the description; a test checks real replies against it.
  app.setSerializerCompiler(() => (body) => JSON.stringify(body));
  receiveRawBodies(app, transferBytes);

  app.decorate("gate", gate);
  app.decorate("understand", (text) => model.understand(text));
  app.decorateRequest("caller", null as unknown as Caller);
  app.addHook("onRequest", (request, _reply, done) => {
    if (request.is404) throw new Refusal("not_found", `no such route for ${request.method}; see /openapi.yaml`);
    done();
  });
  // Each route gets hooks of its own, because looking up a request's route costs more than the hooks' work.
  app.addHook("onRoute", (route) => {
    const admit: onRequestHookHandler = (request, _reply, done) => {
      gate.admit(request, route.config?.role);
      done();
    };
    route.onRequest = [admit, route.onRequest ?? []].flat();
    // Any other route changes something, and its small reply must not become a refusal.
    if (route.method === "GET" || route.config?.role === "reader")
      route.onSend = [boundReply, route.onSend ?? []].flat();
    route.onResponse = [observer(`${route.method} ${route.url}`, metrics, logger), route.onResponse ?? []].flat();
  });
  app.addHook("preClose", async () => waiting.close());
  if (access.rateLimit !== undefined) await limitRate(app, access.rateLimit);
  await beforeRoutes?.(app);

  messageRoutes(app, metrics);
  windowRoutes(app, queue, waiting, metrics);
  wakingRoutes(app, waiting, metrics);
  turnRoutes(app, queue, metrics);
  speakingRoutes(app, queue, metrics);
  associationRoutes(app);
  channelRoutes(app);
  inspectionRoutes(app, queue);
  ownerRoutes(app, waiting);
  operationRoutes(app, { store, model, waitingRoom: waiting, metrics });
  inspectorRoutes(app);
  return app;
}

function observer(route: string, metrics: Metrics, logger: FastifyBaseLogger): onResponseHookHandler {
  return (request, reply, done) => {
    const ms = reply.elapsedTime;
    const asked = [request.query, request.body] as ({ waitMs?: number } | undefined)[];
    if (!asked.some((part) => part?.waitMs)) metrics.observe(route, ms);
    logger.debug({ route, status: reply.statusCode, ms: Math.round(ms) }, "answered");
    done();
  };
}

function createFastify(logger: FastifyBaseLogger, metrics: Metrics): FastifyInstance {
  const handleError = createErrorHandler(metrics);
  const app = Fastify({
    loggerInstance: logger,
    // Fastify's own lines hold URLs, and a child logger for each request costs more than it tells.
    logController: new LogController({ disableRequestLogging: true }),
    childLoggerFactory: () => logger,
    requestTimeout: LIMITS.requestMs,
    keepAliveTimeout: LIMITS.keepAliveMs,
    http: { maxHeaderSize: LIMITS.headerBytes, headersTimeout: LIMITS.headersMs, connectionsCheckingInterval: 1000 },
    // An overlong id should reach its route, which refuses it by name.
    routerOptions: { maxParamLength: LIMITS.headerBytes },
    // A post that arrives on an open connection during shutdown is still stored.
    return503OnClosing: false,
    frameworkErrors: handleError,
    clientErrorHandler: createClientErrorHandler(metrics, logger),
  });
  app.server.maxConnections = LIMITS.connections;
  app.setErrorHandler(handleError);
  return app;
}
