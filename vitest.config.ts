import { defineConfig } from "vitest/config";

export default defineConfig({
  // No test is timed: the limit only stops a hang, and is wide enough for a busy two-core machine.
  test: {
    include: ["{src,scripts}/**/*.test.{ts,tsx}", "bench/timing/*.test.ts"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
