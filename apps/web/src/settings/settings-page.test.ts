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
  await faultOf(page.getByLabel("Minimum at once")).toBe("Must be at most 8, the value of “Maximum at once”.");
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

test("case 170: a field that was restored or only selected follows the server, and is not saved back", async ({
  server,
  open,
}) => {
  await change(server, { maxRunningTurns: 4, maxWaiting: 4, pools: { p: { maxConcurrent: 4 } } });
  const page = await toSettings(open());
  await button(page, "Edit pool p").click();
  const fields = ["Turns at once", "Most turns waiting", "Running at once"].map((label) => page.getByLabel(label));
  const values = () => expect.poll(() => Promise.all(fields.map((field) => field.inputValue())));
  const setAll = (n: number) =>
    change(server, { maxRunningTurns: n, maxWaiting: n, pools: { p: { maxConcurrent: n } } });
  for (const field of fields) for (const text of ["45", "4"]) await field.fill(text);
  await setAll(5);
  await values().toEqual(["5", "5", "5"]);

  await page.getByLabel("Turns at once").selectText();
  await setAll(6);
  await values().toEqual(["6", "6", "6"]);
  await page.keyboard.type("2");
  await values().toEqual(["2", "6", "6"]);

  await page.getByLabel("Stop grace").fill("9");
  const sent = page.waitForRequest((request) => request.method() === "PATCH");
  await page.keyboard.press("Enter");
  expect((await sent).postDataJSON()).toEqual({ stopGraceMs: 9000 });
});

test("case 175: a refusal is in the page's words, at the field that was changed", async ({ server, open }) => {
  await change(server, {
    pacing: { cpuBusy: { enter: 90, stay: 80 } },
    providers: { p: { maxConcurrent: { min: 4, max: 8 } } },
  });
  const page = await toSettings(open());
  const refuses = async (field: Locator, text: string, message: string, at = field) => {
    await field.fill(text);
    await field.press("Enter");
    await faultOf(at).toBe(message);
  };
  await page.getByText("Memory forecast and pacing thresholds").press("Enter");
  await refuses(page.getByLabel("Busy at"), "70", "Must be at least 80, the value of “Busy until”.");
  await refuses(page.getByLabel("Busy until"), "75", "Must be at most 70, the value of “Busy at”.");
  await page.keyboard.press("Escape");
  expect(await page.getByLabel("Busy at").inputValue()).toBe("70");
  const signal = page.getByRole("form", { name: "Some tasks stalled" });
  await refuses(
    signal.getByLabel("Severe at"),
    "70",
    "Fill this in too, or leave both empty.",
    signal.getByLabel("Severe until"),
  );
  await refuses(page.getByLabel("Command begins with"), "make '", "It has a quote that is not closed.");

  await button(page, "Edit provider p").click();
  await refuses(page.getByLabel("Maximum at once"), "2", "Must be at least 4, the value of “Minimum at once”.");
  await page.getByLabel("Maximum at once").fill("9");
  const noPrices = "A budget in cost needs prices. Give the provider an input price or an output price.";
  await refuses(page.getByLabel("Budget in cost"), "5", noPrices);
});

test("case 175: Escape asks before it discards, and a new entry keeps the limits of its pattern", async ({
  server,
  open,
}) => {
  await change(server, { tenants: { "*": { maxConcurrent: 2 } }, pools: { "team:*": { maxConcurrent: 3 } } });
  const page = await toSettings(open());
  await button(page, "Add tenant").click();
  await page.keyboard.type("acme");
  await page.getByLabel("Weight").fill("4");
  await page.keyboard.press("Escape");
  await button(page, "Keep editing").press("Enter");
  await button(page, "Save tenant").click();
  await stored(server).toHaveProperty("tenants.acme", { weight: 4, maxConcurrent: 2 });

  await button(page, "Add limit").click();
  await page.getByLabel("Applies to").selectOption("pool");
  await page.getByLabel("Name", { exact: true }).fill("team:a");
  const form = page.getByRole("form", { name: "New limit" });
  expect(await form.getByLabel("Running at once").inputValue()).toBe("3");
  await form.getByLabel("Running at once").press("Escape");
  await button(page, "Discard").press("Enter");
  await form.waitFor({ state: "detached" });
});
