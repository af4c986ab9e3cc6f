import type { ReactNode } from "react";
import { useStatus } from "./store.ts";

export function LivePage(): ReactNode {
  const { running, waiting } = useStatus();
  return <h1>{`${running} running, ${waiting} waiting`}</h1>;
}
