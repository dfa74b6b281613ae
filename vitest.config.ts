import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Many suites start real programs, which a busy machine slows down.
    testTimeout: 60_000,
    hookTimeout: 180_000,
  },
});
