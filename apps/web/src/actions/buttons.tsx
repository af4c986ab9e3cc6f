import type { Turn } from "@turngate/contracts";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from "react";
import { useCell } from "../cell.ts";
import { nameOf } from "../turns/names.tsx";
import { wasAimedElsewhere, watchPlace } from "./aim.ts";
import { type Action, perform, type Result, underWay } from "./perform.ts";

const MISSED: Result = { text: "The page moved as you clicked, so nothing was done.", failed: true };

/** A held Enter key presses whichever button has the focus, again and again. */
export function ignoreHeldKey(event: KeyboardEvent): void {
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

interface AimedButtonProps extends ComponentProps<"button"> {
  target: string;
  onPress(): void;
  onMiss?(): void;
}

/** A button that takes no second click of a double-click, no held key, and no click meant for another in its place. */
export function AimedButton({ target, onPress, onMiss, ...rest }: AimedButtonProps): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => watchPlace(button.current as Element, target), [target]);
  return (
    <button
      {...rest}
      ref={button}
      type="button"
      onKeyDown={ignoreHeldKey}
      onClick={({ detail: clicks, clientX, clientY }) => {
        if (clicks > 1 || rest["aria-disabled"]) return;
        if (clicks === 1 && wasAimedElsewhere(target, clientX, clientY)) onMiss?.();
        else onPress();
      }}
    />
  );
}

interface ActionButtonProps {
  action: Action;
  turn: Turn;
  className?: string;
  /** It has nothing to do for now. It is not `disabled`, which would drop the focus. */
  isIdle?: boolean;
  onResult(result: Result): void;
}

export function ActionButton({ action, turn, className = "", isIdle = false, onResult }: ActionButtonProps): ReactNode {
  const busyWith = useCell(underWay).get(turn.id);
  return (
    <AimedButton
      target={`${action.text} ${turn.id}`}
      className={`button action ${className}${isIdle ? " idle" : ""}`}
      aria-label={`${action.text}: ${nameOf(turn)}`}
      aria-busy={busyWith === action.text}
      aria-disabled={isIdle || busyWith !== undefined}
      onPress={() => void perform(action, turn).then(onResult)}
      onMiss={() => onResult(MISSED)}
    >
      {action.text}
    </AimedButton>
  );
}
