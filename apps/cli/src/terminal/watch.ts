import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@turngate/contracts";
import { isOutage, retry } from "@turngate/gate";
import { plain } from "./text.ts";

const WATCH_INTERVAL_MS = 1000;

/** Shows each reading that differs from the last, until interrupted. Once it has seen the server, it outlasts any restart. */
export async function watch<Reading>(
  read: () => Promise<Reading>,
  show: (reading: Reading) => void,
  warn: (line: string) => void,
  first?: Reading,
): Promise<never> {
  let last: Reading | undefined = first ?? (await read());
  show(last);
  const readOrWarn = (): Promise<Reading> =>
    read().catch((error) => {
      if (isOutage(error) && last !== undefined) warn(plain(`Waiting for the server. ${messageOf(error)}`));
      last = undefined;
      throw error;
    });
  for (;;) {
    await sleep(WATCH_INTERVAL_MS);
    const reading = await retry(readOrWarn, { persists: () => true });
    if (reading !== last) show(reading);
    last = reading;
  }
}
