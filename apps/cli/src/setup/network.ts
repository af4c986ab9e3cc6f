import { dirname, join } from "node:path";
import { type Agent, agentNamed } from "@turngate/agents";
import { isJsonObject } from "@turngate/contracts";
import { proxyExemption } from "../run/gateway-env.ts";
import { Draft } from "./draft.ts";
import type { Plan } from "./plan.ts";
import { gatewayProviderOf, routedIn } from "./routing.ts";
import { readUndos, type Undo, type Undos } from "./undo.ts";

type Variables = Record<string, string>;

const NETWORK = /^((https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;
const REREAD_AFTER_MS = 1000;

/** The proxy and the roots that an agent's own files name. */
function networkOf({ config: { variables } }: Agent, draftOf: (file: string) => Draft): Variables {
  const all = variables && draftOf(variables.file).read(...variables.path);
  const entries = Object.entries(isJsonObject(all) ? all : {}).filter(([name, value]) => NETWORK.test(name) && value);
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

/** An agent whose files name a proxy would send it the calls, and the keys, that are meant for the gateway. */
export function exemptGateway(plan: Plan, server: string): void {
  const { variables } = plan.agent.config;
  if (variables === undefined || routedIn(plan).length === 0) return;
  const own = networkOf(plan.agent, (file) => plan.draft(file));
  if (!Object.keys(own).some((name) => /_proxy$/i.test(name))) return;
  for (const [name, list] of Object.entries(proxyExemption(server, { ...process.env, ...own }))) {
    plan.draft(variables.file).set([...variables.path, name], list);
  }
}

/** The providers to which a file that `setup` changed leads an agent, each with that agent's variables. */
function routesOf(path: string, { agent: name, settings }: Undo): [string, Variables][] {
  const agent = agentNamed(name);
  const providers = Object.values(settings).flatMap(({ wrote }) => gatewayProviderOf(wrote) ?? []);
  if (agent === undefined || providers.length === 0) return [];
  const variables = networkOf(agent, (file) => new Draft(join(dirname(path), file), name, undefined));
  return providers.map((provider) => [provider, variables]);
}

/** A file that is broken or half saved must not fail a call. The agent, `setup` and `doctor` each report it. */
function orElse<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/**
 * Gives the proxy and the roots of the agents that `setup` routed to a provider. They are read from the agents' files,
 * so a proxy's password is copied nowhere, and a change needs no new set-up.
 */
export function watchAgentVariables(dataDir: string): (provider: string) => Variables {
  let undos: Undos = {};
  let byFile = new Map<string, [string, Variables][]>();
  let readAtMs = -Infinity;
  return (provider) => {
    if (performance.now() - readAtMs > REREAD_AFTER_MS) {
      readAtMs = performance.now();
      undos = orElse(() => readUndos(dataDir), undos);
      byFile = new Map(
        Object.entries(undos).map(([path, undo]) => [path, orElse(() => routesOf(path, undo), byFile.get(path) ?? [])]),
      );
    }
    const routes = [...byFile.values()].flat().filter(([name]) => name === provider);
    return Object.assign({}, ...routes.map(([, variables]) => variables));
  };
}
