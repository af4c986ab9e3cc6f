import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { isQueued, messageOf, PRIORITIES, type Transport, type Turn, TurngateError } from "@turngate/contracts";
import { hasCode } from "@turngate/gate";
import type { FindCaller } from "./caller.ts";
import { DelegateInput, NoInput, TurnInput, WaitInput } from "./inputs.ts";
import { MAX_WAIT_MS, type ToolWaits, type WaitResult } from "./waits.ts";

interface Connection {
  transport: Transport;
  waits: ToolWaits;
  /** The caller's turn, for calls that do not name one. */
  findCaller: FindCaller;
  /** Aborts when the client has gone. */
  gone?: AbortSignal;
}

const STATES =
  'A turn\'s state is one of: "waiting" (queued: accepted but not started, and not a failure; waitingOn.message says ' +
  'why), "running", "suspended" (started, and lending its slot while it waits for something) or "ended". An ended ' +
  'turn\'s outcome is one of: "completed", "failed", "cancelled", "expired" (it did not start within its ' +
  'waitTimeoutMs) or "lost" (whoever ran it vanished). Unless it completed, endReason.message says why.';

/** Without the payload, which could fill the reader's context. */
function viewOf({ payload: _payload, canStartNow: _operators, ...turn }: Turn): object {
  return { queued: isQueued(turn), ...turn };
}

function adviceOn({ turn, caller }: WaitResult): string {
  if (caller?.state === "ended" || caller?.stop) return "Your own turn has ended or was asked to stop: stop working.";
  if (turn.state !== "ended") return "The turn has not ended yet. Call wait_for_turn again with the same id.";
  if (caller === null || caller.state === "running") return `The turn has ended: ${turn.outcome}.`;
  return "The turn has ended, but yours is not running yet. Call wait_for_turn again with the same id, and with any other id whose wait was cut off.";
}

/** A child takes its parent's tenant and priority, so naming another's turn as one's own must gain nothing. */
async function checkParent(transport: Transport, ownId: string, parentId: string): Promise<void> {
  const own = await transport.call("get", { id: ownId }).catch((cause) => {
    // An inherited id may belong to another server, or be long gone.
    if (!hasCode(cause, "not_found", "invalid_request")) throw cause;
  });
  if (own === undefined) return;
  const parent = await transport.call("get", { id: parentId });
  if (parent.tenant === own.tenant && PRIORITIES.indexOf(parent.priority) >= PRIORITIES.indexOf(own.priority)) return;
  const message = `callerTurnId: turn ${parentId} has another tenant or a higher priority than your own turn; leave it out`;
  throw new TurngateError("forbidden", message, { field: "callerTurnId" });
}

async function answer(work: () => Promise<Record<string, unknown>>): Promise<CallToolResult> {
  try {
    const value = await work();
    return { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value };
  } catch (cause) {
    return { content: [{ type: "text", text: messageOf(cause) }], isError: true };
  }
}

export function makeMcpServer({ transport, waits, findCaller, gone }: Connection): McpServer {
  const server = new McpServer({ name: "turngate", version: "1" });

  server.registerTool(
    "get_capacity",
    {
      description:
        "Shows how many turns are running, suspended and waiting (queued), whether starts are paused, each host's " +
        "cap and pressure, and the room left in each quota and for each tenant. A null limit means that there is none.",
      inputSchema: NoInput,
      annotations: { readOnlyHint: true },
    },
    () =>
      answer(async () => {
        const { capabilities: _operators, ...capacity } = await transport.call("status", {});
        return capacity;
      }),
  );

  server.registerTool(
    "get_turn",
    {
      description: `Shows a turn's status, and why it waits if it does. ${STATES}`,
      inputSchema: TurnInput,
      annotations: { readOnlyHint: true },
    },
    ({ id: named }, { mcpReq }) =>
      answer(async () => {
        const id = named ?? (await findCaller(mcpReq._meta));
        if (id === undefined) {
          throw new TurngateError("invalid_request", "id: name a turn, since this connection has none of its own");
        }
        return { turn: viewOf(await transport.call("get", { id })) };
      }),
  );

  server.registerTool(
    "delegate",
    {
      description:
        "Queues a turn for a worker, as a child of your own turn and with its priority and tenant, and returns it " +
        "at once. It obeys every limit, so it may be queued: do not submit it again, but call wait_for_turn with " +
        `its id. ${STATES}`,
      inputSchema: DelegateInput,
      annotations: { destructiveHint: false },
    },
    ({ callerTurnId: named, ...spec }, { mcpReq }) =>
      answer(async () => {
        const callerId = await findCaller(mcpReq._meta);
        const parentId = named ?? callerId;
        if (spec.blocksParent && parentId === undefined) {
          throw new TurngateError("invalid_request", "blocksParent needs your own turn: give callerTurnId");
        }
        if (callerId !== undefined && parentId !== undefined && parentId !== callerId) {
          await checkParent(transport, callerId, parentId);
        }
        const { turn, created } = await transport.call("submit", parentId === undefined ? spec : { ...spec, parentId });
        return { turn: viewOf(turn), created };
      }),
  );

  server.registerTool(
    "wait_for_turn",
    {
      description:
        "Waits for another turn to end. Meanwhile your own turn is suspended and lends its slot, so use this rather " +
        "than polling. While done is false, and after an error or a lost connection, call again with the same id: " +
        `nothing loses its place. ${STATES}`,
      inputSchema: WaitInput,
      annotations: { destructiveHint: false, idempotentHint: true },
    },
    ({ id, timeoutMs = MAX_WAIT_MS, callerTurnId: named }, { mcpReq }) =>
      answer(async () => {
        const lender = named ?? (await findCaller(mcpReq._meta));
        const result = await waits.wait({ id, callerId: lender, timeoutMs }, [mcpReq.signal, ...(gone ? [gone] : [])]);
        const { turn, caller } = result;
        const done = turn.state === "ended" && caller?.state !== "suspended";
        return { done, message: adviceOn(result), turn: viewOf(turn), caller: caller && viewOf(caller) };
      }),
  );

  return server;
}
