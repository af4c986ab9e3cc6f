import { defineConfig } from "vite";

/** Only `gate.fetch` imports this, which the page leaves out. It needs Node, and following it would print warnings. */
const rolldownOptions = { external: ["@turngate/providers"] };

export default defineConfig({
  // The page's content security policy allows only files from its own origin, so nothing may become a data: URL.
  build: {
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    license: { fileName: "THIRD-PARTY-LICENSES.md" },
    rolldownOptions,
  },
  worker: { rolldownOptions },
});
