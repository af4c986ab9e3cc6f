import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { BOUNDS } from "@turngate/contracts";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { hasPostgres, startPostgres } from "../../../../packages/store/src/testing/postgres.mjs";
import { problem, serve } from "../testing/harness.ts";
import { answer, CHAT, eventually, serveGateway, USAGE } from "../testing/provider.ts";
import { forwardTo } from "./forward.ts";
import { CurrentRoute } from "./route.ts";

describe.runIf(hasPostgres())("passing calls to a leader", () => {
  let postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres?.close());

  async function lead() {
    const store = await postgres.newDatabase();
    const leader = await serve({ fleet: { store, hostName: "ash" } });
    const route = forwardTo(leader.url, () => leader.tokens.operator, { name: "birch" });
    onTestFinished(route.close);
    const exchanges = [];
    const note = ({ request }) => exchanges.push(request.url);
    subscribe("http.server.request.start", note);
    onTestFinished(() => void unsubscribe("http.server.request.start", note));
    return { store, leader, route, call: route.transport.call, exchanges };
  }

  test("a server starts however long the queue takes to load", async () => {
    const { store, leader } = await lead();
    await leader.close();
    // Through this view, a load waits for a row to appear.
    await postgres.sql(
      store,
      `CREATE TABLE loaded ();
       CREATE FUNCTION hold() RETURNS boolean LANGUAGE plpgsql AS
         'BEGIN WHILE NOT EXISTS (SELECT FROM loaded) LOOP PERFORM pg_sleep(0.02); END LOOP; RETURN true; END';
       ALTER TABLE turngate.entries RENAME TO real_entries;
       INSERT INTO turngate.real_entries VALUES ('"other"', '1');
       CREATE VIEW turngate.entries AS SELECT * FROM turngate.real_entries WHERE hold()`,
    );
    const now = performance.now.bind(performance);
    let aheadMs = 0;
    vi.spyOn(performance, "now").mockImplementation(() => now() + aheadMs);
    onTestFinished(() => void vi.restoreAllMocks());
    const pauses = vi.spyOn(CurrentRoute.prototype, "pause");
    const starting = serve({ fleet: { store, hostName: "birch" } }).catch((error) => error);
    const asleep = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    await eventually(async () => expect(await postgres.sql(store, asleep)).toBe("1"));
    aheadMs = 60_000;
    pauses.mockClear();
    await eventually(() => expect(pauses.mock.calls.length).toBeGreaterThan(1));
    await postgres.sql(store, "INSERT INTO loaded DEFAULT VALUES");
    expect(await starting).toHaveProperty("url");
  });

  test("a follower logs each loss of its database, also for the same reason", async () => {
    const { store } = await lead();
    const log = vi.fn();
    const follower = await serve({ fleet: { store, hostName: "birch" }, log });
    const loss = expect.objectContaining({ event: "fleet.disconnected" });
    const cutOff = `SELECT pg_terminate_backend(pid) FROM pg_locks WHERE objid = hashtext('birch')::oid
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;
    for (let round = 0; round < 2; round++) {
      log.mockClear();
      await postgres.sql(store, cutOff);
      await eventually(() => expect(log).toHaveBeenCalledWith(loss));
      expect((await follower.client("GET", "/v1/status")).status).toBe(200);
    }
  });

  test("calls made together share exchanges, and each gets its own answer", async () => {
    const { call, exchanges } = await lead();
    const ids = Array.from({ length: 100 }, (_, index) => `turn-${index}`);
    const refused = call("finish", { id: "nobody" }).catch((error) => error);
    const replies = await Promise.all(ids.map((id) => call("submit", { id, held: true })));
    expect(replies).toMatchObject(ids.map((id) => ({ created: true, turn: { id } })));
    expect(await refused).toMatchObject({ name: "TurngateError", code: "not_found" });
    expect(exchanges).toHaveLength(2);
  });

  test("payloads that together exceed a body all arrive", async () => {
    const { call } = await lead();
    const payload = "€".repeat(BOUNDS.payloadBytes / 4);
    const replies = await Promise.all(Array.from({ length: 12 }, () => call("submit", { payload, held: true })));
    expect(replies.map(({ turn }) => turn.payload === payload)).toEqual(Array(12).fill(true));
  });

  test("an open wait holds no other call up", async () => {
    const { call } = await lead();
    await call("submit", { id: "a", held: true });
    const waited = call("wait", { id: "a", timeoutMs: BOUNDS.waitCallMs });
    await call("renew", { id: "a" });
    await call("finish", { id: "a", outcome: "cancelled" });
    expect(await waited).toMatchObject({ outcome: "cancelled" });
  });

  test("closing the route fails every call that was still to be sent", async () => {
    const { call, route } = await lead();
    const codes = ["a", "b"].map((id) => call("submit", { id }).catch(({ code }) => code));
    route.close();
    expect(await Promise.all(codes)).toEqual(["storage_failed", "storage_failed"]);
  });

  test.each([[undefined], [[null]], [Array(65).fill({})]])("a malformed batch is refused", async (calls) => {
    const { leader } = await lead();
    expect(await leader.operator("POST", "/v1/fleet/calls", { calls })).toMatchObject(
      problem(400, "invalid_request", "calls"),
    );
  });

  test("a rate that one server's gateway has learned holds the same key's calls at another", async () => {
    const { store } = await lead();
    const headers = { "x-ratelimit-limit-requests": "1", "x-ratelimit-remaining-requests": "0" };
    const follow = (hostName) =>
      serveGateway((response) => answer(response, 200, USAGE, headers), { fleet: { store, hostName } });
    const [birch, cedar] = [await follow("birch"), await follow("cedar")];
    const call = [CHAT, { model: "m" }, { authorization: "Bearer made-up" }];
    expect((await birch.call(...call)).status).toBe(200);
    await birch.reach("ended", 1);
    cedar.open(...call);
    expect(await cedar.reach("waiting", 1)).toMatchObject([{ attempt: 0, waitingOn: { reason: "rate_limit" } }]);
  });

  test("a 429 at a follower's gateway is counted by the leader", async () => {
    const { store, leader } = await lead();
    const follower = await serveGateway(
      (response, _, number) => answer(response, number === 1 ? 429 : 200, USAGE, { "retry-after-ms": "1" }),
      { fleet: { store, hostName: "birch" } },
    );
    expect((await follower.call(CHAT)).status).toBe(200);
    await eventually(async () => {
      const metrics = await fetch(`${leader.url}/metrics`, { headers: leader.headers });
      expect(await metrics.text()).toMatch(/^turngate_gateway_rate_limits_total\{.*"p".*"m"\} 1$/m);
    });
  });
});
