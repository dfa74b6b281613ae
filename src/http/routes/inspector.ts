import { readFile } from "node:fs/promises";
import helmet from "@fastify/helmet";
import { Type } from "@sinclair/typebox";
import { type App, answer } from "./describe.ts";

/** The same folder from src/ and from dist/. */
const BUILT = new URL("../../../dist/inspector/", import.meta.url);

const FILES = [
  ["/", "text/html", "inspector", "The inspector"],
  ["/inspector.js", "text/javascript", "inspectorScript", "Its script"],
  ["/inspector.css", "text/css", "inspectorStyles", "Its styles"],
  ["/icon.svg", "image/svg+xml", "inspectorIcon", "Its icon"],
] as const;

const [NONE, SELF] = ["'none'", "'self'"];
const POLICY = {
  defaultSrc: NONE,
  scriptSrc: SELF,
  styleSrc: SELF,
  imgSrc: SELF,
  connectSrc: SELF,
  baseUri: NONE,
  formAction: NONE,
  frameAncestors: NONE,
  requireTrustedTypesFor: "'script'",
};

/** The page holds no data, so it is public. It gets everything through the API, with the operator's token. */
export function inspectorRoutes(app: App): void {
  app.register(async (page) => {
    await page.register(helmet, {
      contentSecurityPolicy: { useDefaults: false, directives: POLICY },
      // Whether a whole domain is for HTTPS only is its proxy's to say.
      strictTransportSecurity: false,
    });
    for (const [path, type, operationId, summary] of FILES) {
      const schema = { operationId, summary, response: { 200: answer("A static file", { [type]: Type.String() }) } };
      page.get(path, { config: { role: "public" }, schema }, async (_request, reply) => {
        const content = await readFile(new URL(path.slice(1) || "index.html", BUILT));
        return reply.header("cache-control", "no-cache").type(`${type}; charset=utf-8`).send(content);
      });
    }
  });
}
