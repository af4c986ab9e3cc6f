import { describeLoss, type SettingsPatch } from "@turngate/contracts";
import { useState } from "react";
import { call } from "../api.ts";
import { type Refusal, refusalOf } from "./refusal.ts";

interface Saver {
  refusal: Refusal | undefined;
  /** A save is on its way. */
  busy: boolean;
  /** Resolves to whether the server took the patch. */
  save(patch: SettingsPatch): Promise<boolean>;
  dismiss(): void;
}

/** With `approve`, a patch that would delete history is saved only if that resolves to true. */
export function useSave(approve?: (warning: string) => Promise<boolean>): Saver {
  const [refusal, setRefusal] = useState<Refusal>();
  const [pending, setPending] = useState(0);
  const dismiss = (): void => setRefusal(undefined);
  async function save(patch: SettingsPatch): Promise<boolean> {
    dismiss();
    setPending((count) => count + 1);
    try {
      if (approve !== undefined) {
        const warning = describeLoss(await call("previewSettings", patch));
        if (warning !== undefined && !(await approve(warning))) return false;
      }
      await call("updateSettings", patch);
      return true;
    } catch (cause) {
      setRefusal(refusalOf(cause));
      return false;
    } finally {
      setPending((count) => count - 1);
    }
  }
  return { refusal, busy: pending > 0, save, dismiss };
}
