import { fileURLToPath } from "node:url";

/** This installation's `ccw`, for Node to run. */
export const CCW = fileURLToPath(new URL("../cli/main.js", import.meta.url));
