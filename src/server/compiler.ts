import { setFlagsFromString } from "node:v8";

/**
 * A turn calls hundreds of small functions once each. By default Node 20 optimises them only after thousands of turns, and
 * spends more on that than it gains. This makes it start sooner and compile less. Later versions have a quick compiler of their own.
 */
export function tuneCompiler(): void {
  if (!process.versions.node.startsWith("20.")) return;
  setFlagsFromString("--interrupt-budget=12000 --max-inlined-bytecode-size-cumulative=400 --no-turbo-loop-peeling");
}
