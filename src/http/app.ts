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
import type { WindowStore } from "../window/store.ts";
import { WaitingRoom } from "../window/waiting-room.ts";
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
import { speakingRoutes } from "./routes/speaking.ts";
import { turnRoutes } from "./routes/turns.ts";
import { windowRoutes } from "./routes/windows.ts";
import { boundUnsentReplies } from "./unsent-replies.ts";
import { compileValidator } from "./validation.ts";

declare module "fastify" {
  interface FastifyInstance {
    understand: Understand;
  }
}

export interface AppOptions {
  store: WindowStore;
  access: AccessPolicy;
  metrics: Metrics;
  logger: FastifyBaseLogger;
  understand?: Understand;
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
  understand = async () => undefined,
  limits,
  beforeRoutes,
}: AppOptions): Promise<FastifyInstance> {
  const { waitingReaders, transferBytes, queueMs } = { ...LIMITS, ...limits };
  const app = createFastify(logger, metrics).withTypeProvider<TypeBoxTypeProvider>();
  const gate = new Gate(access, store);
  const waitingRoom = new WaitingRoom(waitingReaders);
  const taken = connectionsTaken(app.server);
  const queue = new ReadQueue(queueMs, taken);
  // One post can wake thousands of readers, which must neither hold up turns nor be refused.
  const waitersQueue = new ReadQueue(Infinity, taken);
  const boundReply = boundUnsentReplies(transferBytes);

  app.setValidatorCompiler(compileValidator);
  // Response schemas are for the description; a test checks real replies against it.
  app.setSerializerCompiler(() => (body) => JSON.stringify(body));
  receiveRawBodies(app, transferBytes);

  app.decorate("gate", gate);
  app.decorate("understand", understand);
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
  app.addHook("preClose", async () => waitingRoom.close());
  if (access.rateLimit !== undefined) await limitRate(app, access.rateLimit);
  await beforeRoutes?.(app);

  messageRoutes(app, metrics);
  windowRoutes(app, queue, waitersQueue, waitingRoom, metrics);
  turnRoutes(app, queue, metrics);
  speakingRoutes(app, queue, metrics);
  associationRoutes(app);
  channelRoutes(app);
  inspectionRoutes(app, queue);
  operationRoutes(app, waitingRoom, metrics);
  inspectorRoutes(app);
  return app;
}

function observer(route: string, metrics: Metrics, logger: FastifyBaseLogger): onResponseHookHandler {
  return (request, reply, done) => {
    const ms = reply.elapsedTime;
    if (!(request.query as { waitMs?: number }).waitMs) metrics.observe(route, ms);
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
