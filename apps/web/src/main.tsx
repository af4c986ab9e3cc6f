import { createRoot } from "react-dom/client";
import { App } from "./shell/app.tsx";
import { answerNewTabs } from "./shell/hand-over.ts";
import { keepPlaces } from "./shell/place.ts";
import { joinOpenTabs, redeemCode } from "./shell/session.ts";
import { followTheme } from "./shell/theme.ts";

followTheme();
keepPlaces();
// A link pasted into an open tab changes only the fragment, and loads nothing.
addEventListener("hashchange", () => void redeemCode());
await redeemCode();
answerNewTabs();
await joinOpenTabs();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
