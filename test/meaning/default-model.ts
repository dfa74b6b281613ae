import { dirname } from "node:path";
import { fetchModel } from "../../src/meaning/download.ts";
import { describeNeeding } from "../support/programs.ts";

const found = await fetchModel().then(
  ({ tokenizer }) => ({ folder: dirname(tokenizer), cause: "" }),
  (fault: Error) => ({ folder: undefined, cause: fault.message }),
);

/** A suite that needs the default model. It is given the model's folder in the user's cache, for `CCW_MODEL`. */
export function describeWithModel(name: string, suite: (folder: string) => void): void {
  describeNeeding(found.folder, `the model from Hugging Face (${found.cause})`, name, suite);
}
