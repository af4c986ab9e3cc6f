import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasPostgres, PASSWORD, startPostgres } from "../../packages/store/src/testing/postgres.mjs";
import { BARE_ENVIRONMENT, CLI } from "../gateway/built-server.mjs";
import { Host } from "./host.mjs";
import { connect, Load } from "./load.mjs";

const PATIENCE_MS = 120_000;
const LIMIT = 4;
/** Low enough that a frozen host cannot hold every slot of the provider. */
const HOST_CAP = 2;

const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS / 2, interval: 50 });

describe.runIf(hasPostgres())("three servers on one PostgreSQL", { timeout: PATIENCE_MS }, () => {
  let postgres;
  let store;
  let folder;
  let hosts = [];
  const refused = [];

  const shown = async (host, through) =>
    (await through.api("GET", "/status")).hosts.find(({ name }) => name === host.name);

  /** Waits until every server sees all three, and gives the leader first. */
  async function roles() {
    for (const through of hosts) {
      await eventually(async () => (await through.api("GET", "/status")).hosts.filter((h) => !h.silent)).toHaveLength(
        3,
      );
    }
    const { name } = (await hosts[0].api("GET", "/status")).hosts.find(({ leader }) => leader);
    return hosts.toSorted((a, b) => Number(b.name === name) - Number(a.name === name));
  }

  /** Runs `upset` under load. It is given a function that waits for every kind of work to run again on some hosts. */
  async function underLoad(upset) {
    const load = new Load();
    onTestFinished(() => load.close());
    const goesOn = async (among) => {
      const mark = load.runs.length;
      await eventually(() => load.faults.length > 0 || load.runs.length - mark >= 40).toBe(true);
      expect(load.faults).toEqual([]);
      await eventually(() => load.missingSince(mark, among)).toEqual([]);
    };
    await load.start(hosts, "shared");
    await goesOn(hosts);
    await eventually(() => load.peak).toBeGreaterThanOrEqual(LIMIT);
    await upset(goesOn);
    await goesOn(hosts);
    await load.settle();
    expect(load.faults).toEqual([]);
    expect(load.peak).toBe(LIMIT);
    expect(await hosts[0].api("GET", "/status")).toMatchObject({ running: 0, waiting: 0 });
  }

  /** Attaches a worker on every host, and gives a function that queues turns and tells where they ran. */
  async function attachEverywhere(worker) {
    for (const host of hosts) {
      const gate = await connect(host);
      onTestFinished(() => gate.close());
      await gate.work(worker, () => {});
    }
    return async (through) => {
      await through.api("PATCH", "/settings", { paused: true });
      const turns = await Promise.all(Array.from({ length: 18 }, () => through.api("POST", "/turns", { worker })));
      await through.api("PATCH", "/settings", { paused: false });
      const ended = await Promise.all(
        turns.map(({ id }) => through.api("POST", `/turns/${id}/wait`, { until: "end" })),
      );
      for (const turn of ended) expect(turn).toMatchObject({ outcome: "completed", attempt: 1 });
      return new Set(ended.map(({ host }) => host));
    };
  }
  const namesOf = (...some) => new Set(some.map(({ name }) => name));

  beforeAll(async () => {
    postgres = await startPostgres();
    store = await postgres.newDatabase();
    folder = mkdtempSync(join(tmpdir(), "turngate-fleet-"));
    hosts = ["ash", "birch", "cedar"].map((name) => new Host(name, join(folder, name), store));
    await Promise.all(hosts.map((host) => host.start()));
    const providers = { shared: { maxConcurrent: LIMIT } };
    await hosts[0].api("PATCH", "/settings", { maxRunningTurns: HOST_CAP, providers });
  }, PATIENCE_MS);

  afterEach(async () => {
    for (const host of hosts) host.thaw();
    await Promise.all(hosts.filter(({ isUp }) => !isUp).map((host) => host.start()));
  }, PATIENCE_MS);

  afterAll(async () => {
    await Promise.all([...hosts, ...refused].map((host) => host.kill()));
    await postgres?.close();
    if (folder !== undefined) rmSync(folder, { recursive: true });
  }, PATIENCE_MS);

  test.each(["operator.token", "client.token"])("%s is the same in every data directory", (file) => {
    expect(new Set(hosts.map((host) => host.read(file))).size).toBe(1);
  });

  test("a ticket runs on the host whose server took it, under that host's limit alone", async () => {
    const [leader, follower, other] = await roles();
    await other.api("PATCH", "/settings", { hosts: { [follower.name]: { maxRunningTurns: 1 } } });
    const turns = [];
    for (const host of [leader, leader, follower, follower, other, other]) {
      turns.push(await host.api("POST", "/turns", {}));
      expect(turns.at(-1).host).toBe(host.name);
    }
    expect(turns.map(({ state }) => state).join(" ")).toBe("running running running waiting running running");
    for (const { id } of turns) await leader.api("POST", `/turns/${id}/finish`, {});
    await other.api("PATCH", "/settings", { hosts: { [follower.name]: null } });
  });

  test("a server that is stopped and started with a limit changes no other host's", async () => {
    const [leader, follower, other] = await roles();
    expect(await leader.kill("SIGTERM")).toBe(0);
    await leader.start("--max-running", "7");
    await roles();
    expect((await shown(leader, other)).maxRunningTurns).toBe(7);
    for (const host of [follower, other]) expect((await shown(host, other)).maxRunningTurns).toBe(HOST_CAP);
    await other.api("PATCH", "/settings", { hosts: { [leader.name]: null } });
  });

  test("the gateway of a follower takes a turn and passes the call on", async () => {
    const [leader, follower] = await roles();
    const provider = createServer(async (_, response) => {
      const { running } = await leader.api("GET", "/status");
      response.setHeader("content-type", "application/json").end(JSON.stringify({ running }));
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void provider.close());
    await once(provider, "listening");
    const upstream = `http://127.0.0.1:${provider.address().port}`;
    await leader.api("PATCH", "/settings", { providers: { mock: { upstream } } });
    const chat = async () => {
      const body = JSON.stringify({ model: "small", messages: [] });
      const request = { method: "POST", headers: { "content-type": "application/json" }, body };
      return (await fetch(`${follower.url}/gateway/mock/v1/chat/completions`, request)).json();
    };
    await eventually(chat).toEqual({ running: 1 });
    await eventually(async () => (await leader.api("GET", "/status")).running).toBe(0);
  });

  test("a host at severe pressure gets no turns while the others drain the queue", async () => {
    const [leader, pressed, other] = await roles();
    const drain = await attachEverywhere("pressure");
    await leader.api("PATCH", "/settings", { hosts: { [pressed.name]: { paceByHostLoad: true } } });
    pressed.sensors.set({ memoryFull: 50 });
    await eventually(() => shown(pressed, other)).toMatchObject({ pressure: "severe" });
    expect(await drain(pressed)).toEqual(namesOf(leader, other));
    pressed.sensors.set({});
    await leader.api("PATCH", "/settings", { hosts: { [pressed.name]: null } });
    expect(await drain(pressed)).toEqual(namesOf(...hosts));
  });

  test("a silent host gets no new turns, and only its own server kills its processes", async () => {
    const [leader, silent, other] = await roles();
    const drain = await attachEverywhere("silence");
    const job = spawn(process.execPath, ["-e", "setTimeout(() => {}, 300_000)"], { stdio: "ignore" });
    onTestFinished(() => void job.kill());
    const { id } = await silent.api("POST", "/turns", { leaseMs: PATIENCE_MS });
    await silent.api("POST", `/turns/${id}/renew`, { pid: job.pid });

    silent.freeze();
    await other.api("POST", `/turns/${id}/force-stop`, {});
    await eventually(() => shown(silent, other)).toMatchObject({ silent: true });
    expect(await drain(other)).toEqual(namesOf(leader, other));
    expect(job.signalCode).toBeNull();

    silent.thaw();
    await eventually(() => job.signalCode).not.toBeNull();
    await silent.api("POST", `/turns/${id}/finish`, { outcome: "cancelled" });
  });

  test("under load, the leader is killed, and a plain HTTP caller sees only a pause", async ({ annotate }) => {
    const [leader, follower, other] = await roles();
    await underLoad(async (goesOn) => {
      const { id } = await follower.api("POST", "/turns", { kind: "request", held: true });
      const waited = follower.api("POST", `/turns/${id}/wait`, { timeoutMs: 60_000 });
      await follower.api("GET", `/turns/${id}`);
      const killedAtMs = performance.now();
      await leader.kill();
      const made = await Promise.all([follower, other].map((host) => host.api("POST", "/turns", { kind: "request" })));
      await annotate(`Takeover after a kill: ${Math.round(performance.now() - killedAtMs)} ms`);
      await other.api("POST", `/turns/${id}/unhold`, {});
      expect(await waited).toMatchObject({ state: "running", attempt: 1 });
      for (const turn of [...made, { id }]) await follower.api("POST", `/turns/${turn.id}/finish`, {});
      await leader.start();
      await goesOn(hosts);
    });
  });

  test("a budget is shared by the hosts, and its spend outlives the leader", async () => {
    const [leader, second, third] = await roles();
    await second.api("PATCH", "/settings", { tenants: { thrifty: { budget: { tokens: 100, per: "month" } } } });
    const spend = async (through) => {
      const turn = await through.api("POST", "/turns", { kind: "request", tenant: "thrifty" });
      await through.api("POST", `/turns/${turn.id}/finish`, turn.waitingOn ? {} : { usage: { inputTokens: 40 } });
      return turn.waitingOn?.reason ?? turn.state;
    };
    expect([await spend(leader), await spend(second)]).toEqual(["running", "running"]);
    await leader.kill();
    await leader.start();
    await roles();
    expect([await spend(third), await spend(leader)]).toEqual(["running", "budget"]);
  });

  test("a leader that thaws starts nothing under its old epoch", async ({ annotate }) => {
    const [leader, follower] = await roles();
    // By the time it thaws, all that it knows says that this turn is due. Its successor sees a silent host.
    await leader.api("PUT", "/cooldowns/bait", { durationMs: 3500 });
    const { id } = await leader.api("POST", "/turns", { provider: "bait" });
    const waited = leader.api("POST", `/turns/${id}/wait`, { timeoutMs: 60_000 });
    await leader.api("GET", `/turns/${id}`);
    leader.freeze();
    const frozenAtMs = performance.now();
    const neverStarted = { outcome: "cancelled", attempt: 0 };
    expect(await follower.api("POST", `/turns/${id}/cancel`, {})).toMatchObject(neverStarted);
    await annotate(`Takeover after a freeze: ${Math.round(performance.now() - frozenAtMs)} ms`);
    leader.thaw();
    expect(await waited).toMatchObject(neverStarted);
    expect((await roles())[0].name).not.toBe(leader.name);
    expect(await follower.api("GET", `/turns/${id}`)).toMatchObject(neverStarted);
  });

  test("under load, the leader is frozen and later thawed", async () => {
    const [leader, follower, other] = await roles();
    await underLoad(async (goesOn) => {
      leader.freeze();
      await goesOn([follower, other]);
      leader.thaw();
    });
  });

  test("under load, PostgreSQL crashes and comes back", async () => {
    const [leader] = await roles();
    await underLoad(async () => {
      const mark = leader.output.length;
      await postgres.stop();
      await eventually(() => leader.output.slice(mark))
        .toContain("ECONNREFUSED")
        .finally(() => postgres.start());
    });
    expect(hosts.map(({ isUp }) => isUp)).toEqual([true, true, true]);
  });

  test("a server can be stopped while PostgreSQL is down", async () => {
    const [, follower] = await roles();
    await postgres.stop();
    try {
      const stop = [CLI, "stop", "--data-dir", follower.dataDir];
      const { stdout } = await promisify(execFile)(process.execPath, stop, { env: BARE_ENVIRONMENT });
      expect(stdout).toContain("Stopped the server");
    } finally {
      await postgres.start();
    }
    await follower.kill();
    await follower.start();
    await roles();
  });

  test("under load, a host goes silent and comes back", async () => {
    const [leader, silent, other] = await roles();
    await underLoad(async (goesOn) => {
      silent.freeze();
      await eventually(() => shown(silent, other)).toMatchObject({ silent: true });
      await goesOn([leader, other]);
      silent.thaw();
    });
  });

  test("a name that is in use, or a wrong password, is refused in one line", async () => {
    const twin = new Host("birch", join(folder, "twin"), store);
    const stranger = new Host("elm", join(folder, "elm"), store.replace(PASSWORD, `${PASSWORD}-wrong`));
    refused.push(twin, stranger);
    await Promise.all([
      expect(twin.start()).rejects.toThrow("a server named birch is in this fleet already"),
      expect(stranger.start()).rejects.toThrow("password authentication failed"),
    ]);
    for (const { output } of refused) expect(output).not.toMatch(/^\s+at /m);
    await roles();
  });

  test("nothing that a server has printed holds the password", () => {
    for (const { output } of [...hosts, ...refused]) {
      expect(output).not.toBe("");
      expect(output).not.toContain(PASSWORD);
    }
  });
});
