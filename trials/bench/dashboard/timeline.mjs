import { importBuilt } from "../built-package.mjs";
import { closingAfter, median } from "../embedded/measure.mjs";
import { startServer } from "../server.mjs";
import { openPage } from "./page.mjs";

const TURNS = 10_000;
const THREADS = 100;
const RUNS = 5;

export const method = `${TURNS} turns have run on ${THREADS} threads, and all are in view at 1280 by 800 in headless Chromium. Medians of ${RUNS}.`;

async function fill(dataDir) {
  const { openGate } = await importBuilt("turngate");
  const gate = await openGate({ dataDir, durability: "process", settings: { maxRunningTurns: THREADS } });
  const thread = async (_, number) => {
    for (let step = 0; step < TURNS / THREADS; step++)
      await gate.run({ threadId: `chat-${number}`, label: `Step ${step}` }, () => undefined);
  };
  await Promise.all(Array.from({ length: THREADS }, thread));
  await gate.close();
}

/** Runs in the page. Each time ends when the result has been painted. */
async function timeInPage(turns) {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const time = async (act, isDone) => {
    const beganMs = performance.now();
    act();
    do await frame();
    while (!isDone());
    return performance.now() - beganMs;
  };
  const find = (selector) => document.querySelector(selector);
  await time(
    () => (location.hash = "#/settings"),
    () => !find(".timeline"),
  );
  const open = await time(
    () => (location.hash = "#/timeline"),
    () => find(".timeline .rows a[data-place]"),
  );
  if (!find(".timeline h2").textContent.startsWith(turns.toLocaleString("en")))
    throw new Error("Some turns are missing");
  const scroll = await time(
    () => (find(".timeline .rows").scrollTop = 1e6),
    () => find(".timeline .rows").textContent.includes("chat-99"),
  );
  const bar = [...document.querySelectorAll(".timeline .rows a[data-place]")].at(-1);
  const point = await time(
    () => bar.dispatchEvent(new PointerEvent("pointermove", { bubbles: true })),
    () => find("[role=tooltip]"),
  );
  return { "Open the page": open, "Scroll to the last thread": scroll, "Point at a bar": point };
}

export const run = () =>
  closingAfter(async (keep) => {
    const server = keep(await startServer([], {}, fill));
    const page = await openPage(keep, server.token);
    await page.goto(`${server.url}/#/settings`);
    await page.getByRole("heading", { name: "Settings", exact: true }).waitFor();
    const runs = [];
    while (runs.length < RUNS) runs.push(await page.evaluate(timeInPage, TURNS));
    return Object.keys(runs[0]).map((action) => ({ action, ms: Math.round(median(runs.map((each) => each[action]))) }));
  });
