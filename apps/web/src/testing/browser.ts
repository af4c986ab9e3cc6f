import { AxeBuilder } from "@axe-core/playwright";
import { type Browser, type BrowserContext, chromium, type Page } from "playwright-core";
import { test as base, expect } from "vitest";
import { findChromium } from "../../../../tooling/testing/chromium.mjs";
import { type Role, TestServer } from "./server.ts";

interface PageOptions {
  /** `null` opens the page signed out. */
  role?: Role | null;
  theme?: "light" | "dark";
  viewport?: { width: number; height: number };
}

interface Fixtures {
  browser: Browser;
  server: TestServer;
  open: (options?: PageOptions) => Promise<Page>;
}

const executablePath = findChromium();
if (executablePath === undefined) {
  process.stderr.write("SKIPPED the browser tests: install Chromium, or set TURNGATE_CHROMIUM to its path.\n");
}

const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-domain-reliability",
  "--disable-quic",
  "--disable-sync",
  "--no-pings",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** A link is always the operator's, so a client's token is put where the page would keep a pasted one. */
async function keepClientToken(page: Page, server: TestServer) {
  await page.goto(`${server.url}/healthz`);
  await page.evaluate((token) => sessionStorage.setItem("turngate.token", token), server.token("client"));
}

const withBrowser = base.extend<Fixtures>({
  browser: [
    // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const browser = await chromium.launch({ executablePath, args: [...OFFLINE, "--disable-gpu"] });
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],
  // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  server: async ({}, use) => {
    const server = new TestServer();
    try {
      await server.start();
      await use(server);
    } finally {
      await server.close();
    }
  },
  open: async ({ browser, server }, use) => {
    const contexts: BrowserContext[] = [];
    const faults: string[] = [];
    await use(async ({ role = "operator", theme = "light", viewport = { width: 1280, height: 800 } } = {}) => {
      const context = await browser.newContext({ colorScheme: theme, viewport });
      contexts.push(context);
      context.setDefaultTimeout(60_000);
      context.on("request", (request) => {
        if (!request.url().startsWith(`${server.url}/`)) faults.push(`The page asked for ${request.url()}`);
      });
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(`The page threw ${error.stack}`));
      page.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) faults.push(message.text());
      });
      if (role === "client") await keepClientToken(page, server);
      await page.goto(role === "operator" ? await server.signInLink() : server.url);
      if (role !== null) await expect.poll(() => page.evaluate(() => sessionStorage.length)).toBeGreaterThan(0);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(faults).toEqual([]);
  },
});

/**
 * Gives each test a `server` and `open`, which makes a signed-in page. The test fails if a page throws, breaks its
 * content security policy or calls another server.
 */
export const test = withBrowser.skipIf(executablePath === undefined) as typeof withBrowser;

export async function expectNoAxeViolations(page: Page) {
  // Legacy mode opens no second page for each check. It skips frames of other origins, and the dashboard has none.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
  );
  expect(found).toEqual([]);
}
