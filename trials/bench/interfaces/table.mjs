import { closingAfter, median } from "../embedded/measure.mjs";
import { scratchFolder } from "../embedded/scratch.mjs";
import { withRig } from "../gateway/rig.mjs";
import { scaled } from "../load.mjs";
import { startServer } from "../server.mjs";
import { fill, inputsOf, SIZES } from "./inputs.mjs";
import { callModel, embedded, onEffect, remote } from "./libraries.mjs";
import { bareNode, command, hooks } from "./programs.mjs";
import { dashboard, gateway, http, mcp } from "./protocols.mjs";

const LEAST_RUNS = 5;
const LEAST_MS = scaled(300);
const { small, large } = SIZES;

export const method = `each feature through each interface that has it, in ms, small and then large, at durability "process".
The median of at least ${LEAST_RUNS} runs and ${LEAST_MS} ms, after as many. Small and large are ${small.waiting} and ${large.waiting} waiting turns,
${small.ended} and ${large.ended} ended turns with a request each, ${small.tenants} and ${large.tenants} tenants, payloads of ${small.records} and ${large.records} records,
calls of ${small.messages} and ${large.messages} messages, and batches of ${small.items} and ${large.items}. Effect 4 needs Node 22.19. BENCH_INTERFACES is a pattern for the interfaces to time.`;

const hasEffect4 = Number.parseInt(process.versions.node, 10) >= 22;

const INTERFACES = {
  "no gate": (rig) => ({
    "a model's call": () => callModel(fetch, rig.providerUrl, rig.inputs),
    "start Node": () => bareNode(rig),
  }),
  embedded,
  "Effect 3": onEffect("effect"),
  ...(hasEffect4 && { "Effect 4": onEffect("effect4") }),
  remote,
  HTTP: http,
  MCP: mcp,
  gateway,
  dashboard,
  command,
  hooks,
};

async function medianMs(act) {
  const times = [];
  for (const beganAt = performance.now(); times.length < LEAST_RUNS || performance.now() - beganAt < LEAST_MS; ) {
    const startedAt = performance.now();
    await act();
    times.push(performance.now() - startedAt);
  }
  return median(times);
}

async function timeAll(size, providerUrl, note) {
  const wanted = new RegExp(process.env.BENCH_INTERFACES ?? "");
  await closingAfter(async (keepToEnd) => {
    let queueUp;
    const flags = ["--durability", "process"];
    const server = keepToEnd(await startServer(flags, {}, async (dataDir) => (queueUp = await fill(dataDir, size))));
    await queueUp((spec) => server.call("POST", "/v1/turns", spec));
    await server.call("PATCH", "/v1/settings", { providers: { mock: { upstream: providerUrl } } });
    for (const [name, open] of Object.entries(INTERFACES).filter(([each]) => wanted.test(each))) {
      await closingAfter(async (keep) => {
        const newStore = async () => {
          const dataDir = scratchFolder(keep);
          return { dataDir, queueUp: await fill(dataDir, size) };
        };
        const features = await open({ server, providerUrl, inputs: inputsOf(size), keep, newStore });
        // Reads go first, since the timed turns add to the history.
        for (const [feature, act] of Object.entries(features).reverse()) {
          await medianMs(act);
          note(feature, name, await medianMs(act));
        }
      });
    }
  });
}

export const run = () =>
  withRig(async (rig) => {
    const { url } = await rig.mock({});
    const rows = {};
    const note = (feature, name, ms) => {
      rows[feature] ??= {};
      rows[feature][name] = [rows[feature][name] ?? [], Number(ms.toPrecision(2))].flat().join(", ");
    };
    for (const size of [small, large]) await timeAll(size, url, note);
    return rows;
  });
