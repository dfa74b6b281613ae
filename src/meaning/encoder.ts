import { readFile } from "node:fs/promises";
import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import type { ModelFiles } from "./files.ts";
import { meanOf, unit } from "./vectors.ts";

/** Sentence models are trained on no more, and a prompt may have to wait for one text of this length. */
const MOST_TOKENS = 128;
/** Keeps the tokenizer's work small, whatever the text. */
const MOST_CHARS = 8 * MOST_TOKENS;

/** Gives a vector of length 1 for the start of a text. One call at a time. */
export type Embed = (text: string) => Promise<Float32Array>;

/** Runs the model on the calling thread, which it blocks for tens of milliseconds a text. */
export async function loadEncoder(files: ModelFiles): Promise<Embed> {
  env.wasm.numThreads = 1;
  // Its errors are thrown too, and would be printed past the service's log.
  env.logLevel = "fatal";
  const tokenizer = new Tokenizer(JSON.parse(await readFile(files.tokenizer, "utf8")), {});
  const session = await InferenceSession.create(await readFile(files.weights), { logSeverityLevel: 4 });

  // Texts are never batched: a quantized model's result for one would depend on the others.
  return async (text) => {
    const { ids } = tokenizer.encode(text.slice(0, MOST_CHARS).toWellFormed());
    // The last token marks the end, so it stays.
    ids.splice(MOST_TOKENS - 1, ids.length - MOST_TOKENS);
    const row = (values: number[]) => new Tensor("int64", BigInt64Array.from(values, BigInt), [1, values.length]);
    const inputs = {
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(ids.map(() => 0)),
    };
    const taken = Object.entries(inputs).filter(([name]) => session.inputNames.includes(name));
    const [output] = Object.values(await session.run(Object.fromEntries(taken), { logSeverityLevel: 4 }));
    const vector = unit(meanOf(tokenVectors(output)));
    if (!vector.every(Number.isFinite)) throw new Error("the model's output holds no numbers");
    return vector;
  };
}

function tokenVectors(output: Tensor | undefined): Float32Array[] {
  const [numbers, width] = [output?.data, output?.dims.at(-1)];
  if (!(numbers instanceof Float32Array) || !width) throw new Error("the model's first output is no list of vectors");
  return Array.from({ length: numbers.length / width }, (_, at) => numbers.subarray(at * width, (at + 1) * width));
}
