import { startServer } from "../server.mjs";

/** Runs the built `turngate serve` as one host of a fleet. The first on a database leads. */
export const startMember = (store, name, cap) =>
  startServer(["--host-name", name, "--max-running", String(cap)], { TURNGATE_STORE: store });
