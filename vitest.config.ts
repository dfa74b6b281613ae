import { defineConfig } from "vitest/config";

// Suites about another program, which take long and learn nothing from a second version of Node.
const OUTSIDE = [
  "test/e2e/{dockerfile,hosts,install,openclaw,readme}*.test.ts",
  "test/e2e/frameworks/pydantic-ai.test.ts",
  "test/inspector/**/*.test.ts",
  "test/client/python.test.ts",
];

export default defineConfig({
  test: {
    // Many suites start real programs, which a busy machine slows down.
    testTimeout: 60_000,
    hookTimeout: 180_000,
    // The default leaves a core idle, though most suites spend their time waiting for a process.
    maxWorkers: "100%",
    projects: [
      { extends: true, test: { name: "node", include: ["test/**/*.test.ts"], exclude: OUTSIDE } },
      { extends: true, test: { name: "outside", include: OUTSIDE } },
    ],
  },
});
