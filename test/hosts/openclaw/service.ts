import type { ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { standIn } from "../../cli/ccw.ts";
import { startApp } from "../../support/app.ts";
import { event } from "../../support/service.ts";
import { AGENT, loadPlugin } from "./fake-gateway.ts";

type Fault = (response: ServerResponse, pass: () => Promise<{ text: string }>) => unknown;

/** The real API, on which the agent reads "work", behind a front that records requests and can spoil them. */
export async function serveAgent(contents: string[], options = {}) {
  const requests: { path: string; body; authorization?: string }[] = [];
  const faults: { path: RegExp; fault: Fault; times: number }[] = [];
  const service = {
    app: await startApp(options),
    requests,
    url: await standIn(async (request, response) => {
      const [path, body] = [request.url ?? "", await text(request)];
      requests.push({ path, body: body && JSON.parse(body), authorization: request.headers.authorization });
      const pass = () => service.app.call(request.method ?? "", path, body || undefined);
      const spoiler = faults.find((each) => each.times > 0 && each.path.test(path));
      if (spoiler) {
        spoiler.times--;
        return spoiler.fault(response, pass);
      }
      const reply = await pass();
      response.writeHead(reply.status).end(reply.text);
    }),
    spoil: (path: RegExp, fault: Fault, times = 1) => void faults.push({ path, fault, times }),
    sent: (path: RegExp) => requests.filter((request) => path.test(request.path)).map(({ body }) => body),
    post: (...texts: string[]) => service.app.send(texts.map((content) => event("work", content))),
    /** At the same address, with an empty store. */
    async restart(...texts: string[]) {
      service.app = await startApp(options);
      await fill(texts);
    },
  };
  async function fill(texts: string[]) {
    await service.app.associate(AGENT, ["work"]);
    if (texts.length > 0) await service.post(...texts);
  }
  await fill(contents);
  return service;
}

export async function start(contents: string[], settings = {}, options = {}) {
  const service = await serveAgent(contents, options);
  return { service, ...loadPlugin({ baseUrl: service.url, ...settings }) };
}

export const TURNS = /\/turns$/;
export const answering = (status: number) => (response: ServerResponse) => response.writeHead(status).end();
export const hanging = () => {};
