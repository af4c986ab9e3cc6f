import { type InputHTMLAttributes, type ReactElement, type ReactNode, useId, useLayoutEffect, useRef } from "react";

export function Fault({ id, message }: { id?: string; message: string | undefined }): ReactNode {
  if (message === undefined) return null;
  return (
    <p id={id} className="error" role="alert">
      {message}
    </p>
  );
}

export function Saving({ busy }: { busy: boolean }): ReactElement {
  return (
    <span className="settings-saving muted small" aria-live="polite">
      {busy && "Saving…"}
    </span>
  );
}

/** While busy it is not `disabled`, which would drop the focus. */
export function SaveButton({
  busy,
  plain,
  children,
}: {
  busy: boolean;
  plain?: boolean;
  children: ReactNode;
}): ReactElement {
  return (
    <button type="submit" className={plain ? "button" : "button primary"} aria-disabled={busy} aria-live="polite">
      {busy ? "Saving…" : children}
    </button>
  );
}

interface TextFieldProps extends InputHTMLAttributes<HTMLInputElement> {
  label: string;
  hint?: string;
  fault: string | undefined;
  wide?: boolean;
  onText(text: string): void;
  /** Shown beside the input. */
  children?: ReactNode;
}

export function TextField({ label, hint, fault, wide, onText, children, ...input }: TextFieldProps): ReactElement {
  const id = useId();
  const box = useRef<HTMLInputElement>(null);
  const typed = useRef(input.value);
  // A value that changes by itself puts the caret at its end, where the next key would add a digit to it.
  useLayoutEffect(() => {
    if (input.value !== typed.current && document.activeElement === box.current) box.current?.select();
    typed.current = input.value;
  }, [input.value]);
  const describedBy = [fault && `${id}-fault`, hint && `${id}-hint`].filter(Boolean).join(" ");
  return (
    <div className={wide ? "field wide" : "field"}>
      <label htmlFor={id}>{label}</label>
      <div className="settings-inline">
        <input
          ref={box}
          id={id}
          type="text"
          className="input"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          aria-invalid={fault !== undefined}
          aria-describedby={describedBy || undefined}
          onChange={({ target }) => {
            typed.current = target.value;
            onText(target.value);
          }}
          {...input}
        />
        {children}
      </div>
      <Fault id={`${id}-fault`} message={fault} />
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

interface SwitchRowProps {
  label: string;
  hint: string;
  on: boolean;
  busy: boolean;
  fault: string | undefined;
  onToggle(on: boolean): void;
  children?: ReactNode;
}

export function SwitchRow({ label, hint, on, busy, fault, onToggle, children }: SwitchRowProps): ReactElement {
  const id = useId();
  return (
    <div className="settings-row">
      <div className="settings-row-head">
        <div>
          <label htmlFor={id}>{label}</label>
          <p id={`${id}-hint`} className="muted small">
            {hint}
          </p>
        </div>
        <Saving busy={busy} />
        <button
          id={id}
          type="button"
          role="switch"
          className="switch"
          aria-checked={on}
          aria-busy={busy}
          aria-describedby={`${id}-hint`}
          onClick={() => onToggle(!on)}
        />
      </div>
      <Fault message={fault} />
      {children}
    </div>
  );
}
