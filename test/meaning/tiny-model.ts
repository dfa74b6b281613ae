// A model of a few kilobytes in real ONNX form: each word stands for one row of a table, and synonyms share theirs.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SYNONYMS = [["[UNK]"], ["[CLS]", "[SEP]"], ["milk", "grocery"], ["deploy", "release"], ["never", "always"]];
/** The tokenizer knows this word, and the table has no row for it. */
export const UPSETTING_WORD = "gremlin";
export const TINY_WIDTH = SYNONYMS.length;

const varint = (value: number): number[] => (value < 128 ? [value] : [(value % 128) + 128, ...varint(value >> 7)]);

/** A protocol buffer. The fields' numbers are those of onnx.proto. */
function proto(...fields: [field: number, value: number | string | Buffer][]): Buffer {
  return Buffer.concat(
    fields.flatMap(([field, value]) =>
      typeof value === "number"
        ? [Buffer.from([...varint(8 * field), ...varint(value)])]
        : [Buffer.from([...varint(8 * field + 2), ...varint(Buffer.byteLength(value))]), Buffer.from(value)],
    ),
  );
}

function weights(): Buffer {
  const [FLOAT, INT64] = [1, 7];
  const rows = SYNONYMS.flatMap((words, row) => words.flatMap(() => SYNONYMS.map((_, at) => Number(at === row))));
  const numbers = Buffer.from(Float32Array.from(rows).buffer);
  const table = proto([1, SYNONYMS.flat().length], [1, TINY_WIDTH], [2, FLOAT], [8, "table"], [9, numbers]);
  const port = (name: string, type: number) => proto([1, name], [2, proto([1, proto([1, type])])]);
  const lookUp = proto([1, "table"], [1, "input_ids"], [2, "tokens"], [4, "Gather"]);
  const graph = proto(
    [1, lookUp],
    [2, "tiny"],
    [5, table],
    [11, port("input_ids", INT64)],
    [12, port("tokens", FLOAT)],
  );
  return proto([1, 8], [7, graph], [8, proto([2, 13])]);
}

function tokenizer(): Buffer {
  const vocab = Object.fromEntries([...SYNONYMS.flat(), UPSETTING_WORD].map((word, id) => [word, id]));
  return Buffer.from(
    JSON.stringify({
      added_tokens: [],
      normalizer: { type: "Lowercase" },
      pre_tokenizer: { type: "BertPreTokenizer" },
      post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
      decoder: null,
      model: { type: "WordPiece", unk_token: "[UNK]", continuing_subword_prefix: "##", vocab },
    }),
  );
}

export const TINY_FILES = { "tokenizer.json": tokenizer(), "onnx/model.onnx": weights() };

export function writeModel(folder: string, files: Record<string, Buffer | string> = TINY_FILES): string {
  for (const [file, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), bytes);
  }
  return folder;
}
