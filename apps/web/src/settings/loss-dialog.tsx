import { type ReactNode, useEffect, useRef, useState } from "react";
import { AimedButton, ignoreHeldKey } from "../actions/buttons.tsx";

interface Question {
  warning: string;
  answer(isApproved: boolean): void;
}

function LossDialog({ warning, answer }: Question): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const keep = (): void => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      className="card"
      aria-labelledby="loss-title"
      aria-describedby="loss-text"
      onClose={({ currentTarget }) => answer(currentTarget.returnValue === "delete")}
      onKeyDown={ignoreHeldKey}
    >
      <div className="stack">
        <h2 id="loss-title">Delete history?</h2>
        <p id="loss-text">{warning}</p>
        <div className="row end">
          <AimedButton target="Keep history" className="button" onPress={keep} onMiss={keep}>
            Keep history
          </AimedButton>
          <AimedButton
            target="Delete history"
            className="button action danger"
            onPress={() => dialog.current?.close("delete")}
          >
            Delete and save
          </AimedButton>
        </div>
      </div>
    </dialog>
  );
}

/** `approve` opens the dialog, and resolves to the operator's answer. */
export function useLossDialog(): { dialog: ReactNode; approve(warning: string): Promise<boolean> } {
  const [question, setQuestion] = useState<Question>();
  const approve = (warning: string): Promise<boolean> =>
    new Promise<boolean>((answer) => setQuestion({ warning, answer })).finally(() => setQuestion(undefined));
  return { dialog: question && <LossDialog {...question} />, approve };
}
