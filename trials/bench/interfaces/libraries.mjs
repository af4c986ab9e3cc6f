// The embedded and remote gates, and the two Effect services. Each gives its features by name.
import { cpSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { importBuilt } from "../built-package.mjs";
import { scratchFolder } from "../embedded/scratch.mjs";
import { KNOWN_ID, SEARCH } from "./inputs.mjs";

const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
const EFFECTS = { effect: "trials/bench/node_modules/effect", effect4: "node_modules/effect" };

/** `nothing` is empty work, and the features are whatever the gate's methods return: promises or effects. */
function featuresOf(gate, nothing, { payload, items }) {
  let cap = 500;
  return {
    "a turn": () => gate.run({ payload }, nothing),
    "a turn with a child": () => gate.run({}, (turn) => turn.delegate({}, nothing)),
    "a turn with a tool": () => gate.run({}, (turn) => turn.tool({ profile: "suite" }, nothing)),
    "a batch": () => gate.batch(items, {}, nothing),
    "read a turn": () => gate.get(KNOWN_ID),
    status: () => gate.status(),
    history: () => gate.list({ state: "ended", order: "newest", limit: 50, foldRequests: true }),
    search: () => gate.list({ search: SEARCH }),
    report: () => gate.report(),
    "change a setting": () => gate.updateSettings({ maxRunningTurns: (cap ^= 1) }),
  };
}

export async function callModel(fetch, url, { call }) {
  const reply = await fetch(`${url}/v1/chat/completions`, call);
  if (!(await reply.text()).endsWith("[DONE]\n\n")) throw new Error(`A call failed with status ${reply.status}.`);
}

function ofPlain(gate, { inputs, providerUrl }) {
  const gated = gate.fetch({ provider: "mock" });
  return { ...featuresOf(gate, async () => {}, inputs), "a model's call": () => callModel(gated, providerUrl, inputs) };
}

export async function embedded(rig) {
  const { openGate } = await importBuilt("turngate");
  const { dataDir, queueUp } = await rig.newStore();
  const gate = rig.keep(await openGate({ dataDir, durability: "process" }));
  await queueUp(gate.submit);
  return ofPlain(gate, rig);
}

export async function remote(rig) {
  const { connectGate } = await importBuilt("turngate/client");
  return ofPlain(rig.keep(await connectGate({ dataDir: rig.server.dataDir })), rig);
}

/** A copy of the package, which finds this version of Effect as a user's project would. */
function importerBeside(keep, effect) {
  const folder = scratchFolder(keep);
  for (const name of ["dist", "migrations", "package.json"])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(realpathSync(join(ROOT, effect)), join(folder, "node_modules/effect"));
  for (const name of ["@opentelemetry", "systeminformation"])
    symlinkSync(join(ROOT, "node_modules", name), join(folder, "node_modules", name));
  const { resolve } = createRequire(join(folder, "package.json"));
  return (specifier) => import(pathToFileURL(resolve(specifier).replace("/dist/cjs/", "/dist/esm/")).href);
}

export const onEffect = (name) => async (rig) => {
  const load = importerBeside(rig.keep, EFFECTS[name]);
  const [Effect, ManagedRuntime, { layer, Turngate }] = await Promise.all(
    ["effect/Effect", "effect/ManagedRuntime", `turngate/${name}`].map(load),
  );
  const { dataDir, queueUp } = await rig.newStore();
  const runtime = ManagedRuntime.make(layer({ dataDir, durability: "process" }));
  rig.keep({ close: () => runtime.dispose() });
  const gate = await runtime.runPromise(
    Effect.gen(function* () {
      return yield* Turngate;
    }),
  );
  await queueUp((spec) => runtime.runPromise(gate.submit(spec)));
  const gated = await runtime.runPromise(gate.fetch({ provider: "mock" }));
  const effects = Object.entries(featuresOf(gate, () => Effect.void, rig.inputs));
  return {
    ...Object.fromEntries(effects.map(([feature, effectOf]) => [feature, () => runtime.runPromise(effectOf())])),
    "a model's call": () => callModel(gated, rig.providerUrl, rig.inputs),
  };
};
