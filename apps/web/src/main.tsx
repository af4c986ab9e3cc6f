import { createRoot } from "react-dom/client";
import { App } from "./shell/app.tsx";
import { redeemCode } from "./shell/session.ts";
import { followTheme } from "./shell/theme.ts";

followTheme();
// A link pasted into an open tab changes only the fragment, and loads nothing.
addEventListener("hashchange", () => void redeemCode());
await redeemCode();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
