import { type ReactNode, useState } from "react";
import { useCell } from "../cell.ts";
import { signInProblem, signInWith } from "./session.ts";

export function SignIn(): ReactNode {
  const problem = useCell(signInProblem);
  const [pasted, setPasted] = useState("");
  const [fault, setFault] = useState<string>();
  return (
    <form
      className="card stack sign-in"
      onSubmit={(event) => {
        event.preventDefault();
        void signInWith(pasted.trim()).then(setFault);
      }}
    >
      <h1>Sign in</h1>
      {problem && (
        <p className="notice warn" role="alert">
          {problem}
        </p>
      )}
      <p className="muted">
        Run <code>turngate open</code> on the server's machine for a link that signs you in. Or paste a token: with a
        client token, the page is read-only.
      </p>
      <div className="field">
        <label htmlFor="token">Token</label>
        <input
          id="token"
          className="input"
          type="password"
          autoComplete="off"
          required
          value={pasted}
          aria-invalid={fault !== undefined}
          aria-describedby={fault && "token-problem"}
          onChange={(event) => {
            setPasted(event.target.value);
            setFault(undefined);
          }}
        />
        {fault && (
          <p id="token-problem" className="error" role="alert">
            {fault}
          </p>
        )}
      </div>
      <button type="submit" className="button primary">
        Sign in
      </button>
    </form>
  );
}
