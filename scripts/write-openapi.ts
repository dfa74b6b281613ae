import { writeFileSync } from "node:fs";
import { describeApi } from "./openapi.ts";

writeFileSync("openapi.yaml", await describeApi());
