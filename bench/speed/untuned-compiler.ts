// Loaded before the service, this keeps it from changing the compiler's flags.
import { syncBuiltinESMExports } from "node:module";
import v8 from "node:v8";

const { setFlagsFromString } = v8;
v8.setFlagsFromString = (flags) => {
  if (flags.includes("--interrupt-budget")) console.log("the compiler is untuned");
  else setFlagsFromString(flags);
};
syncBuiltinESMExports();
