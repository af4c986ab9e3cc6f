import { setMaxListeners } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";
import { messageOf } from "@turngate/contracts";
import { defineCommand } from "../arguments.ts";
import { openInBrowser } from "../browser.ts";
import { asOperatorOf, withGate, withTransport } from "../connection.ts";
import { DEMO_SETTINGS } from "../demo/cast.ts";
import { playEndings } from "../demo/endings.ts";
import { DemoMachine } from "../demo/machine.ts";
import { keepPushingBack, pushBack } from "../demo/providers.ts";
import { openSessions, playSessions } from "../demo/sessions.ts";
import { runWorkload } from "../demo/workload.ts";
import { say, writeAside } from "../terminal/output.ts";
import { plain } from "../terminal/text.ts";

const LIFE_MS = 60 * 60_000;

/** The listeners stay, so that a second Ctrl-C cannot cut the cleanup short. */
function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stop.abort());
  setTimeout(() => stop.abort(), LIFE_MS).unref();
  setMaxListeners(0, stop.signal);
  return stop.signal;
}

function announce(link: string | undefined, dataDir: string): void {
  const lines = [
    `Stand-in agents are queueing for ${DEMO_SETTINGS.maxRunningTurns} slots. They call no provider and touch no file.`,
    "Their machine is made up: it runs short of memory, and this one does not.",
    `Dashboard: ${link ?? `"turngate open --data-dir ${dataDir}" signs you in`}`,
    `In another shell, try: turngate status --data-dir ${dataDir}`,
    "Ctrl-C stops the demo and removes that directory. It stops by itself after an hour.",
  ];
  writeAside(`${lines.map(plain).join("\n")}\n`, 1);
}

export const command = defineCommand(
  {
    name: "demo",
    usage: ["[--no-open]"],
    description: `Starts a scratch server with stand-in agents on a made-up machine, and opens its dashboard.
It uses a free port and a temporary directory, so it leaves your own server alone.`,
    flags: { "no-open": { help: "Only print the dashboard's link" } },
    operands: "none",
  },
  async (flags) => {
    const { startServer } = await import("@turngate/server");
    const signal = stopSignal();
    const dataDir = mkdtempSync(join(tmpdir(), "turngate-demo-"));
    process.on("exit", () => rmSync(dataDir, { recursive: true, force: true }));
    const machine = new DemoMachine();
    const server = await startServer({
      dataDir,
      port: 0,
      durability: "process",
      settings: DEMO_SETTINGS,
      standIn: machine.standIn,
    });
    try {
      if (signal.aborted) return 0;
      const link = server.signInLink();
      // Others may read a journal or a file, so the link goes there only when it is asked for.
      announce(flags["no-open"] || isatty(1) ? link : undefined, dataDir);
      if (!flags["no-open"]) openInBrowser(link, signal).catch((cause) => say(messageOf(cause)));
      const connection = asOperatorOf(dataDir);
      await withGate(connection, playEndings);
      await withTransport(connection, pushBack);
      const sessions = await withTransport(connection, (transport) => openSessions(transport, machine, signal));
      await Promise.all([
        withTransport(connection, (transport) => playSessions(transport, sessions, signal)),
        withGate(connection, (gate) => runWorkload(gate, machine, signal)),
        withTransport(connection, (transport) => keepPushingBack(transport, signal)),
      ]);
    } finally {
      machine.close();
      await server.close();
    }
    return 0;
  },
);
