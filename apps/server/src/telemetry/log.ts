import type { LogEntry } from "@turngate/contracts";

/** Holds entries back until the server is up, so that one that cannot start prints its one error alone. */
export class ServerLog {
  private held: LogEntry[] | undefined = [];
  private readonly sink: ((entry: LogEntry) => void) | undefined;

  constructor(sink: ((entry: LogEntry) => void) | undefined) {
    this.sink = sink;
  }

  readonly take = (entry: LogEntry): void => {
    if (this.held === undefined) this.sink?.(entry);
    else this.held.push(entry);
  };

  write(level: LogEntry["level"], event: string, fields?: object): void {
    this.take({ time: new Date().toISOString(), level, event, ...fields });
  }

  started(url: string): void {
    this.write("info", "server.started", { url, pid: process.pid });
    const held = this.held ?? [];
    this.held = undefined;
    for (const entry of held) this.take(entry);
  }
}
