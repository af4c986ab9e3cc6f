import { type InputHTMLAttributes, type ReactElement, type ReactNode, useId } from "react";

export function Fault({ id, message }: { id?: string; message: string | undefined }): ReactNode {
  if (message === undefined) return null;
  return (
    <p id={id} className="error" role="alert">
      {message}
    </p>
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
  const describedBy = [fault && `${id}-fault`, hint && `${id}-hint`].filter(Boolean).join(" ");
  return (
    <div className={wide ? "field wide" : "field"}>
      <label htmlFor={id}>{label}</label>
      <div className="settings-inline">
        <input
          id={id}
          type="text"
          className="input"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          aria-invalid={fault !== undefined}
          aria-describedby={describedBy || undefined}
          onChange={(event) => onText(event.target.value)}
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
  disabled?: boolean;
  fault: string | undefined;
  onToggle(on: boolean): void;
  children?: ReactNode;
}

export function SwitchRow({ label, hint, on, disabled, fault, onToggle, children }: SwitchRowProps): ReactElement {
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
        <button
          id={id}
          type="button"
          role="switch"
          className="switch"
          aria-checked={on}
          aria-describedby={`${id}-hint`}
          disabled={disabled}
          onClick={() => onToggle(!on)}
        />
      </div>
      <Fault message={fault} />
      {children}
    </div>
  );
}
