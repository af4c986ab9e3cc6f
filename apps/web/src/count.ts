/** A whole number, with commas between its thousands. */
export const formatCount = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
