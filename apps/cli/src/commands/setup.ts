import { resolve } from "node:path";
import { AGENTS, type Agent, agentNamed } from "@turngate/agents";
import type { Settings, SettingsPatch } from "@turngate/contracts";
import { dataDirToOwn } from "@turngate/gate";
import { defineCommand, UsageError } from "../arguments.ts";
import { answeringServer, ensureServer, rememberPort } from "../background/detach.ts";
import { asOperatorOf, withTransport } from "../connection.ts";
import { proxyExemption } from "../run/gateway-env.ts";
import { applyRemoval, applySetup, writeLauncher } from "../setup/apply.ts";
import { markGuardChosen, planGuard } from "../setup/guard.ts";
import { launcherOf, whyNoHooks } from "../setup/launcher.ts";
import { exemptGateway } from "../setup/network.ts";
import { Plan } from "../setup/plan.ts";
import { routeCalls, routedIn, type Upstreams, unrouteCalls } from "../setup/routing.ts";
import { readUndos } from "../setup/undo.ts";
import { print, say } from "../terminal/output.ts";
import { plain } from "../terminal/text.ts";

const NAMES = AGENTS.map(({ name }) => name);
/** For a dry run, which starts no server. */
const USUAL_SERVER = "http://127.0.0.1:7717";
const DONE = { add: "added", change: "changed", remove: "removed" } as const;

interface Job {
  dataDir: string;
  isDryRun: boolean;
  /** The hooks follow `TURNGATE_URL`, so a server of this directory would gate nothing. */
  isServedElsewhere: boolean;
  /** Agents that were left as they are, for a file that cannot be used. */
  refused: Agent[];
}

const tell = (line: string): void => print(plain(line));

function agentOf(name: string): Agent {
  const agent = agentNamed(name.toLowerCase());
  if (agent === undefined) throw new UsageError(`Unknown agent "${name}". Use one of ${NAMES.join(", ")}.`);
  return agent;
}

/** The plans for which `step` succeeds. One agent's bad file does not hold up the others. */
function attempt(job: Job, plans: Plan[], step: (plan: Plan) => void): Plan[] {
  return plans.filter((plan) => {
    try {
      step(plan);
      for (const draft of plan.changed) draft.checkWritable();
      return true;
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      say(`${plan.agent.title} is left as it is. ${error.message}`);
      job.refused.push(plan.agent);
      return false;
    }
  });
}

function report({ agent, changed, notes }: Plan, { isDryRun }: Job, unchanged: string): void {
  tell(changed.length > 0 ? agent.title : `${agent.title}: ${unchanged}`);
  for (const { path, changes } of changed) {
    tell(`  ${path}`);
    if (isDryRun) {
      for (const { action, what, value } of changes) {
        tell(`    would ${action} ${what}${value === undefined ? "" : `: ${JSON.stringify(value)}`}`);
      }
      continue;
    }
    for (const [action, done] of Object.entries(DONE)) {
      const names = changes.filter((change) => change.action === action).map(({ what }) => what);
      if (names.length > 0) tell(`    ${done} ${names.join(", ")}`);
    }
  }
  for (const note of notes) tell(`  ${note}`);
}

function settingsOf(dataDir: string, patch?: SettingsPatch): Promise<Settings> {
  return withTransport(asOperatorOf(dataDir), (transport) =>
    patch ? transport.call("updateSettings", patch) : transport.call("settings", {}),
  );
}

async function hostOf(dataDir: string): Promise<string> {
  const { hosts } = await withTransport(asOperatorOf(dataDir), (transport) => transport.call("status", {}));
  return hosts[0]?.name ?? "";
}

const upstreamsOf = (settings: Settings | undefined): Upstreams =>
  new Map(Object.entries(settings?.providers ?? {}).map(([name, { upstream }]) => [name, upstream]));

async function setUp(job: Job, all: Plan[], throughGateway: boolean): Promise<void> {
  const { dataDir, isDryRun, isServedElsewhere } = job;
  let plans = attempt(job, all, (plan) => {
    plan.wireHooks();
    const obstacle = plan.agent.config.obstacle?.(plan.read);
    if (obstacle) plan.notes.push(`To do: ${obstacle}`);
    const obstacleHere = plan.obstacleIn(process.cwd());
    if (obstacleHere) plan.notes.push(obstacleHere);
    if (plan.changed.length > 0) plan.notes.push(`To do: ${plan.agent.config.nextStep}`);
    plan.wireStatusLine();
  });
  if (plans.length === 0) return;

  const server = isServedElsewhere ? undefined : await (isDryRun ? answeringServer(dataDir) : ensureServer(dataDir));
  const settings = server && (await settingsOf(dataDir));
  const known = upstreamsOf(settings);
  const upstreams: Upstreams = new Map(known);
  if (throughGateway) plans = attempt(job, plans, (plan) => routeCalls(plan, server?.url ?? USUAL_SERVER, upstreams));
  if (throughGateway) plans = attempt(job, plans, (plan) => exemptGateway(plan, server?.url ?? USUAL_SERVER));
  const added = [...upstreams].filter(([name, upstream]) => known.get(name) !== upstream);

  for (const warning of plans.flatMap((plan) => plan.warnings)) tell(warning);

  const guard = planGuard(dataDir, settings && { settings, host: await hostOf(dataDir) }, isDryRun);
  let wroteLauncher = false;
  if (server && !isDryRun) {
    const providers = Object.fromEntries(added.map(([name, upstream]) => [name, { upstream }]));
    if (!settings?.paceByHostLoad || added.length > 0) await settingsOf(dataDir, { paceByHostLoad: true, providers });
    if (guard.turnsOn) await settingsOf(dataDir, { memory: { guard: true } });
    markGuardChosen(dataDir);
    if (throughGateway) rememberPort(dataDir, server.url);
  }
  if (!isDryRun) {
    wroteLauncher = writeLauncher(dataDir, plans);
    plans = attempt(job, plans, (plan) => applySetup(plan, dataDir));
  }

  for (const plan of plans) report(plan, job, "already set up");
  if (wroteLauncher) tell(`Wrote ${launcherOf(dataDir)}, through which the agents run turngate.`);
  if (server?.banner) tell(`Started the server at ${server.url}. A prompt starts it again whenever it is not running.`);
  for (const [name, upstream] of added)
    tell(`The gateway ${isDryRun ? "would pass" : "passes"} ${name} on to ${upstream}.`);
  if (isServedElsewhere) {
    tell("Agents that have TURNGATE_URL and TURNGATE_TOKEN wait on that server, under the limits that it has.");
  } else if (!settings?.paceByHostLoad) {
    tell(
      `${isDryRun ? "Would turn" : "Turned"} pacing on: builds and headless agents wait for memory and CPU, and typed prompts only when memory is short.`,
    );
    if (!settings?.maxRunningTurns) tell('For a cap as well: "turngate settings set maxRunningTurns=2".');
  }
  if (!isServedElsewhere) tell(guard.line);
  if (!throughGateway) return;
  const { NO_PROXY } = proxyExemption(server?.url ?? USUAL_SERVER, process.env);
  if (NO_PROXY) tell(`To do: set NO_PROXY and no_proxy to ${NO_PROXY}, or the agents' calls go to your proxy.`);
  tell('Routed calls need the server: run "turngate setup --remove" before you uninstall turngate.');
}

async function remove(job: Job, all: Plan[]): Promise<void> {
  const unrecorded = new Set<Plan>();
  let plans = attempt(job, all, (plan) => {
    const wasWired = plan.isWired;
    plan.unwire();
    // With a shared server, the user wrote the address by hand.
    if (wasWired && !job.isServedElsewhere && routedIn(plan).length > 0) unrecorded.add(plan);
  });
  if (unrecorded.size > 0) {
    const server = await (job.isDryRun ? answeringServer(job.dataDir) : ensureServer(job.dataDir));
    const upstreams = upstreamsOf(server && (await settingsOf(job.dataDir)));
    plans = attempt(job, plans, (plan) => unrecorded.has(plan) && unrouteCalls(plan, upstreams));
  }
  if (!job.isDryRun) plans = attempt(job, plans, (plan) => applyRemoval(plan, job.dataDir));
  for (const plan of plans) report(plan, job, "nothing to remove");
  if (!job.isDryRun && plans.some((plan) => plan.changed.length > 0)) {
    tell(
      'Restart the sessions that are open. The server and its settings stay, the guard among them: "turngate stop" ends it.',
    );
  }
}

export const command = defineCommand(
  {
    name: "setup",
    usage: [`[${NAMES.join("|")} ...] [OPTIONS]`],
    description: `Makes each prompt of the named agents, or of those that are installed, wait for its turn.
It adds hooks to their config files, starts the server, and turns pacing and the guard on.
A repeat changes nothing, and a guard that you have turned off stays off.`,
    flags: {
      "dry-run": { help: "Show the changes, and make none" },
      remove: { help: "Undo the changes to the agents' files" },
      gateway: { help: "Also send the agents' calls through the gateway, for providers' limits" },
      "data-dir": { value: "DIR", help: "The server's data directory (or set TURNGATE_DATA_DIR)" },
    },
    operands: "any",
  },
  async (flags, names) => {
    if (flags.remove && flags.gateway) throw new UsageError("--remove undoes --gateway too: give it alone.");
    const unfit = whyNoHooks();
    if (unfit && !flags.remove) throw new UsageError(`Nothing was set up: ${unfit}`);
    const isServedElsewhere = flags["data-dir"] === undefined && Boolean(process.env.TURNGATE_URL);
    if (isServedElsewhere && flags.gateway) {
      throw new UsageError(
        "--gateway sets up only a server of your own, and TURNGATE_URL is set. Unset it, or point the agents at that server's /gateway/PROVIDER yourself.",
      );
    }
    const named = new Set(names.map(agentOf));
    const dataDir = resolve(dataDirToOwn(flags["data-dir"]));
    const undos = readUndos(dataDir);
    const plans = AGENTS.map((agent) => new Plan(agent, dataDir, undos)).filter((plan) =>
      named.size > 0 ? named.has(plan.agent) : plan.isInstalled || flags.remove,
    );
    if (plans.length === 0)
      throw new UsageError(
        `No agent was found. Name one of ${NAMES.join(", ")}. For other programs, run "turngate serve --detach --pace --guard".`,
      );
    const job: Job = { dataDir, isDryRun: flags["dry-run"] === true, isServedElsewhere, refused: [] };
    if (flags.remove) await remove(job, plans);
    else await setUp(job, plans, flags.gateway === true);
    return job.refused.length > 0 ? 2 : 0;
  },
);
