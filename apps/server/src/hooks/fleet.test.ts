import { expect, onTestFinished, test } from "vitest";
import { hasPostgres, startPostgres } from "../../../../packages/store/src/testing/postgres.mjs";
import { serve } from "../testing/harness.ts";

test.runIf(hasPostgres())(
  "a hook's prompt and heavy command work through a follower",
  { timeout: 120_000 },
  async () => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.close());
    const store = await postgres.newDatabase();
    const leader = await serve({ fleet: { store, hostName: "ash" } });
    const follower = await serve({ fleet: { store, hostName: "birch" } });
    const hook = async (type, more = {}) => {
      const body = JSON.stringify({ agent: "claude", session: "s", type, ...more });
      const headers = { ...follower.headers, "content-type": "application/json" };
      const lines = await (await fetch(`${follower.url}/hooks`, { method: "POST", headers, body })).text();
      expect(JSON.parse(lines.trim().split("\n").at(-1))).toEqual({ isDone: true });
    };
    const running = async () =>
      (await leader.operator("GET", "/v1/turns?state=running")).body.turns
        .map(({ kind, host }) => `${kind} ${host}`)
        .sort();
    const build = { toolId: "call", command: "cargo build" };
    await hook("prompt");
    await hook("tool-start", build);
    expect(await running()).toEqual(["tool birch", "turn birch"]);
    await hook("tool-end", build);
    await hook("stop");
    expect(await running()).toEqual([]);
  },
);
