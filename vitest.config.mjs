// Vitest finds this file from any package, so every suite shares it. The timeouts allow for a loaded machine.
export default {
  test: {
    include: ["**/*.test.ts"],
    testTimeout: 30_000,
    hookTimeout: 30_000,
    expect: { poll: { timeout: 20_000 } },
  },
};
