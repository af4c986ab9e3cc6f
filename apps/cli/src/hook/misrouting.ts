import { type Agent, type Env, type Route, startOf } from "@turngate/agents";
import { named } from "@turngate/contracts";
import { liveServer } from "@turngate/gate/discovery";
import { withTransport } from "../connection.ts";
import { Plan } from "../setup/plan.ts";
import { gatewayProviderOf, isSame, routesOf } from "../setup/routing.ts";
import { addressesIn, type Undos, type WrittenAddress } from "../setup/undo.ts";

const ANSWER_TIMEOUT_MS = 5000;

export interface Prompt {
  agent: Agent;
  /** The agent's process. */
  pid: number | undefined;
  dataDir: string;
  /** Why the server could not be told of the prompt. */
  failure: string | undefined;
}

/** An address that the user has changed since is theirs, and so is one that this session has from elsewhere. */
function routedAddresses(
  plan: Plan,
  ofSession: string | undefined,
): (WrittenAddress & { file: string; inUse: string })[] {
  return plan.recorded.flatMap((file) =>
    addressesIn(plan.draft(file).undo).flatMap((written) => {
      const inUse = ofSession || String(plan.draft(file).read(...written.path));
      const isOurs = gatewayProviderOf(inUse) !== undefined && inUse.endsWith(new URL(written.address).pathname);
      return isOurs ? [{ ...written, file, inUse }] : [];
    }),
  );
}

/** Where the agent would send its calls if `setup` had never touched its files, unless a file of the user's chose that. */
function chosenByEnv(unrouted: Plan, env: Env, file: string, path: string): Route | undefined {
  return routesOf(unrouted, env).find((route) => {
    const draft = unrouted.draft(route.file);
    return !route.yieldsToEnv && draft.path === file && route.path.join() === path && !draft.read(...route.path);
  });
}

async function upstreamOf(dataDir: string, address: string): Promise<string> {
  const provider = gatewayProviderOf(address);
  if (provider === undefined) return address;
  const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
  const { providers } = await withTransport({ "data-dir": dataDir }, (server) =>
    server.call("settings", {}, { signal }),
  );
  return named(providers, provider)?.upstream ?? address;
}

/** An address may hold a password, and the reason is shown on the screen. */
const shown = (address: string): string =>
  URL.canParse(address) ? new URL(address).origin + new URL(address).pathname.replace(/\/$/, "") : "another address";

/** Why this prompt and the agent's key would go where the user did not send them, if they would. */
export async function misrouting({ agent, pid, dataDir, failure }: Prompt, undos: Undos): Promise<string | undefined> {
  const { name, title, config } = agent;
  const ofSession = config.addressVariable && process.env[config.addressVariable];
  const routed = routedAddresses(new Plan(agent, dataDir, undos), ofSession);
  if (routed.length === 0) return undefined;
  const server = liveServer(dataDir);
  const remove = `"turngate setup ${name} --remove"`;
  if (server === undefined || failure !== undefined) {
    return `${title}'s calls go through turngate, whose server is not serving (${failure ?? "it is not running"}). Another program could receive them. Run "turngate doctor", or ${remove} and restart ${title}.`;
  }

  const start = pid === undefined ? undefined : await startOf(pid);
  const unrouted = new Plan(agent, dataDir, undos);
  unrouted.restoreSettings();
  for (const { file, path, inUse, called, movedAtMs = 0 } of routed) {
    if (new URL(inUse).origin !== new URL(server.url).origin) {
      return `This session's calls go to ${new URL(inUse).origin}, but turngate is now at ${server.url}. Restart ${title}. If that does not help, run "turngate setup ${name} --gateway".`;
    }
    // An agent reads its address once, as it starts.
    if (!ofSession && start !== undefined && start.atMs < movedAtMs) {
      return `turngate has moved to ${server.url} since ${title} (process ${pid}) started, and its calls would go to the old port. End that process, and start ${title} again.`;
    }
    const route = start && chosenByEnv(unrouted, start.env, file, path.join());
    if (route === undefined || (called !== undefined && isSame(route.otherwise, called))) continue;
    const [wanted, upstream] = await Promise.all([upstreamOf(dataDir, route.otherwise), upstreamOf(dataDir, inUse)]);
    if (isSame(wanted, upstream)) continue;
    const forOneSession = config.overrideAddress?.(shown(route.otherwise));
    return `${title} was started to call ${shown(wanted)}, but ${file} sends its calls and its key to ${shown(upstream)}, through turngate. ${forOneSession ? `Start it with ${forOneSession}, or run` : "Run"} ${remove}.`;
  }
  return undefined;
}
