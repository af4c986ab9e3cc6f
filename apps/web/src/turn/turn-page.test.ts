import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { CLI } from "../../../../tooling/layout.mjs";
import { test } from "../testing/browser.ts";
import { button, expectFitForAll, fill, LEASE_MS, labels, submit } from "../testing/turns.ts";

test("a turn's page follows it from waiting to its end, with each action", async ({ server, open }) => {
  const id = "a/b?c #1";
  const path = `/v1/turns/${encodeURIComponent(id)}`;
  const spec = { id, label: "<b>mine</b>", threadId: "t", provider: "acme", memoryBytes: 2 ** 29 };
  await fill(server, "hog", { id: "ahead", label: "ahead", threadId: "t" }, spec);
  const page = await open();
  const region = (name: string) => page.getByRole("region", { name, exact: true });
  const act = async (action: string, said: string) => {
    await button(page, `${action}: <b>mine</b> on thread t`).press("Enter");
    await page.getByRole("status").getByText(`${said}: <b>mine</b> on thread t`).waitFor();
  };
  await page.getByRole("link", { name: "<b>mine</b>" }).press("Enter");
  await page.getByRole("heading", { name: "Waiting for an earlier turn on this thread" }).waitFor();
  await region("State").getByRole("link", { name: "ahead" }).waitFor();
  await region("Waits by reason").getByText("Thread order").waitFor();

  const client = await open({ role: "client" });
  await client.goto(page.url());
  await client.getByRole("heading", { name: "<b>mine</b>" }).waitFor();
  expect(await client.getByRole("main").locator("button, select").count()).toBe(0);
  await client.goto(`${server.url}/#/turns/nobody`);
  await client.getByRole("alert").getByText("nobody").waitFor();
  await client.close();

  await page.getByLabel("Priority", { exact: true }).selectOption("interactive");
  await act("Change priority", "Set to interactive");
  expect(await server.api("GET", path)).toMatchObject({ priority: "interactive" });
  await page.getByLabel("Place in its thread").selectOption({ label: "1 of 2: before ahead" });
  await act("Move", "Moved");
  await page.getByRole("heading", { name: "Waiting for a free slot" }).waitFor();
  await expectFitForAll(page);
  await act("Start now", "Started");

  await submit(
    server,
    { label: "child", parentId: id },
    { label: "own tool", kind: "tool", parentId: id },
    { label: "called tool", kind: "tool", callerId: id },
    { label: "call", kind: "request", callerId: id, provider: "acme" },
  );
  await expect.poll(async () => (await labels(region("Tools"))).sort()).toEqual(["called tool", "own tool"]);
  await expect.poll(() => labels(region("Requests"))).toEqual(["call"]);
  await act("Stop", "Asked to stop");
  await server.api("POST", `${path}/finish`, { outcome: "cancelled", usage: { inputTokens: 1200, outputTokens: 34 } });
  await region("State").getByText("Cancelled").waitFor();
  await page.getByRole("heading", { name: "It was asked to stop" }).waitFor();
  expect(await region("Memory, CPU and tokens").textContent()).toMatch(/512 MiB.*Input tokens1,200Output tokens34/);
  expect(await region("Details").textContent()).toContain("Attempts1");

  await region("Children").getByRole("link", { name: "child" }).press("Enter");
  await region("Details").getByRole("link", { name: "<b>mine</b>" }).waitFor();
  await button(page, "Remove: child").press("Enter");
  await page.getByRole("heading", { name: "It was removed while it waited" }).waitFor();
});

test("a shared link survives signing in, by a link in another tab or by a token", async ({ server, open }) => {
  await submit(server, "shared");
  const page = await open({ role: null });
  await page.goto(`${server.url}/#/turns/shared`);
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain("shared");
  const tab = await page.context().newPage();
  await tab.goto(await server.signInLink());
  await tab.getByRole("heading", { name: "shared" }).waitFor();

  const other = await open({ role: null });
  await other.goto(`${server.url}/#/turns/shared`);
  await other.getByLabel("Token").fill(server.token("client"));
  await other.keyboard.press("Enter");
  await other.getByRole("heading", { name: "shared" }).waitFor();
});

test("case 171: the run time and the requests' tokens are those of show", async ({ server, open }) => {
  await submit(server, "work");
  for (const id of ["one", "two"]) {
    await submit(server, { id, kind: "request", callerId: "work", provider: "acme" });
    await server.api("POST", `/v1/turns/${id}/finish`, { usage: { inputTokens: 300, outputTokens: 20 } });
  }
  await server.api("POST", "/v1/turns/work/finish", { usage: { inputTokens: 7, outputTokens: 5 } });
  const shown = execFileSync(process.execPath, [CLI, "show", "--data-dir", server.dataDir, "work"], {
    encoding: "utf8",
    env: { HOME: server.dir },
  });
  expect(shown).toMatch(/^Tokens +7 in, 5 out\nTokens of requests +600 in, 40 out$/m);
  const page = await open();
  await page.goto(`${server.url}/#/turns/work`);
  const textOf = (name: string) => page.getByRole("region", { name, exact: true }).textContent();
  expect(await textOf("Details")).toContain(`Ran${/^Ran +(.+)$/m.exec(shown)?.[1]}`);
  expect(await textOf("Memory, CPU and tokens")).toContain("Input tokens7Output tokens5");
  expect(await textOf("Tokens of requests")).toContain("Input tokens600Output tokens40");
});

test("cases 169 and 170: the boxes show the turn's present place and priority, and offer any other", async ({
  server,
  open,
}) => {
  await fill(server, "hog");
  await server.submitMany(148, { label: "same", threadId: "t", leaseMs: LEASE_MS });
  await submit(server, { id: "mine", threadId: "t" }, { id: "end", threadId: "t" });
  const page = await open();
  await page.goto(`${server.url}/#/turns/mine`);
  const [place, priority] = [page.getByLabel("Place in its thread"), page.getByLabel("Priority", { exact: true })];
  const shows = (text: string) => expect.poll(() => place.locator("option:checked").textContent()).toBe(text);
  await shows("149 of 150: where it is now");
  const texts = await place.locator("option").allTextContents();
  expect(new Set(texts.map((text) => text.replace(/^\d+/, ""))).size).toBe(150);
  expect(await button(page, "Move: mine on thread t").isDisabled()).toBe(true);

  await place.selectOption({ index: 119 });
  await button(page, "Move: mine on thread t").press("Enter");
  await shows("120 of 150: where it is now");
  await page.reload();
  await shows("120 of 150: where it is now");

  await priority.selectOption("background");
  await priority.selectOption("normal");
  await server.api("PATCH", "/v1/turns/mine", { priority: "interactive" });
  await server.api("POST", "/v1/turns/mine/move", { before: null });
  await expect.poll(() => priority.inputValue()).toBe("interactive");
  await shows("150 of 150: where it is now");
  expect(await button(page, "Change priority: mine on thread t").isDisabled()).toBe(true);
});
