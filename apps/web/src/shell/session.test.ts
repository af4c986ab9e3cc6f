import { expect } from "vitest";
import { test } from "../testing/browser.ts";
import { button, submit } from "../testing/turns.ts";

test("case 176: a row opens signed in in a new tab, with no token stored beyond the tabs", async ({ server, open }) => {
  await submit(server, "work");
  const page = await open();
  const context = page.context();
  const opened = context.waitForEvent("page");
  await page
    .getByTestId("label")
    .first()
    .click({ modifiers: ["ControlOrMeta"] });
  const tab = await opened;
  await tab.bringToFront();
  await button(tab, "Stop: work").waitFor();
  expect(JSON.stringify(await context.storageState({ indexedDB: true }))).not.toContain(server.token());
  expect(await context.cookies()).toEqual([]);

  await button(tab, "Sign out").click();
  await tab.reload();
  await tab.getByRole("heading", { name: "Sign in" }).waitFor();
  expect(await tab.evaluate(() => JSON.stringify(sessionStorage))).not.toContain(server.token());
});

test("case 176: the report's period outlasts a reload", async ({ open }) => {
  const page = await open();
  await page.getByRole("link", { name: "Report" }).press("Enter");
  await page.getByLabel("Period").selectOption({ label: "Last hour" });
  await page.getByText("No turn ended in this period").waitFor();
  await page.reload();
  await page.getByText("No turn ended in this period").waitFor();
  expect(await page.getByLabel("Period").locator("option:checked").textContent()).toBe("Last hour");
});

test("case 175: a wrong token is refused in plain words at its field, and a used link is not", async ({
  server,
  open,
}) => {
  const page = await open({ role: null });
  const field = page.getByLabel("Token");
  await page.goto(`${server.url}/#code=used`);
  await page.getByRole("alert").getByText("link has been used").waitFor();
  expect(await field.getAttribute("aria-describedby")).toBeNull();
  await field.fill("wrong");
  await field.press("Enter");
  await expect.poll(() => field.getAttribute("aria-invalid")).toBe("true");
  expect(await page.getByRole("alert").textContent()).toMatch(/^The server does not know this token/);
});
