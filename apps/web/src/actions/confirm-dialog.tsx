import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { useCanOperate } from "../feed/store.ts";
import { AimedButton, ignoreHeldKey } from "./buttons.tsx";

interface Question {
  title: string;
  body: ReactNode;
  /** What the two buttons say. */
  no: string;
  yes: string;
  /** A yes needs no server. */
  isLocal?: boolean;
}

function ConfirmDialog({
  title,
  body,
  no,
  yes,
  isLocal,
  answer,
}: Question & { answer(isYes: boolean): void }): ReactNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const isOffline = !useCanOperate() && !isLocal;
  const decline = (): void => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      className="card"
      aria-labelledby={`${id}-title`}
      aria-describedby={`${id}-text`}
      onClose={({ currentTarget }) => answer(currentTarget.returnValue === "yes")}
      onKeyDown={ignoreHeldKey}
    >
      <div className="stack">
        <h2 id={`${id}-title`}>{title}</h2>
        <div id={`${id}-text`} className="stack">
          {body}
        </div>
        {isOffline && <p role="alert">This cannot be done until the server answers again.</p>}
        <div className="row end">
          <AimedButton target={no} className="button" onPress={decline} onMiss={decline}>
            {no}
          </AimedButton>
          <AimedButton
            target={yes}
            className="button action danger"
            disabled={isOffline}
            onPress={() => dialog.current?.close("yes")}
          >
            {yes}
          </AimedButton>
        </div>
      </div>
    </dialog>
  );
}

/** `confirm` opens the dialog, and resolves to the operator's answer. */
export function useConfirm(): { dialog: ReactNode; confirm(question: Question): Promise<boolean> } {
  const [asked, setAsked] = useState<Question & { answer(isYes: boolean): void }>();
  const confirm = (question: Question): Promise<boolean> =>
    new Promise<boolean>((answer) => setAsked({ ...question, answer })).finally(() => setAsked(undefined));
  return { dialog: asked && <ConfirmDialog {...asked} />, confirm };
}
