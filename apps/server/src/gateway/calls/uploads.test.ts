import { expect, test } from "vitest";
import { answer, serveGateway } from "../../testing/provider.ts";

const LARGE = Buffer.alloc(32 * 2 ** 20 + 1);

test("an upload too large to hold waits for its provider, and never skips a model's limit", async () => {
  const gate = await serveGateway((response) => answer(response, 200, {}), { provider: { maxConcurrent: 1 } });
  await gate.client("POST", "/v1/turns", { id: "busy", provider: "p", leaseMs: 600_000 });
  const reply = gate.call("/inference", LARGE);
  const [{ id }] = await gate.reach("waiting", 1);
  expect(gate.seen).toEqual([]);
  await gate.client("POST", "/v1/turns/busy/finish");
  expect([(await reply).status, gate.seen[0].body.length]).toEqual([200, LARGE.length]);
  expect(await gate.reach("ended", 2)).toContainEqual(expect.objectContaining({ id, outcome: "completed" }));

  await gate.operator("PATCH", "/v1/settings", { providers: { p: { models: { m: { maxConcurrent: 1 } } } } });
  expect((await gate.call("/inference", "", { "content-length": LARGE.length })).status).toBe(413);
});
