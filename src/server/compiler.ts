import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";

/**
 * A turn calls hundreds of small functions once each, which Node 20 would optimise only after thousands of turns.
 * This makes it start sooner and compile less. Later versions of V8 have other compilers and flags.
 */
export function tuneCompiler(): void {
  // On one core, the earlier compiling would delay the first turns.
  if (!process.versions.node.startsWith("20.") || availableParallelism() === 1) return;
  setFlagsFromString("--interrupt-budget=12000 --max-inlined-bytecode-size-cumulative=400 --no-turbo-loop-peeling");
}
