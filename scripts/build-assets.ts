// Builds the parts of dist/ that the compiler does not.
import { chmodSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { manifest, packageManifest } from "../src/hosts/openclaw/plugin/manifest.ts";

const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };
const writeJson = (path: string, value: object) => writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);

await build({
  entryPoints: ["src/hosts/openclaw/plugin/index.ts"],
  outfile: "dist/openclaw-plugin/index.js",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node20",
});
writeJson("dist/openclaw-plugin/openclaw.plugin.json", manifest(version));
writeJson("dist/openclaw-plugin/package.json", packageManifest(version));

await build({
  entryPoints: ["inspector.tsx", "inspector.css", "index.html", "icon.svg"].map((file) => `src/inspector/${file}`),
  outdir: "dist/inspector",
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
});

// TypeBox is some 250 modules. Loading them one by one would double the start-up time of ccw.
await build({
  entryPoints: ["src/client/replies.ts"],
  outfile: "dist/client/replies.js",
  bundle: true,
  format: "esm",
  target: "es2023",
});

// A host waits for the hook at every step of an agent. One file loads faster than thirty, and as CommonJS it loads
// Node's own modules only when they are needed.
await build({
  entryPoints: ["src/hosts/coding/hook/main.ts"],
  outfile: "dist/hook.cjs",
  bundle: true,
  platform: "node",
  target: "node20",
});

cpSync("src/store/valkey/lua", "dist/store/valkey/lua", { recursive: true });
chmodSync("dist/cli/main.js", 0o755);
