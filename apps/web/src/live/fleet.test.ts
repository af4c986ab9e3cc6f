import type { Status } from "@turngate/contracts";
import { describe, expect } from "vitest";
import { hasPostgres, startPostgres } from "../../../../packages/store/src/testing/postgres.mjs";
import { expectNoAxeViolations, test } from "../testing/browser.ts";
import { TestServer } from "../testing/server.ts";

describe.skipIf(!hasPostgres())("a fleet", () => {
  test("shows a host that joins, changes it alone, and marks it silent", async ({ server, open, onTestFinished }) => {
    const postgres = await startPostgres();
    const alder = new TestServer();
    onTestFinished(async () => {
      await alder.close();
      await postgres.close();
    });
    const store = ["--store", await postgres.newDatabase()];
    await server.stop();
    await server.start(...store, "--host-name", "birch", "--max-running", "1");
    const page = await open();
    const card = (name: string) => page.getByRole("region", { name: `Host ${name}` });
    const running = () => expect.poll(() => page.getByTestId("running").textContent());
    await server.api("POST", "/v1/turns", { label: "near", leaseMs: 120_000 });
    await running().toBe("1 of 1");
    expect(await page.getByText(/^(Leader|on birch)$/).count()).toBe(0);

    await alder.start(...store, "--host-name", "alder");
    await page.getByText("No cap on alder").waitFor();
    await card("birch").getByText("Leader").waitFor();
    expect(await page.getByRole("heading", { name: /^Host / }).allTextContents()).toEqual(["Host alder", "Host birch"]);
    expect(await card("alder").getByText("Leader").count()).toBe(0);
    await alder.api("POST", "/v1/turns", { label: "far", leaseMs: 120_000 });
    await page.getByRole("listitem").filter({ hasText: "far" }).getByText("on alder").waitFor();

    await page.getByRole("navigation").getByRole("link", { name: "Settings" }).click();
    await page.getByLabel("Host to change").selectOption("alder");
    await page.getByLabel("Turns at once").fill("7");
    await page.getByLabel("Turns at once").press("Enter");
    await page.getByRole("switch", { name: "Limit running turns", checked: true }).waitFor();
    expect((await alder.api<Status>("GET", "/v1/status")).hosts).toMatchObject([
      { name: "alder", maxRunningTurns: 7 },
      { name: "birch", maxRunningTurns: 1 },
    ]);

    await page.getByRole("navigation").getByRole("link", { name: "Live" }).click();
    await running().toBe("2 of 8");
    await server.api("POST", "/v1/turns", { label: "next", leaseMs: 120_000 });
    const button = await page.getByRole("button", { name: "Start now: next" }).boundingBox();
    const place = await page.getByText("#1 in line").boundingBox();
    expect(button.x - (place.x + place.width)).toBeGreaterThanOrEqual(12);

    await page.getByRole("navigation").getByRole("link", { name: "Timeline" }).click();
    await page.getByRole("figure", { name: /^Memory on alder/ }).waitFor();
    await page.getByRole("figure", { name: /^Memory on birch/ }).waitFor();
    await page.goBack();

    await alder.stop("SIGKILL");
    await card("alder").getByText("Silent", { exact: true }).waitFor();
    await running().toBe("2 of 2");
    await expectNoAxeViolations(page);
  });
});
