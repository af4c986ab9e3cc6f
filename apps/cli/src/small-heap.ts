import { setFlagsFromString } from "node:v8";

/**
 * Nearly all that loading code allocates survives, so V8 grows its young generation to the full and an idle process
 * keeps those tens of megabytes. Growth is put off until `load` is done, and comes later if real work calls for it.
 */
export async function withSmallHeap<Result>(load: () => Promise<Result>): Promise<Result> {
  setFlagsFromString("--semi-space-growth-factor=1");
  try {
    return await load();
  } finally {
    setFlagsFromString("--semi-space-growth-factor=2");
  }
}
