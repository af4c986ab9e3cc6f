import type { ReactNode } from "react";
import { useConfirm } from "../actions/confirm-dialog.tsx";

/** `approve` opens the dialog, and resolves to the operator's answer. */
export function useLossDialog(): { dialog: ReactNode; approve(warning: string): Promise<boolean> } {
  const { dialog, confirm } = useConfirm();
  const approve = (warning: string): Promise<boolean> =>
    confirm({ title: "Delete history?", body: <p>{warning}</p>, no: "Keep history", yes: "Delete and save" });
  return { dialog, approve };
}
