import { expect, it } from "vitest";
import { findChromium } from "../../../../tooling/testing/chromium.mjs";
import { expectNoAxeViolations, test } from "./browser.ts";

it("lets a missing browser skip the tests, but not in CI or when one was named", () => {
  expect(findChromium({ PATH: "" })).toBeUndefined();
  expect(() => findChromium({ PATH: "", CI: "true" })).toThrow("CI may not skip");
  expect(() => findChromium({ TURNGATE_CHROMIUM: "/no/such/browser" })).toThrow("TURNGATE_CHROMIUM must");
  expect(findChromium({ TURNGATE_CHROMIUM: process.execPath })).toBe(process.execPath);
});

test("opens the page in each role, and keeps the address through a restart", async ({ server, open }) => {
  for (const role of ["operator", "client"] as const) {
    const page = await open({ role });
    expect(await page.evaluate(() => sessionStorage.getItem("turngate.token"))).toBe(server.token(role));
    expect(page.url()).not.toContain("code=");
  }
  const { url } = server;
  await server.api("POST", "/v1/turns", { id: "kept" });
  await server.restart();
  expect(server.url).toBe(url);
  expect(await server.api("GET", "/v1/turns/kept")).toMatchObject({ state: "running" });
});

test("the accessibility check notices a fault", async ({ open }) => {
  const page = await open({ role: null });
  await page.evaluate(() => document.body.append(document.createElement("input")));
  await expect(expectNoAxeViolations(page)).rejects.toMatchObject({
    actual: expect.arrayContaining([expect.stringMatching(/^label: <input>/)]),
  });
});
