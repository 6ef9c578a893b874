/** Where a level's metrics stand within its set. */

import { html, svg } from "../../shared/dom";
import { formatNumber, formatPercent } from "../../shared/format";
import { type Metric, type Model, isVarying } from "../model";
import { BoxLine } from "../sections/metrics";
import { explainMetric } from "../widgets";

const STRIP = { left: 5, top: 0, width: 110, height: 16 };
/** A level above or below this share of its set is called out. */
const UNUSUAL = 0.95;

/** The shares of the other levels that lie below and above the value. */
function computeRankShares(values: Float64Array, value: number): { below: number; above: number } {
  let [below, above, others] = [0, 0, -1];
  for (const other of values) {
    below += Number(other < value);
    above += Number(other > value);
    others += Number(!Number.isNaN(other));
  }
  return { below: below / Math.max(others, 1), above: above / Math.max(others, 1) };
}

function createMetricLine(model: Model, row: number, metric: Metric): HTMLElement {
  const set = model.getSet(row);
  const { values } = metric.field;
  const value = values[row];
  const line = new BoxLine(metric.fullField, STRIP, set.mark.color);
  const { below, above } = computeRankShares(values.subarray(set.firstRow, set.firstRow + set.size), value);
  const words =
    Math.max(below, above) < 0.5
      ? ""
      : below >= above
        ? `higher than ${formatPercent(below)}`
        : `lower than ${formatPercent(above)}`;
  const strip = svg(
    "svg",
    { width: STRIP.width + 2 * STRIP.left, height: STRIP.height, "aria-hidden": "true" },
    svg("path", { d: `M${STRIP.left},8h${STRIP.width}`, stroke: "var(--line)" }),
    svg("g", { opacity: 0.5 }, ...line.createBox(metric.summaries[set.index])),
    !Number.isNaN(value) &&
      svg("circle", { cx: line.getX(value), cy: 8, r: 3.6, fill: "var(--ink)", stroke: "var(--card)" }),
  );
  return html(
    "div",
    {
      role: "listitem",
      class: Math.max(below, above) >= UNUSUAL ? "unusual" : undefined,
      title: explainMetric(metric),
    },
    html("span", { class: "metric-name" }, metric.name),
    html("span", { class: "number" }, formatNumber(value)),
    strip,
    html("span", { class: "words" }, words),
  );
}

export function createStandingList(model: Model, row: number): HTMLElement {
  const hasValue = ({ field }: Metric) => !Number.isNaN(field.values[row]);
  const lines = model.metrics
    .filter(model.size > 1 ? isVarying : hasValue)
    .map((metric) => createMetricLine(model, row, metric));
  return html("div", { class: "standing", role: "list" }, ...lines);
}
