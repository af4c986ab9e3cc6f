import { messageOf, type SettingsPatch, TurngateError } from "@turngate/contracts";
import { useState } from "react";
import { call } from "../api.ts";

interface Refusal {
  /** The last part of the path at fault. */
  field: string | undefined;
  message: string;
}

function refusalOf(cause: unknown): Refusal {
  const message = messageOf(cause);
  const path = cause instanceof TurngateError ? cause.field : undefined;
  // Beside its field, a message has no need of the path.
  if (path === undefined || !message.startsWith(`${path} must `)) return { field: undefined, message };
  return { field: path.split(".").at(-1), message: `Must ${message.slice(`${path} must `.length)}.` };
}

interface Saver {
  refusal: Refusal | undefined;
  /** Resolves to whether the server took the patch. */
  save(patch: SettingsPatch): Promise<boolean>;
  dismiss(): void;
}

export function useSave(): Saver {
  const [refusal, setRefusal] = useState<Refusal>();
  const dismiss = (): void => setRefusal(undefined);
  async function save(patch: SettingsPatch): Promise<boolean> {
    dismiss();
    try {
      await call("updateSettings", patch);
      return true;
    } catch (cause) {
      setRefusal(refusalOf(cause));
      return false;
    }
  }
  return { refusal, save, dismiss };
}
