import { BOUNDS } from "@turngate/contracts";
import { SCHEMAS } from "@turngate/contracts/schemas";
import { expect, it } from "vitest";
import { fit } from "../testing/fit.ts";
import { problem, serve } from "../testing/harness.ts";

const conforms = (name, body) => fit(SCHEMAS[name].output, body);

it("carries a turn from submit to finish, with replies that fit their schemas", async () => {
  const { client } = await serve({ settings: { maxRunningTurns: 1 } });
  const spec = { id: "a", payload: { text: "é" } };
  expect(await client("POST", "/v1/turns", spec)).toMatchObject({ status: 201, body: { ...spec, state: "running" } });
  expect((await client("POST", "/v1/turns", spec)).status).toBe(200);
  expect(await client("POST", "/v1/turns", { id: "a" })).toMatchObject(problem(409, "id_conflict"));
  const second = await client("POST", "/v1/turns", { id: "b" });
  expect(conforms("get", second.body).waitingOn.reason).toBe("capacity");

  const page = conforms("list", (await client("GET", "/v1/turns?limit=1")).body);
  expect(page.turns.map((turn) => turn.id)).toEqual(["a"]);
  expect((await client("GET", `/v1/turns?after=${page.next}`)).body.turns).toMatchObject([{ id: "b" }]);
  expect(conforms("status", (await client("GET", "/v1/status")).body)).toMatchObject({ running: 1, waiting: 1 });
  expect(conforms("settings", (await client("GET", "/v1/settings")).body).maxRunningTurns).toBe(1);

  const waited = client("POST", "/v1/turns/b/wait");
  expect((await client("POST", "/v1/turns/a/finish")).body.outcome).toBe("completed");
  expect((await waited).body.state).toBe("running");
});

it("routes any id up to the bound", async () => {
  const { client } = await serve();
  for (const id of ["a/b/finish", "100%25 ?#;+", "😀".repeat(BOUNDS.nameLength), "__proto__", "123"]) {
    await client("POST", "/v1/turns", { id, threadId: id });
    const escaped = encodeURIComponent(id);
    expect((await client("GET", `/v1/turns?threadId=${escaped}`)).body.turns).toMatchObject([{ id }]);
    expect((await client("POST", `/v1/turns/${escaped}/finish`)).body).toMatchObject({ id, state: "ended" });
  }
});

it("starts one of fifty clients that race for one slot", async () => {
  const { client } = await serve({ settings: { maxRunningTurns: 1 } });
  const replies = await Promise.all(Array.from({ length: 50 }, () => client("POST", "/v1/turns")));
  expect(replies.filter((reply) => reply.body.state === "running")).toHaveLength(1);
  expect((await client("GET", "/v1/status")).body).toMatchObject({ running: 1, waiting: 49 });
});

it("keeps a place through short waits and a dropped connection, and starts the turn once", async () => {
  const { client, url, headers } = await serve({ settings: { maxRunningTurns: 1 } });
  for (const id of ["first", "patient", "later"]) await client("POST", "/v1/turns", { id, leaseMs: 600_000 });
  const wait = (body, signal) =>
    fetch(`${url}/v1/turns/patient/wait`, { method: "POST", headers, body: JSON.stringify(body), signal });
  const inPlace = { state: "waiting", attempt: 0, waitingOn: { position: 1 } };

  // No call can come near the five minutes after which fetch gives up on headers.
  expect(await (await wait({ timeoutMs: 60_001 })).json()).toMatchObject({ status: 400, field: "timeoutMs" });
  const line = new AbortController();
  const dropped = wait({ timeoutMs: 60_000 }, line.signal);
  expect(await (await wait({ timeoutMs: 50 })).json()).toMatchObject(inPlace);
  line.abort();
  await expect(dropped).rejects.toThrow(/abort/);
  expect(await (await wait({ timeoutMs: 50 })).json()).toMatchObject(inPlace);

  const again = wait({ timeoutMs: 60_000 });
  await client("POST", "/v1/turns/first/finish");
  expect(await (await again).json()).toMatchObject({ state: "running", attempt: 1 });
  expect((await client("GET", "/v1/status")).body).toMatchObject({ running: 1, waiting: 1 });
});

it("stops holding a lease for a client that has left its wait", async () => {
  const { client, url, headers } = await serve({ settings: { paused: true } });
  await client("POST", "/v1/turns", { id: "a", leaseMs: 1000 });
  const signal = AbortSignal.timeout(300);
  const body = JSON.stringify({ timeoutMs: 60_000 });
  await expect(fetch(`${url}/v1/turns/a/wait`, { method: "POST", headers, body, signal })).rejects.toThrow(/abort/);
  await expect.poll(async () => (await client("GET", "/v1/turns/a")).body.waitingOn?.reason).toBe("holder_away");
});

it("streams a snapshot, then changes", async () => {
  const { client, url, headers } = await serve();
  const reply = await fetch(`${url}/v1/events`, { headers });
  expect(reply.headers.get("content-type")).toBe("text/event-stream");
  let text = "";
  for await (const chunk of reply.body.pipeThrough(new TextDecoderStream())) {
    if (text === "") await client("POST", "/v1/turns", { id: "a", label: "x\n\ndata: y" });
    text += chunk;
    if (text.includes("event: turn\n") && text.endsWith("\n\n")) break;
  }
  const events = [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => conforms("events", JSON.parse(data)));
  expect(events[0].type).toBe("snapshot");
  expect(events.find((event) => event.type === "turn").turn.label).toBe("x\n\ndata: y");
});

it("sends a change of place or message without the turn, and offers a client no start-now in it", async () => {
  const { client, operator, url, headers } = await serve();
  await operator("PATCH", "/v1/settings", { maxRunningTurns: 1 });
  for (const id of ["a", "b", "c"]) await client("POST", "/v1/turns", { id });
  const reply = await fetch(`${url}/v1/events`, { headers });
  let text = "";
  for await (const chunk of reply.body.pipeThrough(new TextDecoderStream())) {
    if (text === "") await client("POST", "/v1/turns/a/finish", {});
    text += chunk;
    if (text.includes("event: waits\n") && text.endsWith("\n\n")) break;
  }
  const events = [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => conforms("events", JSON.parse(data)));
  const { seq, canStartNow } = (await operator("GET", "/v1/turns/c")).body;
  expect(canStartNow).toBe(true);
  expect(events.flatMap(({ turn }) => turn?.id ?? [])).toEqual(["a", "b"]);
  expect(events.find(({ type }) => type === "waits")).toMatchObject({
    places: [[seq, 1, 1]],
    causes: [{ turns: [[seq, 1]], reason: "capacity", blockedBy: ["b"], canStartNow: false }],
  });
});

it("answers every bad request with a problem, and changes nothing", async () => {
  const { client } = await serve();
  await client("POST", "/v1/turns", { id: "a" });
  const invalid = (field) => problem(400, "invalid_request", field);
  for (const [method, path, body, expected] of [
    ["GET", "/v1/nothing", undefined, problem(404, "not_found")],
    ["GET", "/v1/turns/nobody", undefined, problem(404, "not_found")],
    ["DELETE", "/v1/turns", undefined, { ...problem(405, "method_not_allowed"), headers: { allow: "POST, GET" } }],
    ["POST", "/v1/turns", "{", invalid()],
    ["POST", "/v1/turns", "[]", invalid()],
    ["POST", "/v1/turns", "null", invalid()],
    ["POST", "/v1/turns", Buffer.from('{"label":"\xff"}', "latin1"), invalid()],
    ["POST", "/v1/turns", '{"__proto__":{"startNow":true}}', invalid("__proto__")],
    ["POST", "/v1/turns", `{"payload":${"[".repeat(200_000)}${"]".repeat(200_000)}}`, invalid("payload")],
    ["POST", "/v1/turns", { payload: "x".repeat(BOUNDS.payloadBytes) }, problem(413, "too_large", "payload")],
    ["POST", "/v1/turns?threadId=t", {}, invalid("threadId")],
    ["POST", "/v1/turns/b/finish", { id: "a" }, invalid("id")],
    ["GET", "/v1/turns/b?id=a", undefined, invalid("id")],
    ["GET", "/v1/turns/%E0%A4", undefined, invalid("id")],
    ["GET", "/v1/turns?threadId=%", undefined, invalid("threadId")],
    ["GET", "/v1/turns?thread=t", undefined, invalid("thread")],
    ["GET", "/v1/turns?limit=ten", undefined, invalid("limit")],
    ["GET", "/v1/turns?limit=1&limit=2", undefined, invalid("limit")],
    ["GET", "/v1/events?threadId=%00", undefined, invalid("threadId")],
    ["GET", `/v1/turns/${"x".repeat(17_000)}`, undefined, problem(413, "too_large")],
  ]) {
    expect(await client(method, path, body), `${method} ${path.slice(0, 40)}`).toMatchObject(expected);
  }
  expect((await client("GET", "/v1/turns")).body.turns).toMatchObject([{ id: "a", state: "running" }]);
});

it("reads the body as JSON under a form's content type, or an offer to upgrade", async () => {
  const { client } = await serve();
  for (const headers of [
    { "content-type": "application/x-www-form-urlencoded" },
    { connection: "Upgrade", upgrade: "h2c" },
  ]) {
    expect((await client("POST", "/v1/turns", { label: "kept" }, headers)).body.label).toBe("kept");
  }
});

it("refuses a body over the bound, declared or streamed, with a reply that arrives", async () => {
  const { client, url, headers } = await serve();
  const refused = problem(413, "too_large");
  const body = Buffer.alloc(8 * BOUNDS.bodyBytes, " ");
  expect(await client("POST", "/v1/turns", "{", { "content-length": body.length })).toMatchObject(refused);
  expect(await client("POST", "/v1/turns", body)).toMatchObject(refused);
  expect(await client("POST", "/v1/turns", body, { "transfer-encoding": "chunked" })).toMatchObject(refused);
  expect(await (await fetch(`${url}/v1/turns`, { method: "POST", headers, body })).json()).toMatchObject(refused.body);
  expect((await client("POST", "/v1/turns", "{}".padEnd(BOUNDS.bodyBytes))).status).toBe(201);
});

it("takes an empty query field as not given", async () => {
  const { client } = await serve();
  await client("POST", "/v1/turns", { id: "a" });
  const reply = await client("GET", "/v1/turns?state=&threadId=&worker=&after=&limit=");
  expect(reply).toMatchObject({ status: 200, body: { turns: [{ id: "a" }] } });
});

it("holds a submit until its turn starts, when the caller prefers to wait", async () => {
  const { client } = await serve({ settings: { maxRunningTurns: 1 } });
  await client("POST", "/v1/turns", { id: "a" });
  const held = client("POST", "/v1/turns", { id: "b" }, { prefer: "respond-async, wait=999" });
  expect((await client("POST", "/v1/turns", { id: "c", held: true }, { prefer: "wait=soon" })).body.state).toBe(
    "waiting",
  );
  await expect.poll(async () => (await client("GET", "/v1/turns/b")).status).toBe(200);
  await client("POST", "/v1/turns/a/finish");
  expect(await held).toMatchObject({ status: 201, body: { state: "running" } });
});
