import { once } from "node:events";
import { Agent, request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { ERROR_STATUS, STREAM_ROUTES, TURN_STATES } from "@turngate/contracts";
import { Problem, SCHEMAS } from "@turngate/contracts/schemas";
import * as fc from "effect/FastCheck";
import { expect, test } from "vitest";
import { makeRouter } from "./http/router.ts";
import { ALL_ROUTES, callOf, plans } from "./testing/calls.ts";
import { fit } from "./testing/fit.ts";
import { serve } from "./testing/harness.ts";

/** The suite replays the same few runs. `npm run soak` asks for more, and draws new ones each time. */
const SOAK_RUNS = Number(process.env.TURNGATE_API_RUNS ?? 0);
const RUNS = SOAK_RUNS > 0 ? { numRuns: SOAK_RUNS } : { numRuns: 4, seed: 1 };
const MOST_CALLS = 1000;
const PATIENCE_MS = 30_000 * RUNS.numRuns;

// A wild path may spell another route, whose schema then applies.
const route = makeRouter(Object.entries(ALL_ROUTES).map(([name, each]) => ({ ...each, name })));

async function firstEvent(reply) {
  for await (const line of createInterface({ input: reply }).on("error", () => undefined)) {
    if (line.startsWith("data:")) return line.slice("data:".length);
  }
}

/** Makes the calls on a new server, and adds to `succeeded` and `states` the routes and states that they reached. */
async function play(calls, { succeeded, states }, cleanups) {
  const errors = [];
  const log = (entry) => entry.level === "error" && errors.push(entry);
  const server = await serve({ settings: { maxRunningTurns: 8 }, log });
  const agent = new Agent({ keepAlive: true });
  cleanups.push(() => agent.destroy(), server.close);
  const turns = new Map();
  const streams = [];

  const exchange = async ({ method, path, body }, { role, forgetsEnded }) => {
    const headers = { authorization: `Bearer ${server.tokens[role]}` };
    const sent = request({ host: "127.0.0.1", port: server.port, method, path, headers, agent });
    const [reply] = await once(sent.end(method === "OPTIONS" || method === "TRACE" ? undefined : body), "response");
    if (reply.statusCode >= 300) {
      const problem = fit(Problem, JSON.parse(await text(reply)));
      expect(reply.statusCode, problem.detail).toBeLessThan(500);
      expect(reply.headers["content-type"]).toBe("application/problem+json");
      expect([problem.status, ERROR_STATUS[problem.code]]).toEqual([reply.statusCode, reply.statusCode]);
      expect(problem.detail).toMatch(/^[^\p{Cc}]{1,2000}$/u);
      return;
    }
    const { name } = route(method, path.split("?")[0]).endpoint;
    const output = JSON.parse(await (name in STREAM_ROUTES ? firstEvent(reply) : text(reply)));
    fit(SCHEMAS[name === "submit" ? "get" : name].output, output);
    succeeded.add(name);
    // The last few streams stay open, so that workers are attached and are offered turns.
    if (name in STREAM_ROUTES && streams.push(reply.resume()) > 12) streams.shift().destroy();
    for (const turn of name === "list" ? output.turns : output.state ? [output] : []) {
      states.add(turn.state);
      if (turn.state === "ended" && forgetsEnded) turns.delete(turn.id);
      else turns.set(turn.id, turn);
    }
  };

  for (const [count, plan] of calls.entries()) {
    const call = callOf(plan, [...turns.values()].slice(-12));
    const said = `${call.method} ${call.path} ${call.body ?? ""}`;
    expect(said).not.toMatch(/pid|upstream/);
    await exchange(call, plan).catch((cause) => {
      throw new Error(`Call ${count} fails: ${said.slice(0, 500)} ${JSON.stringify(errors)}`, { cause });
    });
  }

  await server.operator("PATCH", "/v1/settings", { maxWaiting: null });
  expect((await server.client("POST", "/v1/turns", { id: "last", worker: "away" })).status).toBe(201);
  const settings = (await server.client("GET", "/v1/settings")).body;
  agent.destroy();
  await server.close();
  const { client, close } = await serve({ dataDir: server.dataDir, log });
  cleanups.push(close);
  expect((await client("GET", "/v1/settings")).body).toEqual(settings);
  expect((await client("GET", "/v1/turns/last")).body.state).toBe("waiting");
  fit(SCHEMAS.status.output, (await client("GET", "/v1/status")).body);
  fit(SCHEMAS.report.output, (await client("GET", "/v1/report")).body);
  for (const state of TURN_STATES) fit(SCHEMAS.list.output, (await client("GET", `/v1/turns?state=${state}`)).body);
  expect(errors).toEqual([]);
}

test("every call gets a fitting success or a problem, and a restart loads what the calls left", {
  timeout: 2 * PATIENCE_MS,
}, async () => {
  const reached = { succeeded: new Set(), states: new Set() };
  const property = fc.asyncProperty(fc.array(plans, { maxLength: MOST_CALLS, size: "max" }), async (calls) => {
    const cleanups = [];
    try {
      await play(calls, reached, cleanups);
    } finally {
      for (const cleanup of cleanups) await cleanup();
    }
  });
  // The time limit ends a long shrink with the smallest failure so far.
  await fc.assert(property, {
    ...RUNS,
    unbiased: true,
    errorWithCause: true,
    interruptAfterTimeLimit: PATIENCE_MS,
    markInterruptAsFailure: true,
  });
  // Leases run on the real clock, so a seed does not fix which of the rarer calls succeed.
  expect(reached.succeeded.size).toBeGreaterThan(Object.keys(ALL_ROUTES).length - 5);
  expect([...reached.states].sort()).toEqual([...TURN_STATES].sort());
});
