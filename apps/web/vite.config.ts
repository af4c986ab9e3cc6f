import { defineConfig } from "vite";

export default defineConfig({
  // The page's content security policy allows only files from its own origin, so nothing may become a data: URL.
  build: {
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    license: { fileName: "THIRD-PARTY-LICENSES.md" },
  },
});
