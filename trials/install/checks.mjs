import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { lineFrom, run, start } from "./programs.mjs";

const CONSUMER = fileURLToPath(new URL("consumer", import.meta.url));
const TSC = fileURLToPath(new URL("../../tooling/node_modules/.bin/tsc", import.meta.url));

const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  verbatimModuleSyntax: true,
  skipLibCheck: false,
  module: "nodenext",
  target: "esnext",
  types: [],
  rootDir: ".",
};

async function checkDashboard(url) {
  const page = await fetch(url);
  assert.equal(page.status, 200, "the dashboard's page");
  const assets = (await page.text()).match(/\/assets\/[^"]+/g) ?? [];
  for (const [ending, type] of Object.entries({ ".js": /javascript/, ".css": /css/, ".svg": /svg/ })) {
    const named = assets.filter((asset) => asset.endsWith(ending));
    assert.notEqual(named.length, 0, `the page names no ${ending} file`);
    for (const asset of named) {
      const reply = await fetch(new URL(asset, url));
      assert.equal(reply.status, 200, asset);
      assert.match(reply.headers.get("content-type"), type);
      assert.notEqual(await reply.text(), "", asset);
    }
  }
}

async function checkMcp(command, place) {
  const mcp = start(command, ["mcp"], place);
  const send = (message) => mcp.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const call = async (id, method, params) => {
    send({ id, method, params });
    return JSON.parse(await lineFrom(mcp, new RegExp(`"id":${id}\\b`)));
  };
  try {
    const clientInfo = { name: "install-check", version: "1" };
    await call(1, "initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    send({ method: "notifications/initialized" });
    const reply = await call(2, "tools/call", { name: "get_capacity", arguments: {} });
    assert.equal(reply.result?.structuredContent?.running, 0, JSON.stringify(reply));
  } finally {
    mcp.child.stdin.end();
  }
  await mcp.ended;
}

/** Compiles the sample programs, then runs each. */
async function checkSamples(names, place) {
  cpSync(CONSUMER, place.cwd, { recursive: true });
  const files = names.map((name) => `${name}.mts`);
  writeFileSync(join(place.cwd, "tsconfig.json"), JSON.stringify({ compilerOptions: STRICT, files }));
  await run(TSC, [], place);
  for (const name of names) {
    const { ended, written } = start("node", [`${name}.mjs`], place);
    assert.deepEqual([name, await ended, written.stderr], [name, "running", ""]);
  }
}

/** Uses an installed package from the folder `cwd`: its command, and then the sample programs of these names. */
export async function checkInstalled(command, samples, { cwd, env }) {
  const dataDir = join(cwd, "served");
  const place = { cwd, env: { ...env, TURNGATE_DATA_DIR: dataDir } };
  const server = start(command, ["serve", "--port", "0", "--max-running", "1"], place);
  try {
    await lineFrom(server, /Dashboard:/);
    await checkDashboard(JSON.parse(readFileSync(join(dataDir, "server.json"), "utf8")).url);
    assert.equal(await run(command, ["run", "--", "node", "-p", "'TURNGATE_TURN_ID' in process.env"], place), "true");
    await checkMcp(command, place);
    if (samples.length > 0) await checkSamples(samples, place);
  } finally {
    server.child.kill();
  }
  await server.ended;
}
