import { afterEach, expect, test, vi } from "vitest";
import { macosTable } from "./portable-tables.ts";
import { openProcesses } from "./processes.ts";

const STARTED = "Fri Dec  4 08:00:00 2026";
const AGENTS = [1, 2, 3, 4, 5, 6].map((count) => ({
  pid: 5_000_000 + 10 * count,
  startTime: "Fri Dec 4 08:00:00 2026",
}));
const ROWS = AGENTS.flatMap(({ pid }) => [
  `${pid} 1 ${pid} Ss 204800 0:01.50 ttys00${(pid / 10) % 10} ${STARTED} claude`,
  `${pid + 1} ${pid} ${pid} S 51200 0:00.10 ?? ${STARTED} node`,
]);

/** A Mac with six agents, whose `ps` counts its full listings. */
function openMac() {
  vi.useFakeTimers({ toFake: ["performance"] });
  const mac = { listings: 0, commandLines: 0 };
  const run = async (file, args) => {
    if (file.endsWith("top")) return "";
    if (args.includes("command=")) {
      mac.commandLines++;
      return AGENTS.map(({ pid }) => `${pid + 1} node /p/node_modules/mcp-files/index.js --key secret`).join("\n");
    }
    if (!args.includes("-A")) return ROWS.filter((row) => row.startsWith(`${args[1]} `)).join("\n");
    mac.listings++;
    return ROWS.join("\n");
  };
  const processes = openProcesses(macosTable(run));
  const watch = AGENTS.map((process) => ({ process, orphans: [], marks: [] }));
  async function tenSeconds(orders) {
    mac.listings = 0;
    for (let step = 0; step < 100; step++) {
      vi.advanceTimersByTime(100);
      await processes.measure({ measure: [], watch, ...orders });
      await processes.ancestorsOf(AGENTS[0].pid + 1);
      await processes.identify(AGENTS[1].pid);
    }
    return mac.listings;
  }
  return { processes, watch, tenSeconds, mac };
}

afterEach(() => void vi.useRealTimers());

test("case 140: on macOS six sessions take one listing a second, and none while they are idle", async () => {
  const { tenSeconds } = openMac();
  expect(await tenSeconds({ atWork: [{ id: "a", revision: 0, threadId: "a" }] })).toBe(10);
  expect(await tenSeconds({})).toBe(0);
});

test("a close look lists an idle Mac's sessions, with their terminals and helpers", async () => {
  const { processes, watch } = openMac();
  const { trees } = (await processes.measure({ measure: [], watch, isCloseLook: true })).processes();
  expect(trees[0]).toMatchObject({
    isAlive: true,
    terminal: "ttys001",
    bytes: 200 * 2 ** 20,
    branches: [{ name: "mcp-files", bytes: 50 * 2 ** 20 }],
  });
});

test("a Mac's interpreters are named by one `ps`, and by none while nobody looks", async () => {
  const { tenSeconds, mac } = openMac();
  await tenSeconds({ atWork: [{ id: "a", revision: 0, threadId: "a" }] });
  expect(mac.commandLines).toBe(0);
  await tenSeconds({ isCloseLook: true });
  expect(mac.commandLines).toBe(1);
});
