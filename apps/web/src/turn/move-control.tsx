import { isQueued, type Turn } from "@turngate/contracts";
import { type ReactNode, useMemo, useState } from "react";
import { ActionButton } from "../actions/buttons.tsx";
import { moveBefore, type Result } from "../actions/perform.ts";
import { formatCount } from "../count.ts";
import { labelOf } from "../turns/names.tsx";
import { useWaitingOf } from "../turns/reads.ts";

/** One that has run before stays first in its thread. */
export const isMovable = (turn: Turn): boolean => isQueued(turn) && turn.kind === "turn" && turn.attempt === 0;

/** A choice is the id of the turn to go before, which stays right as the line moves up. No id is empty. */
const LAST = "";

/** The text of each place in `line` by its choice, and the choice that leaves the turn where it is. */
function placesOf(line: readonly Turn[], id: string): { places: Map<string, string>; present: string } | undefined {
  const at = line.findIndex((each) => each.id === id);
  if (at === -1 || line.length === 1) return undefined;
  const others = line.toSpliced(at, 1);
  const uses = new Map<string, number>();
  for (const other of others) uses.set(labelOf(other), (uses.get(labelOf(other)) ?? 0) + 1);
  const textOf = (other: Turn | undefined, index: number): string => {
    const place = `${formatCount(index + 1)} of ${formatCount(line.length)}`;
    if (index === at) return `${place}: where it is now`;
    if (other === undefined) return `${place}: last`;
    return `${place}: before ${labelOf(other)}${uses.get(labelOf(other)) === 1 ? "" : ` (${other.id})`}`;
  };
  const places = new Map([...others, undefined].map((other, index) => [other?.id ?? LAST, textOf(other, index)]));
  return { places, present: others[at]?.id ?? LAST };
}

interface MoveControlProps {
  turn: Turn;
  threadId: string;
  onResult(result: Result): void;
}

export function MoveControl({ turn, threadId, onResult }: MoveControlProps): ReactNode {
  const { value: waiting } = useWaitingOf(threadId);
  const [chosen, setChosen] = useState<string>();
  const choices = useMemo(() => {
    const line = (waiting ?? []).filter(isMovable).sort((a, b) => (a.place ?? a.seq) - (b.place ?? b.seq));
    const found = placesOf(line, turn.id);
    return (
      found && {
        ...found,
        options: [...found.places].map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        )),
      }
    );
  }, [waiting, turn.id]);
  if (choices === undefined) return null;
  const { places, present, options } = choices;
  if (chosen === present) setChosen(undefined);
  const before = chosen ?? present;
  return (
    <div className="turn-edit">
      <select
        className="input place"
        aria-label="Place in its thread"
        value={before}
        onChange={(event) => setChosen(event.target.value)}
      >
        {options}
        {!places.has(before) && <option value={before}>Before a turn that no longer waits</option>}
      </select>
      <ActionButton action={moveBefore(before || null)} turn={turn} isIdle={chosen === undefined} onResult={onResult} />
    </div>
  );
}
