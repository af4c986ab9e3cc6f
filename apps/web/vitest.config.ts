import { defineConfig } from "vitest/config";

// Each file starts a browser and servers, so they take turns.
export default defineConfig({
  test: { fileParallelism: false, testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000 } } },
});
