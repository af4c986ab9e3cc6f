import { describeLoss, type SettingsPatch } from "@turngate/contracts";
import { useState } from "react";
import { call } from "../api.ts";
import { type SaveFailure, saveFailureOf } from "./save-failure.ts";

interface Saver {
  refusal: SaveFailure | undefined;
  /** A save is on its way. */
  busy: boolean;
  /** Resolves to whether the server took the patch. */
  save(patch: SettingsPatch): Promise<boolean>;
  dismiss(): void;
}

/** With `approve`, a patch that would delete history is saved only if that resolves to true. */
export function useSave(approve?: (warning: string) => Promise<boolean>): Saver {
  const [refusal, setRefusal] = useState<SaveFailure>();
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
      setRefusal(saveFailureOf(cause));
      return false;
    } finally {
      setPending((count) => count - 1);
    }
  }
  return { refusal, busy: pending > 0, save, dismiss };
}
