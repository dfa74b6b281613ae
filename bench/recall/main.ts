import { basename } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { fetchModel } from "../../src/meaning/download.ts";
import { type Embed, loadEncoder } from "../../src/meaning/encoder.ts";
import { filesIn } from "../../src/meaning/files.ts";
import { printTable } from "../table.ts";
import { generatedTrials } from "./generated/samples.ts";
import { measure, type Shares, type Trial } from "./measure.ts";
import { readSample } from "./sample.ts";

const program = new Command("bench:recall")
  .description("The share of what a turn needs that reaches its briefing. docs/recall.md has the files' format.")
  .argument("[files...]", "without any, generated traffic is measured")
  .option("--new <count>", "at least so many of each window's messages are new", countOf, 0)
  .option("--model <folder>", 'another model than the default, or "off"')
  .parse();
const options = program.opts<{ new: number; model?: string }>();

function countOf(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

function cell(results: Shares[], way: keyof Shares): string {
  const shares = results.flatMap((each) => each[way] ?? []);
  return shares.length === 0 ? "" : (shares.reduce((sum, share) => sum + share) / shares.length).toFixed(2);
}

async function trialIn(path: string): Promise<[string, Trial]> {
  return [basename(path), await readSample(path).catch((fault: Error) => program.error(`${path}: ${fault.message}`))];
}

/** Windows overlap, and the model is slow. */
function remembering(embed: Embed): Embed {
  const known = new Map<string, Float32Array>();
  return async (text) => {
    const vector = known.get(text) ?? (await embed(text));
    known.set(text, vector);
    return vector;
  };
}

const trials = program.args.length > 0 ? await Promise.all(program.args.map(trialIn)) : generatedTrials();
const { model } = options;
const embed = model === "off" ? undefined : remembering(await loadEncoder(model ? filesIn(model) : await fetchModel()));
const rows = [];
for (const [name, trial] of trials) {
  const results = await measure(trial, options.new, embed);
  rows.push([name, results.length, cell(results, "meaning"), cell(results, "words"), cell(results, "newestFirst")]);
}
printTable("Recall", ["Sample", "Cases", "With the model", "By words", "Newest-first"], rows);
