import type { HistoryLoss, Settings, SettingsPatch } from "@turngate/contracts";
import { applySettingsPatch } from "@turngate/contracts/schemas";
import type { HistoryPart } from "@turngate/store";
import type { Core } from "../core.ts";
import { pruneRequestOf } from "./history.ts";
import { readBeside } from "./list.ts";

/** A patch that would be refused is refused here too. */
export async function previewSettings(core: Core, patch: SettingsPatch): Promise<HistoryLoss> {
  const [before, overrides] = await core.inbox.read(({ scheduler }) => [scheduler.settings, core.overrides] as const);
  const after = applySettingsPatch(overrides, patch, core.defaults).settings;
  if (after.historyMs >= before.historyMs && after.maxHistory >= before.maxHistory)
    return { turns: 0, requestsAndTools: 0 };
  const wallMs = core.machine.clock.wallMs();
  const lossOf = async (part: HistoryPart): Promise<number> => {
    const count = (settings: Settings): Promise<number> =>
      readBeside(core.store.countPrunable(pruneRequestOf(part, settings, wallMs)));
    const dueAnyway = await count(before);
    return Math.max(0, (await count(after)) - dueAnyway);
  };
  return { turns: await lossOf("turns"), requestsAndTools: await lossOf("requestsAndTools") };
}
