import type { Settings, Status } from "@turngate/contracts";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { expectNoAxeViolations, test } from "../testing/browser.ts";
import type { TestServer } from "../testing/server.ts";

const stored = (server: TestServer) => expect.poll(() => server.api<Settings>("GET", "/v1/settings"));
const change = (server: TestServer, patch: unknown) => server.api("PATCH", "/v1/settings", patch);
const hostOf = async (server: TestServer) => (await server.api<Status>("GET", "/v1/status")).hosts[0]?.name ?? "";
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const toggle = (page: Page, name: string, checked: boolean) => page.getByRole("switch", { name, checked });

/** What a screen reader says after the label of an invalid field. */
const faultOf = (field: Locator) =>
  expect.poll(() =>
    field.evaluate((input) => {
      const [id = ""] = input.getAttribute("aria-describedby")?.split(" ") ?? [];
      return input.getAttribute("aria-invalid") === "true" ? document.getElementById(id)?.textContent : null;
    }),
  );

async function toSettings(opening: Promise<Page>) {
  const page = await opening;
  await page.getByRole("navigation").getByRole("link", { name: "Settings" }).click();
  await page.getByRole("heading", { name: "Settings", level: 1 }).waitFor();
  return page;
}

test("both switches and pause change the server, and a bad number changes nothing", async ({ server, open }) => {
  const page = await toSettings(open());
  await page.getByText(`Changes apply to ${await hostOf(server)}.`).waitFor();
  await toggle(page, "Pace new turns by host load", false).click();
  await toggle(page, "Limit running turns", false).press("Space");
  await toggle(page, "Pause new turns", false).click();
  await stored(server).toMatchObject({ paceByHostLoad: true, maxRunningTurns: 4, paused: true });

  const cap = page.getByLabel("Turns at once");
  await cap.fill("2000");
  await cap.press("Enter");
  await faultOf(cap).toBe("Enter a whole number from 1 to 1024.");
  await stored(server).toMatchObject({ maxRunningTurns: 4 });
  await cap.fill("7");
  await button(page, "Save").click();
  await stored(server).toMatchObject({ maxRunningTurns: 7 });

  await toggle(page, "Pace new turns by host load", true).click();
  const lifted = page.waitForRequest((request) => request.postData() === '{"maxRunningTurns":"none"}');
  await toggle(page, "Limit running turns", true).click();
  await lifted;
  await stored(server).toMatchObject({ paceByHostLoad: false, maxRunningTurns: null });
  await toggle(page, "Limit running turns", false).click();
  await stored(server).toMatchObject({ maxRunningTurns: 7 });
});

test("the only host's own value is shown, and does not hide a change", async ({ server, open }) => {
  const host = await hostOf(server);
  await change(server, { maxRunningTurns: 9, hosts: { [host]: { maxRunningTurns: 2, memory: { rampMs: 5 } } } });
  const page = await toSettings(open());
  expect(await page.getByLabel("Turns at once").inputValue()).toBe("2");
  await toggle(page, "Limit running turns", true).click();
  await toggle(page, "Limit running turns", false).waitFor();
  await stored(server).toHaveProperty("hosts", { [host]: { memory: { rampMs: 5 } } });
});

test("limits are added, edited and removed, with the server's refusals beside their fields", async ({
  server,
  open,
}) => {
  const page = await toSettings(open());
  await button(page, "Add limit").click();
  await button(page, "Save limit").click();
  const name = page.getByLabel("Name", { exact: true });
  await faultOf(name).toBe("Enter a name.");
  await name.fill("api.example");
  await page.getByLabel("Adaptive").check();
  await page.getByLabel("Minimum at once").fill("9");
  await page.getByLabel("Maximum at once").fill("8");
  await page.getByLabel("Upstream URL").fill("nowhere");
  await button(page, "Save limit").click();
  await faultOf(page.getByLabel("Upstream URL")).toContain("Must be an http or https URL");
  await page.getByLabel("Upstream URL").fill(server.url);
  await button(page, "Save limit").click();
  await faultOf(page.getByLabel("Minimum at once")).toBe("Must be at most max (8); got 9.");
  await page.getByLabel("Minimum at once").fill("2");
  await button(page, "Save limit").click();
  await page.getByText("2 to 8 at once, adaptive").waitFor();

  await button(page, "Add limit").click();
  await page.getByLabel("Applies to").selectOption("model");
  await page.getByLabel("Provider", { exact: true }).fill("api.example");
  await name.fill("<b>large</b>");
  await page.getByLabel("Tokens per minute").fill("40,000");
  await button(page, "Save limit").click();
  await page.getByText("api.example / <b>large</b>").waitFor();

  await button(page, "Edit provider api.example").click();
  await page.getByLabel("Adaptive").uncheck();
  await page.getByLabel("Running at once").fill("3");
  await button(page, "Save limit").click();
  await stored(server).toHaveProperty("providers", {
    "api.example": { maxConcurrent: 3, upstream: server.url, models: { "<b>large</b>": { tokensPerMinute: 40_000 } } },
  });

  await button(page, "Remove provider api.example").click();
  await page.getByText("with its upstream and its model's limits?").waitFor();
  await button(page, "Remove limit").click();
  await stored(server).toHaveProperty("providers", {});
});

test("a change made elsewhere shows, and spares the fields being edited", async ({ server, open }) => {
  await change(server, { maxRunningTurns: 2, pools: { browser: { maxConcurrent: 1 } } });
  const page = await toSettings(open());
  const cap = page.getByLabel("Turns at once");
  await cap.fill("12");
  await button(page, "Edit pool browser").click();
  await page.getByLabel("Running at once").fill("5");
  const pools = { browser: { maxConcurrent: 2, requestsPerMinute: 30 } };
  await change(server, { maxRunningTurns: 3, paceByHostLoad: true, pools });

  await toggle(page, "Pace new turns by host load", true).waitFor();
  expect(await cap.inputValue()).toBe("12");
  expect(await page.getByLabel("Requests per minute").inputValue()).toBe("30");
  await button(page, "Save limit").click();
  await stored(server).toHaveProperty("pools", { browser: { maxConcurrent: 5, requestsPerMinute: 30 } });
  await cap.press("Escape");
  expect(await cap.inputValue()).toBe("3");
});

test("nothing can be changed with a client token, or while disconnected", async ({ server, open }) => {
  await change(server, { pools: { browser: { maxConcurrent: 1 } } });
  const enabled = (page: Page) => page.locator(".settings :is(button, input):enabled").count();
  const client = await toSettings(open({ role: "client" }));
  await client.getByText("Read-only: this is a client token").waitFor();
  expect(await enabled(client)).toBe(0);
  await client.close();

  const page = await toSettings(open());
  await page.getByLabel("Turns at once").fill("6");
  await server.stop();
  await page.getByText("Read-only until the connection is back").waitFor();
  expect(await enabled(page)).toBe(0);
  await server.start();
  await button(page, "Save and turn on").click();
  await stored(server).toMatchObject({ maxRunningTurns: 6 });
});

test("with several hosts it changes the chosen one, and offers only what is reported", async ({ server, open }) => {
  await change(server, { maxRunningTurns: 8 });
  const page = await toSettings(open());
  // This server has one host and every capability, so the page is told of another state.
  await page.addInitScript(() => {
    Reflect.deleteProperty(window, "SharedWorker");
    const parse = JSON.parse;
    JSON.parse = (text) =>
      parse(text, (key, value) => {
        if (key === "capabilities") return { ...value, paceByHostLoad: false, quotas: false };
        return key === "hosts" && Array.isArray(value) ? [...value, { ...value[0], name: "spare" }] : value;
      });
  });
  await page.reload();
  await page.getByText("Changes apply to all hosts.").waitFor();
  expect(await page.getByText(/Pace new turns|Add limit/).count()).toBe(0);

  await page.getByLabel("Host to change").selectOption("spare");
  await page.getByLabel("Turns at once").fill("2");
  await button(page, "Save").click();
  await stored(server).toMatchObject({ maxRunningTurns: 8, hosts: { spare: { maxRunningTurns: 2 } } });
  const limit = page.getByRole("switch", { name: "Limit running turns" });
  await limit.and(page.locator('[aria-busy="false"]')).click();
  await stored(server).toMatchObject({ maxRunningTurns: 8, hosts: { spare: { maxRunningTurns: "none" } } });
  await expect.poll(() => limit.getAttribute("aria-checked")).toBe("false");
  await button(page, "Use the limit for all hosts").click();
  await stored(server).toHaveProperty("hosts", { spare: {} });
});

test.for([
  { theme: "light", width: 1280 },
  { theme: "dark", width: 375 },
] as const)("is accessible in $theme at $width px", async ({ theme, width }, { server, open }) => {
  await change(server, {
    maxRunningTurns: 4,
    providers: { openai: { maxConcurrent: { min: 2, max: 32 }, models: { ["long".repeat(30)]: { burstMs: 500 } } } },
  });
  const page = await toSettings(open({ theme, viewport: { width, height: 800 } }));
  await button(page, "Edit provider openai").click();
  await page.getByLabel("Tokens per minute").fill("many");
  await button(page, "Save limit").click();
  await faultOf(page.getByLabel("Tokens per minute")).toContain("whole number");
  await expectNoAxeViolations(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
});

test.for(["History (turns)", "History (days)"])(
  "case 115: 0 in %s says how much it deletes, and asks",
  async (label, { server, open }) => {
    for (const id of ["a", "b"]) {
      await server.api("POST", "/v1/turns", { id });
      await server.api("POST", `/v1/turns/${id}/finish`, {});
    }
    const page = await toSettings(open());
    const field = page.getByLabel(label);
    const dialog = page.getByRole("dialog", { name: "Delete history?" });
    await field.fill("0");
    await field.press("Enter");
    await dialog.getByText("deletes 2 ended turns").waitFor();
    await expectNoAxeViolations(page);
    // A second Enter is the safe answer.
    await page.keyboard.press("Enter");
    await dialog.waitFor({ state: "detached" });
    await stored(server).toMatchObject({ maxHistory: 200_000, historyMs: 604_800_000 });

    await field.press("Enter");
    await button(page, "Delete and save").press("Enter");
    await expect.poll(() => server.api("GET", "/v1/turns")).toMatchObject({ turns: [] });
  },
);
