// The model runs in a thread of its own, which Node can only start from the build.
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import { expect, it, onTestFinished } from "vitest";
import { openModel } from "../../dist/meaning/model.js";
import { until } from "../support/processes.ts";
import { scratch, standInWindow, startHub } from "./support.ts";
import { TINY_FILES, TINY_WIDTH, UPSETTING_WORD, writeModel } from "./tiny-model.ts";

const cosine = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, at) => sum + value * b[at], 0);

async function open(setting: string) {
  const warnings = [];
  const model = await openModel(setting, { info() {}, warn: (details) => warnings.push(details) });
  onTestFinished(() => model.close());
  const reach = (state: string) => until(state, () => model.state().state === state && model.state());
  return { model, warnings, reach };
}

it("asks nobody for anything when it is off", async () => {
  const hub = await startHub();
  const { model } = await open("Off");
  expect([model.id, model.state(), await model.understand("milk"), hub.asked]).toEqual([
    undefined,
    { state: "off" },
    undefined,
    [],
  ]);
});

it("understands prompts and embeds messages with a model from a folder, whatever their text", async () => {
  const { model } = await open(writeModel(join(scratch(), "tiny")));
  expect(model.state()).toEqual({ state: "ready", name: "tiny" });
  const meaningOf = async (text: string) => (await until("a meaning", () => model.understand(text))).prompt;
  expect(cosine(await meaningOf("Milk"), await meaningOf("grocery"))).toBeCloseTo(1);
  expect(cosine(await meaningOf("Milk"), await meaningOf("deploy"))).toBeCloseTo(0.8);
  expect(await model.understand(" \n")).toBeUndefined();
  expect(await model.understand(UPSETTING_WORD)).toBeUndefined();

  const odd = ["", "\ud800", "constructor __proto__", "*".repeat(150)];
  const window = standInWindow(...odd, UPSETTING_WORD);
  model.follow(window);
  await until("the vectors", () => window.vectors.size === 5);
  for (const text of odd) expect(window.vectors.get(text)).toHaveLength(TINY_WIDTH);
  expect(window.vectors.get(UPSETTING_WORD)).toHaveLength(0);
  expect(model.state().state).toBe("ready");
});

it("goes by words when its thread dies, and comes back for what arrived meanwhile", async () => {
  const started = new Promise<Worker>((resolve) => process.once("worker", resolve));
  const { model, warnings, reach } = await open(writeModel(scratch()));
  const window = standInWindow();
  model.follow(window);
  await (await started).terminate();
  expect(await reach("missing")).toMatchObject({ cause: "its thread stopped" });
  expect(await model.understand("milk")).toBeUndefined();
  window.post("grocery");
  await until("the vectors", () => window.vectors.get("grocery")?.length);
  expect(warnings).toHaveLength(1);
});

it.each([
  ["is empty", {}, /it has no tokenizer.json/],
  ["has no weights", { "tokenizer.json": "{}" }, /it has none of .*model.onnx/],
  ["has a broken tokenizer", { ...TINY_FILES, "tokenizer.json": "<html>\n" }, /cannot be loaded: .*JSON/],
  ["has broken weights", { ...TINY_FILES, "onnx/model.onnx": "version 1\n" }, /cannot be loaded: .*protobuf/],
])("refuses a folder that %s, with the cause", async (_, files, cause) => {
  await expect(open(writeModel(scratch(), files))).rejects.toThrow(cause);
});

it("refuses a folder that is not there", async () => {
  await expect(open("./no/model")).rejects.toThrow("there is no such folder");
});

it("opens at once by name, says why a damaged download is not used, and fetches it again", async () => {
  const hub = await startHub({ ...TINY_FILES, "onnx/model.onnx": "damaged" });
  hub.answer = (request, reply) => {
    hub.serveFile(request, reply);
    if (request.url?.endsWith("/model.onnx")) hub.files = TINY_FILES;
  };
  const { model, reach } = await open("acme/tiny");
  expect(model.state()).toEqual({ state: "loading", name: "acme/tiny" });
  expect(await reach("missing")).toEqual({ state: "missing", name: "acme/tiny", cause: "its files cannot be loaded" });
  await reach("ready");
});

it("closes while a download hangs, and warns of nothing", async () => {
  const hub = await startHub();
  hub.answer = () => {};
  const { model, warnings } = await open("acme/tiny");
  await until("the download", () => hub.asked.length);
  await model.close();
  expect(warnings).toEqual([]);
});

it("has an id that follows the model's files and not their place", async () => {
  await startHub({});
  const other = { ...TINY_FILES, "tokenizer.json": `${TINY_FILES["tokenizer.json"]}`.replace("milk", "eggs") };
  const settings = [writeModel(scratch()), writeModel(scratch()), writeModel(scratch(), other), "acme/a", "acme/b"];
  const [first, ...rest] = await Promise.all(settings.map(async (setting) => (await open(setting)).model.id));
  expect(rest[0]).toBe(first);
  expect(new Set(rest).size).toBe(4);
});
