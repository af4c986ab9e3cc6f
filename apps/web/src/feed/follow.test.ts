import type { TurnPage, TurnSpec } from "@turngate/contracts";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { test } from "../testing/browser.ts";
import type { Role, TestServer } from "../testing/server.ts";

const submit = (server: TestServer, id: string, spec: TurnSpec = {}) =>
  server.api("POST", "/v1/turns", { id, label: id, leaseMs: 600_000, ...spec });
const labels = (page: Page) => page.getByTestId("label").allTextContents();
const shows = (page: Page, ...expected: string[]) => expect.poll(() => labels(page)).toEqual(expected);

/** Another tab of the same browser, which shares its six connections. */
async function openTab(beside: Page, server: TestServer, role: Role) {
  const tab = await beside.context().newPage();
  await tab.addInitScript((token) => sessionStorage.setItem("turngate.token", token), server.token(role));
  await tab.goto(server.url);
  return tab;
}

test("eight tabs with two tokens all follow and act, and outlive the first", async ({ server, open }) => {
  await server.api("PATCH", "/v1/settings", { maxRunningTurns: 1 });
  for (const id of ["a", "b"]) await submit(server, id);
  const first = await open();
  const tabs: Page[] = [];
  for (let n = 0; n < 7; n++) tabs.push(await openTab(first, server, n % 2 ? "client" : "operator"));
  for (const tab of tabs) await shows(tab, "a", "b");
  expect(await tabs[1].getByRole("button", { name: "Start now" }).count()).toBe(0);
  await first.getByRole("button", { name: "Sign out" }).click();
  await first.close();
  await tabs[6].getByRole("button", { name: "Start now: b" }).click();
  await submit(server, "c");
  for (const tab of tabs) await shows(tab, "a", "b", "c");
  expect(await server.api("GET", "/v1/turns/b")).toMatchObject({ state: "running" });
});

test("without a shared worker, a tab out of sight gives up its connection, and catches up", async ({
  server,
  open,
}) => {
  const page = await open();
  await page.addInitScript(() => Reflect.deleteProperty(window, "SharedWorker"));
  await page.reload();
  await submit(server, "a");
  await shows(page, "a");
  const setHidden = (value: boolean) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  const closed = page.waitForEvent("requestfailed", (request) => request.url().includes("/v1/events"));
  await setHidden(true);
  await closed;
  await submit(server, "b");
  await setHidden(false);
  await shows(page, "a", "b");
});

test("tells the truth with storage denied, a wrong clock and a frozen server", async ({ server, open }) => {
  const page = await open({ role: null });
  await page.addInitScript(() => {
    const denied = () => {
      throw new DOMException("Access is denied for this document.", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "SharedWorker"])
      Object.defineProperty(window, name, { get: denied });
  });
  await page.clock.setFixedTime(Date.now() + 600_000);
  await page.goto("about:blank");
  await page.goto(await server.signInLink());
  await page.getByRole("button", { name: "Switch to the dark theme" }).click();
  await page.getByRole("button", { name: "Switch to the light theme" }).waitFor();
  await submit(server, "a");
  await page.getByText(/^for \d\d? s$/).waitFor();

  server.signal("SIGSTOP");
  // The stream itself is given up only after 45 s.
  await page.getByText("Disconnected.").waitFor({ timeout: 20_000 });
  server.signal("SIGCONT");
  await page.getByText("Connected", { exact: true }).waitFor();
});

test("shows the server's order through priorities, tenants' weights and moves", async ({ server, open }) => {
  await server.api("PATCH", "/v1/settings", { paused: true });
  const page = await open({ viewport: { width: 1280, height: 1400 } });
  const agrees = async (...expected: string[]) => {
    const { turns } = await server.api<TurnPage>("GET", "/v1/turns?state=waiting");
    const positions = new Map(turns.map(({ id, waitingOn }) => [id, `#${waitingOn.position} in line`]));
    await shows(page, ...expected);
    await expect
      .poll(() => page.getByText(/^#\d+ in line$/).allTextContents())
      .toEqual(expected.map((id) => positions.get(id)));
  };
  for (const id of ["a1", "a2", "a3", "b1", "b2", "b3"]) await submit(server, id, { tenant: id[0] });
  await agrees("a1", "b1", "a2", "b2", "a3", "b3");
  await server.api("PATCH", "/v1/settings", { tenants: { b: { weight: 4 } } });
  await agrees("b1", "b2", "b3", "a1", "a2", "a3");
  await server.api("PATCH", "/v1/turns/a3", { priority: "interactive" });
  for (const id of ["t1", "t2"]) await submit(server, id, { threadId: "t", priority: "background", tenant: id });
  await server.api("POST", "/v1/turns/t2/move", { before: "t1" });
  await agrees("a3", "b1", "b2", "b3", "a1", "a2", "t2", "t1");
});

test("history and the report do not wait for the snapshot of the queue", async ({ server, open }) => {
  await submit(server, "done");
  await server.api("POST", "/v1/turns/done/finish", {});
  const page = await open();
  // The tab reads the stream itself, and gets nothing of it but the first clock event.
  await page.addInitScript(() => {
    Reflect.deleteProperty(window, "SharedWorker");
    const send = window.fetch;
    const clock = `data: ${JSON.stringify({ type: "clock", now: new Date().toISOString() })}\n\n`;
    window.fetch = async (url, init) => {
      const reply = await send(url, init);
      if (!String(url).includes("/v1/events")) return reply;
      const start = (stream) => stream.enqueue(new TextEncoder().encode(clock));
      return new Response(new ReadableStream({ start }), reply);
    };
  });
  await page.goto(`${server.url}/?again#/history`);
  await shows(page, "done");
  await page.getByRole("link", { name: "Report" }).click();
  await page.getByRole("heading", { name: "Tuning report" }).waitFor();
  await page.getByRole("link", { name: "Live" }).click();
  await page.getByRole("heading", { name: "Connecting to the server" }).waitFor();
});
