// HTTP, MCP, the gateway and the dashboard, all on one server. Each gives its features by name.
import { createRequire } from "node:module";
import { importBuilt } from "../built-package.mjs";
import { openPage } from "../dashboard/page.mjs";
import { KNOWN_ID, SEARCH } from "./inputs.mjs";
import { callModel } from "./libraries.mjs";

const fromServer = createRequire(new URL("../../../apps/server/package.json", import.meta.url));

export function http({ server: { call }, inputs: { payload, items } }) {
  const finish = ({ id }) => call("POST", `/v1/turns/${id}/finish`, {});
  const submit = (spec) => call("POST", "/v1/turns", spec);
  const withDependent = (spec) => async () => {
    const parent = await submit({});
    await finish(await submit({ parentId: parent.id, ...spec }));
    await finish(parent);
  };
  let cap = 500;
  return {
    "a turn": async () => finish(await submit({ payload })),
    "a turn with a child": withDependent({ blocksParent: true }),
    "a turn with a tool": withDependent({ kind: "tool", profile: "suite" }),
    "a batch": () => Promise.all(items.map(async () => finish(await submit({})))),
    "read a turn": () => call("GET", `/v1/turns/${KNOWN_ID}`),
    status: () => call("GET", "/v1/status"),
    history: () => call("GET", "/v1/turns?state=ended&order=newest&limit=50&foldRequests=true"),
    search: () => call("GET", `/v1/turns?search=${SEARCH}`),
    report: () => call("GET", "/v1/report"),
    timeline: () => call("GET", "/v1/timeline/detail"),
    "change a setting": () => call("PATCH", "/v1/settings", { maxRunningTurns: (cap ^= 1) }),
  };
}

export async function mcp({ server, inputs: { payload }, keep }) {
  const { Client, StreamableHTTPClientTransport } = fromServer("@modelcontextprotocol/client");
  const { connectGate } = await importBuilt("turngate/client");
  const gate = keep(await connectGate({ dataDir: server.dataDir }));
  await gate.work("helper", () => {});
  const caller = await gate.submit({ leaseMs: 3_600_000 });
  const headers = { authorization: `Bearer ${server.token}`, "x-turngate-turn": caller.id };
  const client = keep(new Client({ name: "bench", version: "1" }));
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", server.url), { requestInit: { headers } }));
  const call = async (name, given = {}) => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: given });
    if (isError) throw new Error(content[0].text);
    return structuredContent;
  };
  const delegate = async (spec) => {
    const { turn } = await call("delegate", { worker: "helper", ...spec });
    await call("wait_for_turn", { id: turn.id });
  };
  return {
    "a turn": () => delegate({ payload }),
    "a turn with a child": () => delegate({ blocksParent: true }),
    "read a turn": () => call("get_turn", { id: KNOWN_ID }),
    status: () => call("get_capacity"),
  };
}

export const gateway = ({ server, inputs }) => ({
  "a model's call": () => callModel(fetch, `${server.url}/gateway/mock`, inputs),
});

/** Each page is loaded anew, until it shows its data. */
export async function dashboard({ server, keep }) {
  const page = await openPage(keep, server.token);
  let loads = 0;
  const load = (route, selector) => async () => {
    await page.goto(`${server.url}/?${loads++}#/${route}`, { waitUntil: "commit" });
    await page.waitForFunction((wanted) => document.querySelector(wanted) !== null, selector);
  };
  return {
    "read a turn": load(`turns/${KNOWN_ID}`, "section h2"),
    status: load("live", ".turn"),
    history: load("history", ".turn"),
    search: load(`history?search=${SEARCH}`, ".turns .empty h2"),
    report: load("report", ".report .card"),
    timeline: load("timeline", ".timeline .rows a[data-place]"),
  };
}
