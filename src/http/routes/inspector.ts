import { readFile } from "node:fs/promises";
import { Type } from "@sinclair/typebox";
import { type App, answer } from "./describe.ts";

/** The same folder from src/ and from dist/. */
const BUILT = new URL("../../../dist/inspector/", import.meta.url);

const FILES = [
  { path: "/", file: "index.html", type: "text/html", operationId: "inspector", summary: "The inspector" },
  {
    path: "/inspector.js",
    file: "inspector.js",
    type: "text/javascript",
    operationId: "inspectorScript",
    summary: "Its script",
  },
  {
    path: "/inspector.css",
    file: "inspector.css",
    type: "text/css",
    operationId: "inspectorStyles",
    summary: "Its styles",
  },
  { path: "/icon.svg", file: "icon.svg", type: "image/svg+xml", operationId: "inspectorIcon", summary: "Its icon" },
];

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; "),
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-cache",
};

/** The page holds no data, so it is public. It gets everything through the API, with the operator's token. */
export function inspectorRoutes(app: App): void {
  for (const { path, file, type, operationId, summary } of FILES) {
    let content: Buffer | undefined;
    const response = { 200: answer("A static file", { [type]: Type.String() }) };
    app.get(
      path,
      { config: { role: "public" }, schema: { operationId, summary, response } },
      async (_request, reply) => {
        content ??= await readFile(new URL(file, BUILT));
        return reply.headers(HEADERS).type(`${type}; charset=utf-8`).send(content);
      },
    );
  }
}
