import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { mayBeOwnBrowserAt } from "@turngate/host";
import { say } from "./terminal/output.ts";

const WAIT_MS = 60_000;
const REFUSAL = 'This address is for the user who opened it. Paste the link from "turngate open --print" instead.\n';

function opener(): [string, ...string[]] {
  if (process.env.BROWSER) return [process.env.BROWSER];
  if (process.platform === "darwin") return ["open"];
  if (process.platform === "win32") return ["rundll32", "url.dll,FileProtocolHandler"];
  return ["xdg-open"];
}

/**
 * Every user can read a browser's arguments, so the browser gets an address on loopback, which redirects only this user to
 * the link. A private file would not do: a snap's browser and WSL's cannot read one. Resolves once the browser has come,
 * or will not. It does not wait for the opener, which may last as long as its browser.
 */
export async function openInBrowser(link: string, signal?: AbortSignal): Promise<void> {
  const path = `/${randomUUID()}`;
  const relay = createServer();
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const [file, ...args] = opener();
  const address = `http://127.0.0.1:${(relay.address() as AddressInfo).port}${path}`;
  const problem = await new Promise<string | undefined>((end) => {
    relay.on("request", async ({ url, socket }, response) => {
      const isOwn = url === path && (await mayBeOwnBrowserAt(socket).catch(() => false));
      if (!isOwn) response.writeHead(403, { "content-type": "text/plain" }).end(REFUSAL);
      else response.writeHead(302, { location: link, "cache-control": "no-store" }).end(() => end(undefined));
    });
    spawn(file, [...args, address], { detached: true, stdio: "ignore" })
      .on("error", () => end(`Cannot start ${file}`))
      .on("exit", (code) => code === 0 || end(`${file} failed`))
      .unref();
    setTimeout(() => end("No browser came within a minute"), WAIT_MS).unref();
    signal?.addEventListener("abort", () => end(undefined));
  });
  relay.close().closeAllConnections();
  if (problem !== undefined) say(`${problem}: open the link yourself, or name a browser in BROWSER.`);
}
