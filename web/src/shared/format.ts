/** Numbers as a reader wants them. Exports keep every digit. */

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const brief = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** Three significant digits, or all digits before the point. A missing value is a dash. */
export function formatNumber(value: number | null | undefined): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "–";
  const size = Math.abs(value);
  if (size === 0) return "0";
  const extreme = size < 1e-5 || size >= 1e12;
  return (extreme ? value.toExponential(2) : (size >= 1000 ? whole : brief).format(value)).replace(/^-/, "−");
}

/** A tick of an axis, with all the digits that tell it from the next. */
export function formatRoundNumber(value: number): string {
  return value === Number(value.toPrecision(3)) ? formatNumber(value) : formatExact(value);
}

/** Every digit, for a bound that must be exact. */
export function formatExact(value: number): string {
  return `${value}`.replace(/^-/, "−");
}

/** Never rounds "a few" to none, or "nearly all" to all. */
export function formatPercent(share: number | null | undefined): string {
  if (share === null || share === undefined || Number.isNaN(share)) return "–";
  if (share > 0 && share < 0.01) return "<1%";
  if (share > 0.99 && share < 1) return ">99%";
  return `${Math.round(share * 100)}%`;
}

/** "1 level", "9,016 levels" */
export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}
