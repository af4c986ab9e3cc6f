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
  target: "es2022",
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

/** Compiles the sample program of one export, then runs it. */
async function checkExport(name, place) {
  const config = `tsconfig.${name}.json`;
  writeFileSync(join(place.cwd, config), JSON.stringify({ compilerOptions: STRICT, files: [`${name}.mts`] }));
  const files = await run(TSC, ["--project", config, "--listFiles"], place);
  assert.equal(/node_modules\/@?effect\//.test(files), name === "effect", `whether ${name} needs Effect's types`);
  assert.equal(await run("node", [`${name}.mjs`], place), "running");
}

/** Uses an installed package from the folder `cwd`. A global install has no exports to import. */
export async function checkInstalled({ command, cwd, hasExports }, passed) {
  const dataDir = join(cwd, "served");
  const place = { cwd, env: { TURNGATE_DATA_DIR: dataDir } };
  const server = start(command, ["serve", "--port", "0", "--max-running", "1"], place);
  try {
    await lineFrom(server, /Dashboard:/);
    await checkDashboard(JSON.parse(readFileSync(join(dataDir, "server.json"), "utf8")).url);
    passed("serve, and the dashboard's files");
    assert.equal(await run(command, ["run", "--", "node", "-p", "'TURNGATE_TURN_ID' in process.env"], place), "true");
    passed("run");
    await checkMcp(command, place);
    passed("mcp");
    if (hasExports) cpSync(CONSUMER, cwd, { recursive: true });
    for (const name of hasExports ? ["index", "client", "effect", "testing"] : []) {
      await checkExport(name, place);
      passed(`the ${name} export type-checks and runs`);
    }
  } finally {
    server.child.kill();
  }
  await server.ended;
}
