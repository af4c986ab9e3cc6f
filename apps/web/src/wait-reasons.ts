/** Each reason of a wait has one name on every page. */
const REASONS = new Map([
  ["capacity", "Host's cap"],
  ["tool_limit", "Cap on tools"],
  ["host_memory", "Memory"],
  ["host_load", "Host pressure"],
  ["host_cpu", "CPU"],
  ["paused", "Pause"],
  ["cooldown", "Cooldown"],
  ["usage_window", "Subscription window"],
  ["budget", "Budget"],
  ["rate_limit", "Rate limit"],
  ["provider_limit", "Provider's cap"],
  ["model_limit", "Model's cap"],
  ["pool_limit", "Pool's cap"],
  ["tenant_limit", "Tenant's limit"],
  ["thread_order", "Thread order"],
  ["backoff", "Backoff"],
  ["held", "Held"],
  ["preparing", "Preparing"],
  ["holder_away", "Holder away"],
  ["delegated", "Its children"],
]);

export const reasonName = (reason: string): string => REASONS.get(reason) ?? reason.replaceAll("_", " ");
