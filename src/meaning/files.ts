import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";

export const TOKENIZER_FILE = "tokenizer.json";
/** Where Transformers.js and Optimum put a model, the smallest first. */
export const WEIGHTS_FILES = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"];

/** The paths of all that a model needs. */
export interface ModelFiles {
  readonly tokenizer: string;
  readonly weights: string;
}

/** Throws if one is missing. */
export function filesIn(folder: string): ModelFiles {
  if (!existsSync(folder)) throw new Error("there is no such folder");
  const [tokenizer, weights] = [[TOKENIZER_FILE], WEIGHTS_FILES].map((names) =>
    names.map((name) => join(folder, name)).find(existsSync),
  );
  if (!tokenizer) throw new Error(`it has no ${TOKENIZER_FILE}`);
  if (!weights) throw new Error(`it has none of ${WEIGHTS_FILES.join(", ")}`);
  return { tokenizer, weights };
}

/** Off the main thread. */
export async function sha256(bytes: Uint8Array): Promise<string> {
  return Buffer.from(await crypto.subtle.digest("SHA-256", bytes)).toString("hex");
}

export async function sha256OfFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}
