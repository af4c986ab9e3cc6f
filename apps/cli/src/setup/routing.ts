import type { Env, Route } from "@turngate/agents";
import { UsageError } from "../arguments.ts";
import { isLocal } from "../connection.ts";
import type { Plan } from "./plan.ts";

/** By provider. */
export type Upstreams = Map<string, string | undefined>;

/** The provider, if an address is that of a gateway on this machine. */
export function gatewayProviderOf(address: unknown): string | undefined {
  if (typeof address !== "string" || !isLocal(address) || !URL.canParse(address)) return undefined;
  const name = /^\/gateway\/([^/]+)/.exec(new URL(address).pathname)?.[1];
  return name && decodeURIComponent(name);
}

const trimmed = (address: string): string => address.replace(/\/+$/, "");
/** The gateway takes a caller's path with or without the version. */
export const isSame = (one: string, other: string): boolean =>
  trimmed(one).replace(/\/v1$/, "") === trimmed(other).replace(/\/v1$/, "");

/** A name that leads elsewhere is never reused: the agent's key would go there. */
function providerFor(wanted: string, upstream: string, upstreams: Upstreams): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted}-${count}`;
    const known = upstreams.get(name);
    if (known === undefined) upstreams.set(name, trimmed(upstream));
    if (known === undefined || isSame(known, upstream)) return name;
  }
}

export const routesOf = (plan: Plan, env: Env = process.env): Route[] =>
  plan.agent.config.routes(plan.read, env).filter((route) => typeof route !== "string");

function pointAtGateway(plan: Plan, route: Route, server: string, upstreams: Upstreams): void {
  const { provider, file, path, otherwise, timeouts = [], vendor } = route;
  const draft = plan.draft(file);
  const address = String(draft.read(...path) || otherwise);
  const routed = gatewayProviderOf(address);
  if (routed !== undefined && upstreams.get(routed) === undefined) {
    plan.notes.push(`The gateway has no upstream for ${routed}: "turngate providers add ${routed}" gives it one.`);
  } else if (!/^https?:\/\/[^\s?#@{$]+$/i.test(address)) {
    plan.notes.push(`Its calls to ${provider} are not routed: ${path.join(".")} is not a plain address.`);
    return;
  }
  const name = routed ?? providerFor(provider, address, upstreams);
  const version = trimmed(address).endsWith("/v1") ? "/v1" : "";
  const isNew = gatewayProviderOf(draft.read(...path)) === undefined;
  const called = isNew ? (upstreams.get(name) ?? address) : undefined;
  draft.setAddress(path, `${server}/gateway/${encodeURIComponent(name)}${version}`, called);
  const reachesVendor = vendor !== undefined && isSame(upstreams.get(name) ?? "", vendor.address);
  for (const setting of [...timeouts, ...(reachesVendor ? vendor.restoring : [])]) {
    plan.draft(setting.file).set(setting.path, setting.value);
  }
  if (reachesVendor && isNew)
    plan.warnings.push(`Behind the gateway, ${plan.agent.title} goes without ${vendor.lost}.`);
}

/** Why the agent cannot be routed now. Its prompt's hook is what starts the server, and checks where a call will go. */
export function whyNotRoutable(plan: Plan): string[] {
  const routes = plan.agent.config.routes(plan.read, process.env);
  if (routes.length === 0) return ["Its calls are not routed: its files name no provider's address or login."];
  if (routes.every((each) => typeof each === "string")) return routes;
  const obstacle = plan.hooksObstacle;
  const again = `Then run "turngate setup ${plan.agent.name} --gateway" again.`;
  return obstacle ? [`Its calls are not routed while its hooks do not run. ${obstacle} ${again}`] : [];
}

/** Points the agent at the gateway, and adds to `upstreams` the addresses that it called until now. */
export function routeCalls(plan: Plan, server: string, upstreams: Upstreams): void {
  const reasons = whyNotRoutable(plan);
  if (reasons.length > 0) {
    plan.restoreSettings();
    plan.notes.push(...reasons);
    return;
  }
  for (const each of plan.agent.config.routes(plan.read, process.env)) {
    if (typeof each === "string") plan.notes.push(each);
    else pointAtGateway(plan, each, server, upstreams);
  }
}

/** The routes that still lead to a gateway, with their providers. */
export function routedIn(plan: Plan): [Route, string][] {
  return routesOf(plan).flatMap((each) => {
    const provider = gatewayProviderOf(plan.draft(each.file).read(...each.path));
    return provider === undefined ? [] : [[each, provider]];
  });
}

/** For addresses of which `setup.json` has no record: the gateway's upstream is what the agent called before. */
export function unrouteCalls(plan: Plan, upstreams: Upstreams): void {
  for (const [{ file, path, otherwise, timeouts = [], vendor }, provider] of routedIn(plan)) {
    const draft = plan.draft(file);
    const upstream = upstreams.get(provider);
    if (upstream === undefined) {
      // To guess would risk sending its key to another vendor.
      throw new UsageError(
        `${path.join(".")} in ${draft.path} names a gateway, and nothing records what it was before. Put your provider's address there, or delete it, and run this again.`,
      );
    }
    if (isSame(upstream, otherwise)) draft.remove(path);
    else draft.put(path, upstream);
    for (const setting of [...timeouts, ...(vendor?.restoring ?? [])]) {
      const holder = plan.draft(setting.file);
      if (holder.read(...setting.path) === setting.value) holder.remove(setting.path);
    }
  }
}
