import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import { AGENTS } from "@turngate/agents";
import { type AgentCheckup, messageOf, named, type Settings } from "@turngate/contracts";
import { shellCommand, whyNoHooks } from "./launcher.ts";
import { Plan } from "./plan.ts";
import { gatewayProviderOf, routesOf, whyNotRoutable } from "./routing.ts";
import { addressesIn, readUndos } from "./undo.ts";

const LAUNCH_TIMEOUT_MS = 15_000;

/** The server on this machine, if one answers. */
type Server = { url: string; providers: Settings["providers"] } | undefined;

/** Runs it as an agent might: elsewhere, and with no variable but `HOME`. */
async function launches(dataDir: string): Promise<boolean> {
  const options = { cwd: "/", env: { HOME: homedir() }, timeout: LAUNCH_TIMEOUT_MS };
  const run = promisify(execFile)("/bin/sh", ["-c", shellCommand(dataDir, "--version")], options);
  return run.then(({ stdout }) => stdout !== "").catch(() => false);
}

function gatewayFixes(plan: Plan, server: Server): string[] {
  const fix = `Run "turngate setup ${plan.agent.name} --gateway".`;
  const wasRouted = plan.recorded.some((file) =>
    addressesIn(plan.draft(file).undo).some(({ path, address }) => plan.draft(file).read(...path) === address),
  );
  if (wasRouted && whyNotRoutable(plan).length > 0) {
    return [`Its files name the gateway, but its login or its hooks no longer allow that. ${fix}`];
  }
  return routesOf(plan).flatMap(({ file, path, timeouts = [] }) => {
    const address = plan.draft(file).read(...path);
    const provider = gatewayProviderOf(address);
    if (provider === undefined) return [];
    if (server && new URL(String(address)).port !== new URL(server.url).port) {
      return `Its calls go to ${address}, but the server is at ${server.url}. ${fix}`;
    }
    if (server && named(server.providers, provider)?.upstream === undefined) {
      return `The gateway has no upstream for ${provider}. Run "turngate providers add ${provider}".`;
    }
    const waitsLongEnough = timeouts.every((setting) => plan.draft(setting.file).read(...setting.path) !== undefined);
    return waitsLongEnough ? [] : `It hangs up on a long wait at the gateway. ${fix}`;
  });
}

function check(plan: Plan, canLaunch: boolean, server: Server, folder?: string): Pick<AgentCheckup, "state" | "mends"> {
  const again = `Run "turngate setup ${plan.agent.name}".`;
  if (!plan.isInstalled) return { state: "not installed", mends: [] };
  const unfit = whyNoHooks();
  if (unfit) return { state: plan.isWired ? "broken" : "not set up", mends: [`Its prompts are not gated: ${unfit}`] };
  if (!plan.isWired) return { state: "not set up", mends: [`Its prompts are not gated. ${again}`] };
  plan.wireHooks();
  const obstacle = plan.agent.config.obstacle?.(plan.read);
  const obstacleHere = folder && plan.obstacleIn(folder);
  const mends = [
    ...(plan.changed.length > 0 ? [`Its hooks are incomplete, or of another version or data directory. ${again}`] : []),
    ...(canLaunch ? [] : [`Its hooks cannot start turngate. ${again}`]),
    ...(obstacle ? [`Its hooks do not run. ${obstacle}`] : []),
    ...(obstacleHere ? [obstacleHere] : []),
    ...gatewayFixes(plan, server),
  ];
  return { state: mends.length > 0 ? "broken" : "wired", mends };
}

/** Compares each agent's files with what `setup` would write. `folder` is where the user would start an agent. */
export async function checkAgents(dataDir: string, server: Server, folder?: string): Promise<AgentCheckup[]> {
  const canLaunch = await launches(dataDir);
  return AGENTS.map((agent) => {
    const about = { name: agent.name, file: `${new Plan(agent, dataDir, {}).folder}/${agent.config.hooksFile}` };
    try {
      return { ...about, ...check(new Plan(agent, dataDir, readUndos(dataDir)), canLaunch, server, folder) };
    } catch (error) {
      return { ...about, state: "broken", mends: [`${messageOf(error)} Fix the file.`] };
    }
  });
}
