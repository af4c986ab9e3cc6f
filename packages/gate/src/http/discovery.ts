import { isJsonObject, TurngateError, travelsInClear } from "@turngate/contracts";
import { invalid } from "../options.ts";
import type { ConnectOptions } from "../types.ts";

interface Address {
  url: string;
  token: string;
}

/** Where the server is. `forget` makes the next `find` look again. */
export interface Locator {
  find(): Address;
  forget(): void;
}

function env(name: string): string | undefined {
  return globalThis.process?.env[name] || undefined;
}

/** A sandbox hides the server's process and its port, so a server that runs looks like none. */
export function sandboxAdvice(): string | undefined {
  if (env("CODEX_SANDBOX_NETWORK_DISABLED") === undefined) return undefined;
  return "this command is in Codex's sandbox, which has no network. Run it outside the sandbox, or without turngate: after `turngate setup`, heavy commands wait by themselves";
}

export const howToReach = (): string => sandboxAdvice() ?? "start one with `turngate serve`";

/** `TURNGATE_DATA_DIR`, else `turngate` in the platform's state directory. */
export function defaultDataDir(): string {
  return env("TURNGATE_DATA_DIR") ?? usualDataDir();
}

/** The data directory of a user who has chosen none. */
export function usualDataDir(): string {
  const { join } = process.getBuiltinModule("node:path");
  const home = (...parts: string[]): string => join(process.getBuiltinModule("node:os").homedir(), ...parts);
  if (process.platform === "darwin") return home("Library", "Application Support", "turngate");
  if (process.platform === "win32") return join(env("LOCALAPPDATA") ?? home("AppData", "Local"), "turngate");
  return join(env("XDG_STATE_HOME") ?? home(".local", "state"), "turngate");
}

/** What other programs take for something else than a folder's name, with the fix. */
const NOT_FOLDERS: [RegExp, string][] = [
  [/^(file:)?:memory:/, "for a queue in memory, use openTestGate from turngate/testing"],
  [/^(file:|[a-z][a-z\d+]+:\/\/)/i, "give a path, not a URL"],
  [/^~(\/|$)/, "only a shell expands ~, so give the whole path"],
];

/** The directory to keep a queue in. One that has an odd name and exists holds somebody's queue, and is accepted. */
export function dataDirToOwn(dataDir: string = defaultDataDir()): string {
  const fix = NOT_FOLDERS.find(([pattern]) => pattern.test(dataDir))?.[1];
  if (fix === undefined || process.getBuiltinModule("node:fs").existsSync(dataDir)) return dataDir;
  throw invalid("dataDir", `must be the path of a directory: ${fix}`);
}

function read(dataDir: string, name: string): string | undefined {
  const path = process.getBuiltinModule("node:path").join(dataDir, name);
  try {
    return process.getBuiltinModule("node:fs").readFileSync(path, "utf8").trim() || undefined;
  } catch {
    return undefined;
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function checkUrl(text: string, field: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw invalid(field, "must be an http or https address with no user or query, such as http://127.0.0.1:8080");
  }
  return url.href.replace(/\/+$/, "");
}

function checkToken(text: string, field: string): string {
  const token = text.trim();
  if (!/^[!-~]+$/.test(token)) throw invalid(field, "must be the text of operator.token or client.token");
  return token;
}

/** What `server.json` says, if the process that wrote it lives. After it dies, anyone may have taken its port. */
export function liveServer(dataDir: string): { url: string; pid: number } | undefined {
  try {
    const found: unknown = JSON.parse(read(dataDir, "server.json") ?? "null");
    if (!isJsonObject(found) || typeof found.url !== "string" || typeof found.pid !== "number") return undefined;
    return found.pid > 0 && isAlive(found.pid) ? { url: checkUrl(found.url, "url"), pid: found.pid } : undefined;
  } catch {
    return undefined;
  }
}

function storedToken(dataDir: string): string {
  const token = read(dataDir, "operator.token") ?? read(dataDir, "client.token");
  if (token !== undefined) return checkToken(token, `The token file in ${dataDir}`);
  throw new TurngateError("unauthorized", `No token in ${dataDir} can be read: set TURNGATE_TOKEN`, { field: "token" });
}

export function createLocator(options: ConnectOptions): Locator {
  // A data directory that the caller names outranks a server that the environment names, and that server's token.
  const outranked = options.dataDir !== undefined && options.url === undefined && env("TURNGATE_URL") !== undefined;
  const givenUrl = options.url ?? (outranked ? undefined : env("TURNGATE_URL"));
  const givenToken = options.token ?? (outranked ? undefined : env("TURNGATE_TOKEN"));
  const url = givenUrl && checkUrl(givenUrl, options.url ? "url" : "TURNGATE_URL");
  if (url && travelsInClear(url) && !(options.plainHttp ?? env("TURNGATE_PLAIN_HTTP") === "1")) {
    const advice = "use the server's https address, or set TURNGATE_PLAIN_HTTP=1 on a network that you trust";
    throw invalid(options.url ? "url" : "TURNGATE_URL", `would send the token to ${url} in clear: ${advice}`);
  }
  const token = givenToken && checkToken(givenToken, options.token ? "token" : "TURNGATE_TOKEN");
  if (url && token) return { find: () => ({ url, token }), forget: () => undefined };

  const dataDir = process.getBuiltinModule("node:path").resolve(options.dataDir ?? defaultDataDir());
  let known: (Address & { pid: number }) | undefined;
  let everFound = false;
  return {
    find() {
      if (known && isAlive(known.pid)) return known;
      const server = liveServer(dataDir);
      // A stored token goes only to the server that it belongs to.
      if (url && server?.url !== url && !everFound) {
        throw new TurngateError("unauthorized", `${url} needs a token: give one, or set TURNGATE_TOKEN`, {
          field: "token",
        });
      }
      if (server === undefined || (url && server.url !== url)) {
        const finding = sandboxAdvice() === undefined ? "is running" : "can be seen";
        throw new TurngateError("unreachable", `No turngate server ${finding} for ${dataDir}: ${howToReach()}`);
      }
      known = { ...server, token: token ?? storedToken(dataDir) };
      everFound = true;
      return known;
    },
    forget() {
      known = undefined;
    },
  };
}
