// Plays the gateway's mixed load through each SDK with only its `fetch` changed, and fails unless every caller fares as it must.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connectGate, openGate } from "turngate";
import { startBuiltServer } from "./built-server.mjs";
import { IDLE_TIMEOUT_MS, PATIENCE_MS, playMixedLoad, SDKS, startFaultyProvider } from "./mixed-load.mjs";

const names = Object.keys(SDKS);
const settings = { providers: Object.fromEntries(names.map((name) => [name, { idleTimeoutMs: IDLE_TIMEOUT_MS }])) };

async function play(gate, sdk) {
  const provider = await startFaultyProvider(SDKS[sdk].api);
  try {
    const classes = await playMixedLoad(sdk, provider.url, provider, gate.fetch({ provider: sdk }));
    return classes.map(({ name, isDoomed, results }) => {
      const failed = results.filter(({ ok }) => !ok).length;
      const longestMs = Math.round(Math.max(...results.map(({ ms }) => ms)));
      // A call that cannot be served must hear so before its caller gives up.
      const passed = failed === (isDoomed ? results.length : 0) && longestMs < PATIENCE_MS;
      return { sdk, callers: name, calls: results.length, failed, "longest ms": longestMs, passed };
    });
  } finally {
    provider.close();
  }
}

async function playAll(title, gate) {
  try {
    const rows = (await Promise.all(names.map((sdk) => play(gate, sdk)))).flat();
    const { turns } = await gate.list({ kind: "request", state: "running" });
    console.log(`${title}: ${turns.length} requests still hold a slot.`);
    console.table(rows);
    if (turns.length > 0 || rows.some(({ passed }) => !passed)) process.exitCode = 1;
  } finally {
    await gate.close();
  }
}

const dataDir = mkdtempSync(join(tmpdir(), "turngate-fetch-"));
const server = await startBuiltServer(settings);
try {
  await playAll("An embedded gate", await openGate({ dataDir, settings, durability: "process" }));
  const token = readFileSync(join(server.dataDir, "client.token"), "utf8").trim();
  await playAll("A remote gate, with a client's token", await connectGate({ url: server.url, token }));
} finally {
  await server.close();
  rmSync(dataDir, { recursive: true, force: true });
}
console.log(process.exitCode ? "Failed." : "Passed.");
