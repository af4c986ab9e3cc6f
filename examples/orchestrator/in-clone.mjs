// In a clone, turngate is a link, and would find the workspace's Effect 3. An installed one finds yours without this.
import { registerHooks } from "node:module";

registerHooks({
  resolve: (specifier, context, next) =>
    next(specifier, specifier.startsWith("effect/") ? { ...context, parentURL: import.meta.url } : context),
});
