import * as http from "node:http";
import * as https from "node:https";
import type { SecureContext } from "node:tls";
import { LRUCache } from "lru-cache";
import { proxyFor } from "./proxies.ts";
import { rootPaths, trusting } from "./roots.ts";

const MOST_CONTEXTS = 1000;

/** Node gives up on each of a host's addresses but the last after 250 ms. This outlasts a far host and a lost packet. */
const CONNECTING = { autoSelectFamilyAttemptTimeout: 2500 };
const KEPT_ALIVE = { keepAlive: true, timeout: 30_000 };
const PROXY_VARIABLE = /^(https?|all)_proxy$/i;

/** The variables that the files of the agents which call a provider set. */
export type AgentVariables = (provider: string) => NodeJS.ProcessEnv;

/** An agent's own files win over the environment, however either spells a name. */
function proxyVariables(own: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  if (Object.keys(own).some((name) => PROXY_VARIABLE.test(name))) {
    return { NO_PROXY: process.env.no_proxy || process.env.NO_PROXY, ...own };
  }
  const exempt = own.no_proxy || own.NO_PROXY;
  return exempt ? { ...process.env, no_proxy: exempt } : process.env;
}

/** Reaches each upstream as its agents would: through their proxy, and trusting their roots. */
export class Connections {
  /** One for each scheme, proxy and set of roots that the operator's own files have named. */
  readonly #pools = new Map<string, http.Agent>();
  readonly #trust = new LRUCache<string, SecureContext>({ max: MOST_CONTEXTS });

  /** Never Node's global agent, with which `NODE_USE_ENV_PROXY` sends even loopback calls to a proxy. */
  async to(
    upstream: URL,
    own: NodeJS.ProcessEnv,
    wantsNewConnection: boolean,
  ): Promise<{ agent: http.Agent; proxy: URL | undefined }> {
    const proxy = proxyFor(upstream, proxyVariables(own));
    // Few machines have a proxy, and its library would add a tenth to every start.
    const tunnels = proxy && (await import("./tunnels.ts"));
    const isSecure = upstream.protocol === "https:";
    const roots = isSecure || proxy?.protocol === "https:" ? [process.env, own].flatMap(rootPaths) : undefined;
    const open = (lifetime: http.AgentOptions): http.Agent => {
      const options = { ...CONNECTING, ...lifetime, ...(roots && { secureContext: this.#trusting(roots) }) };
      if (proxy && tunnels) return new tunnels.Tunnels(proxy, options);
      return isSecure ? new https.Agent(options) : new http.Agent(options);
    };
    if (wantsNewConnection) return { agent: open({}), proxy };
    const key = JSON.stringify([isSecure, proxy, roots]);
    const agent = this.#pools.get(key) ?? open(KEPT_ALIVE);
    this.#pools.set(key, agent);
    return { agent, proxy };
  }

  close(): void {
    for (const agent of this.#pools.values()) agent.destroy();
  }

  #trusting(roots: readonly string[]): SecureContext {
    const key = roots.join("\n");
    const context = this.#trust.get(key) ?? trusting(roots);
    this.#trust.set(key, context);
    return context;
  }
}
