import { BOUNDS, TURN_KINDS, type Turn, type TurnKind } from "@turngate/contracts";
import type { Gate } from "@turngate/gate";
import { defineCommand, UsageError } from "../../arguments.ts";
import { CONNECTION_FLAGS, withGate } from "../../connection.ts";
import { parseInteger } from "../../quantities.ts";
import { print } from "../../terminal/output.ts";
import { toJson } from "../../terminal/text.ts";
import { resolveId } from "../../turn-ids.ts";
import { renderStory, type Story } from "./render.ts";

const DEFAULT_LIMIT = 50;

/** A request or a tool is the turn's if its work made it, whether or not it names a parent. */
async function familyOf(
  gate: Gate,
  id: string,
  kind: TurnKind,
  limit: number,
): Promise<{ turns: Turn[]; hasMore: boolean }> {
  const ties = kind === "turn" ? [{ parentId: id }] : [{ parentId: id }, { callerId: id }];
  const pages = await Promise.all(ties.map((tie) => gate.list({ ...tie, kind, limit })));
  const all = [...new Map(pages.flatMap(({ turns }) => turns).map((turn) => [turn.id, turn])).values()];
  all.sort((a, b) => a.submittedAt.localeCompare(b.submittedAt));
  return { turns: all.slice(0, limit), hasMore: all.length > limit || pages.some(({ next }) => next !== null) };
}

async function storyOf(gate: Gate, id: string, limit: number): Promise<Story> {
  const turn = await gate.get(id);
  const families = await Promise.all(TURN_KINDS.map((kind) => familyOf(gate, id, kind, limit)));
  const [children = [], requests = [], tools = []] = families.map(({ turns }) => turns);
  return { ...turn, children, requests, tools, truncated: families.some(({ hasMore }) => hasMore) };
}

export const command = defineCommand(
  {
    name: "show",
    usage: ["[OPTIONS] ID"],
    description: "Shows what a turn waited for, what it used, how it ended, and its children, requests and tools.",
    flags: {
      limit: { value: "N", help: `List at most N each of children, requests and tools (default: ${DEFAULT_LIMIT})` },
      json: { help: "Print it all as JSON" },
      ...CONNECTION_FLAGS,
    },
    operands: "any",
  },
  async (flags, [id, ...more]) => {
    if (!id || more.length > 0)
      throw new UsageError('Name one turn: turngate show ID. "turngate history" lists the ids.');
    const limit = flags.limit === undefined ? DEFAULT_LIMIT : parseInteger(flags.limit, "--limit", 1, BOUNDS.pageSize);
    const story = await withGate(flags, async (gate) => storyOf(gate, await resolveId(gate, id), limit));
    print(flags.json ? toJson(story, 2) : renderStory(story, Date.now()).join("\n"));
    return 0;
  },
);
