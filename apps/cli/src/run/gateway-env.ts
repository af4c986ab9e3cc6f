import { named, type Turn } from "@turngate/contracts";
import { createLocator, type Gate } from "@turngate/gate";
import { isLocal } from "../connection.ts";
import { say } from "../terminal/output.ts";

/** The variables that a turn's command gets besides its id. */
export type TurnEnv = (turn: Pick<Turn, "id" | "provider" | "traceparent">) => Promise<NodeJS.ProcessEnv>;

/** A client that follows a proxy variable would send its calls to the gateway there, unless `NO_PROXY` lists the server. */
export function proxyExemption(server: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (!Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name) && env[name])) return {};
  const { hostname } = new URL(server);
  const entries = `${env.no_proxy ?? ""},${env.NO_PROXY ?? ""}`.match(/[^\s,]+/g) ?? [];
  const isListed = (list = ""): boolean => list === "*" || list.split(/[\s,]+/).includes(hostname);
  if (isListed(env.no_proxy || env.NO_PROXY) && isListed(env.NO_PROXY || env.no_proxy)) return {};
  const list = [...new Set([...entries, hostname, hostname.replace(/^\[|\]$/g, "")])].join(",");
  return { NO_PROXY: list, no_proxy: list };
}

/** Points a command's SDKs at the gateway, if its turn's provider has an upstream, and puts it in its turn's span. */
export async function gatewayEnv(
  gate: Gate,
  provider: string | undefined,
  dataDir: string | undefined,
): Promise<TurnEnv> {
  const asSubmitted = await variablesFor(gate, provider, dataDir);
  // A turn may be given another provider while it waits.
  return async ({ id, provider: current, traceparent }) => {
    const variables =
      current === (provider ?? null) ? asSubmitted : await variablesFor(gate, current ?? undefined, dataDir);
    return { ...variables(id), ...(traceparent && { TRACEPARENT: traceparent }) };
  };
}

async function variablesFor(
  gate: Gate,
  provider: string | undefined,
  dataDir: string | undefined,
): Promise<(turnId: string) => NodeJS.ProcessEnv> {
  const upstream = provider === undefined ? undefined : named((await gate.settings()).providers, provider)?.upstream;
  if (provider === undefined || upstream === undefined) return () => ({});
  const { turnVariables } = await import("@turngate/server/clients");
  const locator = createLocator({ dataDir });
  let { url } = locator.find();
  if (!isLocal(url)) {
    say(`${url} is not on loopback, so the command must send a turngate token to its gateway in x-turngate-token.`);
  }
  return (turnId) => {
    try {
      // The server may have come back on another port during the wait.
      url = locator.find().url;
    } catch {
      // It is away just now, and most likely returns to where it was.
    }
    return { ...turnVariables(url, provider, upstream, turnId, process.env), ...proxyExemption(url, process.env) };
  };
}
