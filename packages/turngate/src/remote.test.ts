import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { connectGate, type GateEvent } from "./client.ts";
import { begin, closing, serve, tempDir, untilAborted, untilWaiting } from "./testing/harness.ts";

async function connected(settings = {}, reconnectMs?: number) {
  const dataDir = tempDir();
  const server = await serve(dataDir, settings);
  return { dataDir, server, gate: await closing(connectGate({ dataDir, reconnectMs })) };
}

it("keeps its place through a restart on a new port, for longer than reconnectMs", async () => {
  const { dataDir, server, gate } = await connected({ paused: true }, 0);
  const order: string[] = [];
  const connection: boolean[] = [];
  const first = gate.run({ id: "first", onConnection: (up) => connection.push(up) }, ({ id }) => order.push(id));
  await untilWaiting(gate, 1);
  const second = gate.run({ id: "second" }, ({ id }) => order.push(id));
  await untilWaiting(gate, 2);
  await server.close();
  await expect.poll(() => connection).toEqual([false]);
  await serve(dataDir, { paused: false, maxRunningTurns: 1 });
  await Promise.all([first, second]);
  expect(order).toEqual(["first", "second"]);
  expect(connection).toEqual([false, true]);
  expect(await gate.get("first")).toMatchObject({ attempt: 1, outcome: "completed" });
});

it("says that the server is back while it still waits", async () => {
  const { dataDir, server, gate } = await connected({ paused: true });
  const connection: boolean[] = [];
  begin(gate, { onConnection: (up) => connection.push(up) });
  await untilWaiting(gate, 1);
  await server.close();
  await expect.poll(() => connection).toEqual([false]);
  await serve(dataDir);
  await expect.poll(() => connection, { timeout: 20_000 }).toEqual([false, true]);
  await gate.close();
});

it("stays counted through a restart, and delivers a finish from the outage", async () => {
  const { dataDir, server, gate } = await connected({ maxRunningTurns: 2 });
  const [long, short] = [begin(gate, { id: "long" }), begin(gate, { id: "short" })];
  const [{ signal }] = await Promise.all([long.started, short.started]);
  await server.close();
  const finishing = short.finish();
  await serve(dataDir);
  await finishing;
  expect((await gate.get("short")).outcome).toBe("completed");
  expect((await gate.status()).running).toBe(1);
  expect(signal.aborted).toBe(false);
  await gate.cancel("long");
  await expect(untilAborted(signal)).rejects.toMatchObject({ code: "cancelled" });
  await long.finish();
});

it("ends a wait in an outage by its signal or its timeout, and still gives the work's result", async () => {
  const { server, gate } = await connected({}, 0);
  expect(await gate.run({}, () => server.close().then(() => "done"))).toBe("done");
  await expect(gate.run({ waitTimeoutMs: 10 }, vi.fn())).rejects.toMatchObject({ code: "expired" });
  await expect(gate.run({ signal: AbortSignal.timeout(50) }, vi.fn())).rejects.toMatchObject({ name: "TimeoutError" });
  await expect(gate.status()).rejects.toMatchObject({ code: "unreachable" });
});

it("follows events across a restart with a new snapshot", async () => {
  const { dataDir, server, gate } = await connected();
  const snapshots: GateEvent[] = [];
  for await (const event of gate.events()) {
    if (event.type !== "snapshot") continue;
    if (snapshots.push(event) === 2) break;
    await server.close();
    await serve(dataDir, { maxRunningTurns: 7 });
  }
  expect(snapshots).toMatchObject([{ settings: { maxRunningTurns: null } }, { settings: { maxRunningTurns: 7 } }]);
});

it("leaves no turn of its own behind on close", async () => {
  const { dataDir, gate } = await connected({ maxRunningTurns: 1 });
  const runs = Promise.allSettled([1, 2, 3].map(() => gate.run({}, (turn) => untilAborted(turn.signal))));
  await untilWaiting(gate, 2);
  await gate.close();
  await runs;
  const { turns } = await (await closing(connectGate({ dataDir }))).list();
  expect(turns.map((turn) => turn.outcome)).toEqual(["cancelled", "cancelled", "cancelled"]);
});

it("lets a client's token run turns but change no limit", async () => {
  const { dataDir, server } = await connected();
  const token = readFileSync(join(dataDir, "client.token"), "utf8");
  const client = await closing(connectGate({ url: server.url, token }));
  expect(await client.run({}, () => 1)).toBe(1);
  await expect(client.updateSettings({ paused: true })).rejects.toMatchObject({ code: "forbidden" });
  await expect(connectGate({ url: server.url, token: "wrong" })).rejects.toMatchObject({ code: "unauthorized" });
});
