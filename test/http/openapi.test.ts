import { readFileSync } from "node:fs";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { describeApi } from "../../scripts/openapi.ts";
import { startApp } from "../support/app.ts";
import { event } from "../support/service.ts";

const text = readFileSync("openapi.yaml", "utf8");
const spec = parse(text);
const ajv = addFormats(new Ajv2020({ strict: false }));
const faultsOf = (schema: object, value: unknown) =>
  ajv.validate({ ...schema, components: spec.components }, value) ? [] : ajv.errors;

it("is current (run `npm run openapi` if not), and is served", async () => {
  expect(text).toBe(await describeApi());
  expect(spec.openapi).toMatch(/^3\.1/);
  expect((await (await startApp()).call("GET", "/openapi.yaml")).text).toBe(text);
});

it("has examples that fit their schemas", () => {
  const examples = Object.values(spec.components.schemas).flatMap((schema) =>
    (schema.examples ?? []).map((example) => [schema, example]),
  );
  expect(examples.length).toBeGreaterThan(8);
  for (const [schema, example] of examples) expect(faultsOf(schema, example)).toEqual([]);
});

it("gives no field of a body a default, which would make it required in generated types", () => {
  const fields = Object.values(spec.components.schemas).flatMap(({ properties }) => Object.values(properties));
  expect(fields.filter((field) => "default" in field)).toEqual([]);
  expect(spec.components.schemas.TurnRequest.properties.recap.description).toContain("Default: true");
});

it("asks for a body only where the service does", () => {
  const needsBody = (route: string) => spec.paths[`/channel-context/{agentId}/${route}`].post.requestBody.required;
  expect(["briefing", "search", "turns"].map(needsBody)).toEqual([false, false, true]);
});

it("describes the 403 that every operation gives a foreign page", async () => {
  const s = await startApp();
  for (const [path, methods] of Object.entries(spec.paths)) {
    for (const [method, { responses }] of Object.entries(methods)) {
      const reply = await s.call(method, path.replace(/\{\w+\}/g, "1"), undefined, { origin: "https://page.example" });
      expect(reply.status, path).toBe(403);
      expect(faultsOf(responses[403].content["application/problem+json"].schema, reply.json), path).toEqual([]);
    }
  }
});

it("describes the real reply of every operation", async () => {
  const s = await startApp();
  const example = (name: string) => spec.components.schemas[name].examples[0];
  const channelId = example("QhorusEvent").channelId;
  const everyField = {
    target: "role:buyer",
    topic: "t",
    actorType: "AGENT",
    occurredAt: 1.8e9,
    correlationId: "k",
    messageId: 1,
  };
  const mcpHeaders = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const calls = [
    ["POST", "/associations", example("AssociateRequest")],
    ["POST", "/associations", { agentId: "other", channelIds: ["silent"] }],
    ["POST", "/associations", {}],
    ["POST", "/messages", example("QhorusEvent")],
    ["POST", "/messages", [event(channelId, "x".repeat(70_000), everyField), event(channelId, null, { topic: 7 })]],
    ["POST", "/messages", [{}]],
    ["POST", "/channel-context/{agentId}/briefing", example("BriefingRequest")],
    ["POST", "/channel-context/{agentId}/turns", example("TurnRequest")],
    ["POST", "/channel-context/{agentId}/turns/{turnId}/confirm"],
    ["POST", "/channel-context/{agentId}/inspection", example("InspectionRequest")],
    ["POST", "/associations", { ...example("AssociateRequest"), tags: ["can:post"] }],
    ["POST", "/channel-context/{agentId}/messages", example("PostRequest")],
    ["POST", "/messages", event(channelId, "Order milk.", { messageType: "COMMAND", target: "role:buyer" })],
    ["POST", "/channel-context/{agentId}/wake", example("WakeRequest")],
    ["POST", "/channel-context/{agentId}/wake", { session: "main" }],
    ["POST", "/channel-context/{agentId}/search", example("SearchRequest")],
    ["POST", "/channel-context/{agentId}/mcp", { jsonrpc: "2.0", id: 1, method: "tools/list" }, mcpHeaders],
    ["POST", "/channel-context/{agentId}/mcp", "{broken", mcpHeaders],
    ["POST", "/channel-context/{agentId}/mcp", { id: 1 }, mcpHeaders],
    [
      "POST",
      "/channel-context/{agentId}/mcp",
      { jsonrpc: "2.0", id: 1, method: "ping" },
      { ...mcpHeaders, accept: "text/html" },
    ],
    [
      "POST",
      "/channel-context/{agentId}/mcp",
      { jsonrpc: "2.0", id: 1, method: "ping" },
      { ...mcpHeaders, "content-type": "text/plain" },
    ],
    ...Object.keys(spec.paths).flatMap((path) => (spec.paths[path].get ? [["GET", path]] : [])),
    ["DELETE", "/messages/{windowSeq}/pin"],
    ["DELETE", "/messages/{windowSeq}"],
    ["DELETE", "/associations/{agentId}"],
    ["DELETE", "/channels/{channelId}"],
    ["GET", "/associations/{agentId}"],
    ["GET", "/channel-context/{agentId}"],
    ["POST", "/channel-context/{agentId}/briefing"],
  ];
  const unchecked = new Set(
    Object.values(spec.paths).flatMap((methods) => Object.values(methods).map((op) => op.operationId)),
  );
  let turnId = "";
  for (const [method, path, body, headers] of calls) {
    const reply = await s.call(
      method,
      path
        .replace("{agentId}", "grocery-agent")
        .replace("{channelId}", channelId)
        .replace("{turnId}", turnId)
        .replace("{windowSeq}", "1"),
      body,
      headers,
    );
    turnId = reply.json?.turnId ?? turnId;
    const { operationId, responses } = spec.paths[path][method.toLowerCase()];
    const described = responses[reply.status] ?? responses[`${String(reply.status)[0]}XX`];
    expect(described, `${reply.status} from ${path}`).toBeDefined();
    if (reply.status < 300) unchecked.delete(operationId);
    if (reply.status === 204) expect([described.content, reply.text]).toEqual([undefined, ""]);
    else
      expect(
        faultsOf(described.content[reply.headers["content-type"].split(";")[0]].schema, reply.json ?? reply.text),
        path,
      ).toEqual([]);
  }
  expect([...unchecked]).toEqual([]);
});
