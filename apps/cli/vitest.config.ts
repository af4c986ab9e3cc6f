import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { testTimeout: 120_000, hookTimeout: 60_000, expect: { poll: { timeout: 60_000, interval: 50 } } },
});
