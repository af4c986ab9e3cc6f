import { once } from "node:events";
import { expect } from "vitest";
import { expectNoAxeViolations, test } from "../../testing/browser.ts";
import { openAgent, startShell } from "../../testing/example.ts";
import { button, submit } from "../../testing/turns.ts";

/** A process with one child. */
const startResident = () => startShell("sleep 300 & wait");

test("shows what sessions hold, cleans what a dead one left, and force-stops an idle one", async ({ server, open }) => {
  const residents = { "<b>one</b>": startResident(), two: startResident() };
  for (const [threadId, { pid }] of Object.entries(residents)) {
    const { id } = await server.api("POST", "/v1/turns", { threadId, pid, leaseMs: 600_000 });
    await server.api("POST", `/v1/turns/${id}/finish`, {});
  }
  const page = await open();
  const card = page.getByRole("region", { name: "Sessions" });
  await card.getByText("In no session").waitFor();
  await card.getByText("<b>one</b>").click();
  await card
    .getByRole("listitem")
    .filter({ hasText: /^sleep.*pid \d+/, visible: true })
    .waitFor();
  await expectNoAxeViolations(page);

  const leftoverEnded = once(residents["<b>one</b>"].stdout.resume(), "end");
  residents["<b>one</b>"].kill("SIGKILL");
  await card.getByRole("button", { name: /^Clean 1 leftover/ }).press("Enter");
  await page.getByRole("dialog").getByText("left by <b>one</b>").waitFor();
  await page.getByRole("button", { name: "End them" }).press("Enter");
  await card.getByText("Ended 1 leftover.").waitFor();
  await leftoverEnded;

  const exited = once(residents.two, "exit");
  await card.getByText("two", { exact: true }).click();
  await card.getByRole("button", { name: "Force stop session: two" }).press("Enter");
  await page.getByRole("dialog").getByRole("button", { name: "Force stop" }).press("Enter");
  expect(await exited).toEqual([null, "SIGKILL"]);
});

test("the page leads with what each session is doing, and shows sharing only once it is in use", async ({
  server,
  open,
}) => {
  await server.api("PATCH", "/v1/settings", { maxRunningTurns: 1, maxRunningTools: 1 });
  const shop = await openAgent(server, "Claude Code", "shop");
  const blog = await openAgent(server, "Codex", "blog");
  const page = await open();
  const says = (name: string, text: string | RegExp) =>
    page.getByRole("group", { name, exact: true }).locator("summary").getByText(text).waitFor();
  await says("Claude Code in shop", "Ready for a prompt");
  const headings = () => page.getByRole("heading", { level: 2 }).allTextContents();
  await expect.poll(headings).toEqual(["Sessions", "Turns by thread", expect.stringMatching(/^Host /), "Agents"]);
  expect(await page.getByRole("main").textContent()).not.toMatch(/tenant|quota|share|leader/i);
  expect(await page.getByPlaceholder(/tenant|provider/).count()).toBe(0);

  await shop.tell("prompt");
  await shop.run("npm test");
  await blog.tell("prompt");
  await says("Claude Code in shop", "Running npm test");
  await says("Codex in blog", "Waiting for a free slot");
  await shop.tell("asking");
  await says("Claude Code in shop", "Waiting for your answer");

  shop.child.kill("SIGKILL");
  await says("Claude Code in shop", "It has gone, and left 1 program running");
  const leftoverEnded = once(shop.child.stdout.resume(), "end");
  await button(page, "Clean session: Claude Code in shop").press("Enter");
  await button(page, "End them").press("Enter");
  await leftoverEnded;

  await submit(server, { tenant: "acme", provider: "local" });
  await expect.poll(headings).toEqual(expect.arrayContaining(["Tenants", "Quotas"]));
  await page.getByPlaceholder("Any tenant").waitFor();
});

test("folds away the sessions past the eighth", async ({ server, open }) => {
  for (let index = 0; index < 10; index++) await openAgent(server, "Codex", `project-${index}`);
  const page = await open();
  const rows = page.getByRole("group", { name: /^Codex in/ });
  await button(page, "Show 2 smaller sessions").waitFor();
  expect(await rows.count()).toBe(8);
  await button(page, "Show 2 smaller sessions").press("Enter");
  await expect.poll(() => rows.count()).toBe(10);
});

test("the settings page lets agents operate", async ({ server, open }) => {
  const page = await open();
  await page.getByRole("link", { name: "Settings" }).first().click();
  await page.getByRole("switch", { name: "Let agents use the operator's commands" }).click();
  await expect.poll(() => server.api("GET", "/v1/settings")).toMatchObject({ agentsMayOperate: true });
});
