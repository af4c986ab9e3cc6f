import type { TurnSpec } from "@turngate/contracts";
import type { Gate } from "@turngate/gate";
import { hostControls, quotaControls } from "../controls.ts";

/** What the user probably expects of this run, but will not get from the server as it is set. */
export async function noticesFor(gate: Gate, spec: TurnSpec): Promise<string[]> {
  const settings = await gate.settings();
  const notices: string[] = [];
  const namesQuota = spec.provider !== undefined || spec.pools !== undefined;
  if (hostControls(settings).length === 0 && !(namesQuota && quotaControls(settings).length > 0)) {
    notices.push('No control is on, so nothing limits this command. Try "turngate settings set maxRunningTurns=2".');
  }
  if (spec.memoryBytes !== undefined) {
    const { hosts, capabilities } = await gate.status();
    if (!hosts.some((host) => host.paceByHostLoad)) {
      notices.push(
        '--memory has no effect without pacing. Turn it on with "turngate settings set paceByHostLoad=true".',
      );
    } else if (!capabilities.memoryForecast || !settings.memory.forecast) {
      notices.push("--memory has no effect, because this server makes no memory forecast.");
    }
  }
  return notices;
}
