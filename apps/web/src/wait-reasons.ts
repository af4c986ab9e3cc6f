/** Each reason of a wait has one name and one colour on every page. The colours stand out on both themes' surfaces. */
export const REASONS = new Map<string, [name: string, color: string]>([
  ["capacity", ["Host's cap", "#5b7cfa"]],
  ["tool_limit", ["Cap on tools", "#8fb8f0"]],
  ["host_memory", ["Memory", "#e0533f"]],
  ["host_load", ["Host pressure", "#f08c2e"]],
  ["host_cpu", ["CPU", "#b5651d"]],
  ["paused", ["Pause", "#8a93a6"]],
  ["cooldown", ["Cooldown", "#1fb2d1"]],
  ["usage_window", ["Subscription window", "#14808f"]],
  ["budget", ["Budget", "#7a5c1e"]],
  ["rate_limit", ["Rate limit", "#d9b526"]],
  ["provider_limit", ["Provider's cap", "#9b5de5"]],
  ["model_limit", ["Model's cap", "#c9a0f2"]],
  ["pool_limit", ["Pool's cap", "#d6479e"]],
  ["tenant_limit", ["Tenant's limit", "#f29cc0"]],
  ["thread_order", ["Thread order", "#8fb339"]],
  ["backoff", ["Backoff", "#a39160"]],
  ["held", ["Held", "#667085"]],
  ["preparing", ["Preparing", "#7fcbb5"]],
  ["holder_away", ["Holder away", "#a5707e"]],
  ["delegated", ["Its children", "#3f9b6e"]],
]);

export const reasonName = (reason: string): string => REASONS.get(reason)?.[0] ?? reason.replaceAll("_", " ");
export const reasonColor = (reason: string): string => REASONS.get(reason)?.[1] ?? "#b0b6c3";
