import { expect, test } from "vitest";
import { problem } from "../../testing/harness.ts";
import { answer, CHAT, serveGateway, USAGE } from "../../testing/provider.ts";

const SPENT = { "x-ratelimit-limit-requests": "1", "x-ratelimit-remaining-requests": "0" };
const spent = (response) => answer(response, 200, USAGE, SPENT);
const withKey = (key) => [CHAT, { model: "m" }, { authorization: `Bearer ${key}` }];

test("a rate learned from a reply is in the status, and holds only that key's calls after a restart", async () => {
  const first = await serveGateway(spent);
  await first.call(...withKey("one"));
  const [{ account }] = await first.reach("ended", 1);
  await first.close();

  const gate = await serveGateway(spent, { dataDir: first.dataDir });
  expect((await gate.client("GET", "/v1/status")).body.quotas).toContainEqual(
    expect.objectContaining({ kind: "account", provider: "p", name: "m", account, requestsPerMinute: 1 }),
  );
  gate.open(...withKey("one"));
  expect(await gate.reach("waiting", 1)).toMatchObject([{ account, attempt: 0, waitingOn: { reason: "rate_limit" } }]);
  expect((await gate.call(...withKey("two"))).status).toBe(200);
  expect(gate.seen).toHaveLength(1);
});

test("a key has another label at a server with other tokens, so a label alone confirms no key", async () => {
  const labelAtNewServer = async () => {
    const gate = await serveGateway(spent);
    await gate.call(...withKey("one"));
    return (await gate.reach("ended", 1))[0].account;
  };
  expect(await labelAtNewServer()).not.toBe(await labelAtNewServer());
});

test("only an operator reports rates over HTTP, and a bad one is refused by name", async () => {
  const { client, operator } = await serveGateway(spent);
  await client("POST", "/v1/turns", { id: "a", provider: "p", model: "m", account: "x" });
  const tokens = { capacity: 10, remaining: 5, perMinute: 10 };
  expect((await client("POST", "/v1/turns/a/rates", { tokens })).status).toBe(403);
  expect(await operator("POST", "/v1/turns/a/rates", { tokens: { ...tokens, capacity: 0 } })).toMatchObject(
    problem(400, "invalid_request", "tokens.capacity"),
  );
  expect((await operator("POST", "/v1/turns/a/rates", { tokens })).status).toBe(200);
});
