import { spawn } from "node:child_process";
import { closeSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, TurngateError } from "@turngate/contracts";
import {
  createLocator,
  dataDirToOwn,
  hasCode,
  liveServer,
  readReply,
  type Send,
  sandboxAdvice,
  sendDirectly,
} from "@turngate/gate";
import { UsageError } from "../arguments.ts";
import { asOperatorOf } from "../connection.ts";
import { hasMovedToFleet } from "../fleet-mark.ts";
import { neededEnv } from "./environment.ts";
import { logPathOf, openLog } from "./log-file.ts";
import { REVIVALS, setWanted } from "./revival.ts";

export const START_TIMEOUT_MS = 60_000;
const ANSWER_TIMEOUT_MS = 5000;
const POLL_MS = 50;

/** Set for a server that has been detached, which reports its start over an IPC channel. */
export const DETACHED = "TURNGATE_DETACHED";

/** What a server says of itself. The link signs its first user in as the operator. */
export interface Banner {
  text: string;
  link: string;
}

export type StartReport = { banner: Banner } | { error: string; isBadInput: boolean; code?: string; field?: string };

export interface Background {
  url: string;
  pid: number;
  /** What the server says of itself, if this call started it. */
  banner?: Banner;
}

/**
 * The data directory's server, once it has answered to its own token. A pid alone may have been reused. It is asked
 * for `/v1/whoami`, which a server of a fleet answers even while there is no leader.
 */
export async function answeringServer(dataDir: string, send: Send = sendDirectly): Promise<Background | undefined> {
  const server = liveServer(dataDir);
  if (server === undefined) return undefined;
  const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
  try {
    const { url, token } = createLocator({ dataDir, token: asOperatorOf(dataDir).token }).find();
    const headers = { authorization: `Bearer ${token}` };
    const { status, body } = await send({ method: "GET", url: `${url}/v1/whoami`, headers, body: undefined, signal });
    await readReply(status, body);
    return server;
  } catch (error) {
    if (hasCode(error, "server_outdated")) throw error;
    if (!signal.aborted) return undefined;
    throw new TurngateError("unreachable", `The server at ${server.url} (process ${server.pid}) does not answer.`);
  }
}

function launch(
  dataDir: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<StartReport> {
  let log: number;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    // A revival must not undo a `stop` that came meanwhile.
    if (env[REVIVALS] === undefined) setWanted(dataDir, true);
    log = openLog(dataDir);
  } catch (error) {
    throw new Error(`Cannot use ${dataDir} as the data directory (${messageOf(error)}).`, { cause: error });
  }
  const child = spawn(process.execPath, [process.argv[1] as string, "serve", ...args, "--data-dir", dataDir], {
    detached: true,
    env: { ...env, [DETACHED]: "1" },
    stdio: ["ignore", log, log, "ipc"],
  });
  closeSync(log);
  return new Promise<StartReport>((reported, failed) => {
    const fail = (what: string) => () => failed(new Error(`The server ${what}. See ${logPathOf(dataDir)}.`));
    child.once("message", reported).once("error", failed).once("disconnect", fail("ended as it started"));
    signal.addEventListener("abort", fail(`has not started in ${START_TIMEOUT_MS / 1000} s`));
  }).finally(() => {
    if (child.connected) child.disconnect();
    child.unref();
  });
}

const portFileOf = (dataDir: string): string => join(dataDir, "server.port");

/** Resolves once a server answers for the directory. Of several that start at once, the directory's lock lets one live. */
async function detach(dataDir: string, args: readonly string[], env: NodeJS.ProcessEnv): Promise<Background> {
  const signal = AbortSignal.timeout(START_TIMEOUT_MS);
  for (;;) {
    const running = await answeringServer(dataDir);
    if (running !== undefined) return running;
    const report = await launch(dataDir, args, env, signal);
    if ("banner" in report) {
      const server = liveServer(dataDir);
      if (server === undefined) throw new Error(`The server ended as it started. See ${logPathOf(dataDir)}.`);
      return { ...server, banner: report.banner };
    }
    if (report.code !== "locked" || signal.aborted) {
      throw Object.assign(new (report.isBadInput ? UsageError : Error)(report.error), { field: report.field });
    }
    // The owner is starting, or closing. Try again when it has done either.
    while (!signal.aborted && liveServer(dataDir) === undefined && isOwned(dataDir)) await sleep(POLL_MS);
    if (signal.aborted) throw new Error(report.error);
  }
}

function isOwned(dataDir: string): boolean {
  try {
    const pid = Number(readFileSync(join(dataDir, "turngate.pid"), "utf8"));
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Agents' config files may hold the gateway's address, so the next start by `ensureServer` takes the same port. */
export function rememberPort(dataDir: string, url: string): void {
  writeFileSync(portFileOf(dataDir), `${new URL(url).port}\n`);
}

function rememberedPort(dataDir: string): string[] {
  try {
    const port = readFileSync(portFileOf(dataDir), "utf8").trim();
    return /^\d+$/.test(port) ? ["--port", port] : [];
  } catch {
    return [];
  }
}

/** Starts a server in the background unless one runs. With no port in `args`: the last one, else any if that is taken. */
export async function ensureServer(
  given?: string,
  args: readonly string[] = [],
  env = neededEnv(process.env),
): Promise<Background> {
  const dataDir = resolve(dataDirToOwn(given));
  // A server started there could be reached by nobody, and would keep the directory from one that can.
  if (sandboxAdvice() !== undefined) throw new Error(`No server can be started or reached: ${sandboxAdvice()}`);
  if (hasMovedToFleet(dataDir) && !env.TURNGATE_STORE && liveServer(dataDir) === undefined) {
    throw new Error(`The queue of ${dataDir} is in PostgreSQL. Start its server with "turngate serve --store URL".`);
  }
  if (args.some((arg) => arg.startsWith("--port="))) {
    const server = await detach(dataDir, args, env);
    if (server.banner !== undefined) rememberPort(dataDir, server.url);
    return server;
  }
  return detach(dataDir, [...args, ...rememberedPort(dataDir)], env).catch((error: { field?: string }) => {
    if (error.field !== "port") throw error;
    return detach(dataDir, [...args, "--port=0"], env);
  });
}
