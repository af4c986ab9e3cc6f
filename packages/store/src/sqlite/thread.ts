import { Worker } from "node:worker_threads";
import { messageOf } from "@turngate/contracts";
import type { DatabaseOptions, Reply, Request } from "./protocol.ts";

/** The main side of the database's thread. It starts the thread on demand, so also after one has died. */
export class DatabaseThread {
  readonly #options: DatabaseOptions;
  readonly #pending: ((reply: Reply) => void)[] = [];
  #worker: Worker | undefined;
  #closed = false;

  constructor(options: DatabaseOptions) {
    this.#options = options;
  }

  send(request: Request, onReply: (reply: Reply) => void): void {
    if (this.#closed) {
      onReply({ code: "storage_failed", message: `${this.#options.file} is closed. Open the store again.` });
      return;
    }
    this.#worker ??= this.#start();
    this.#worker.postMessage(request);
    this.#pending.push(onReply);
  }

  /** Resolves once the requests already sent are answered and the file is closed. */
  async close(): Promise<void> {
    this.#closed = true;
    const worker = this.#worker;
    if (worker === undefined) return;
    await new Promise((resolve) => {
      worker.once("exit", resolve);
      worker.postMessage("close");
    });
  }

  #start(): Worker {
    // Inherited flags such as --input-type or --eval would stop the thread from starting.
    const worker = new Worker(new URL("./sqlite-worker.js", import.meta.url), {
      workerData: this.#options,
      execArgv: [],
      // Little here outlives one request, and loading code would grow the young generation by megabytes for good.
      resourceLimits: { maxYoungGenerationSizeMb: 3 },
    });
    let cause: string | undefined;
    worker.on("message", (reply: Reply) => this.#pending.shift()?.(reply));
    worker.on("error", (error) => {
      cause = messageOf(error);
    });
    worker.on("exit", (exitCode) => {
      this.#worker = undefined;
      const why = cause ?? `exit code ${exitCode}`;
      const message = `The thread that writes ${this.#options.file} stopped (${why}). Try again.`;
      for (const onReply of this.#pending.splice(0)) onReply({ code: "storage_failed", message });
    });
    return worker;
  }
}
