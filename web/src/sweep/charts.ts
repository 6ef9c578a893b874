/** The two kinds of chart: a metric by a parameter's value, and the range of one value. */

import * as Plot from "@observablehq/plot";

import { formatCount, formatNumber } from "../shared/format";
import { abbreviateLabel, abbreviateNames } from "../shared/names";
import { getSeriesMark } from "../shared/marks";
import type { Axis, Group, Range, ValueSummary } from "./data";

const WIDTH = 270;
const COLOR = getSeriesMark(0).color;
const LABEL_LETTERS = 18;

/** A box for each value, from quartile to quartile, on a line from the least to the most. */
export function createBoxChart(rows: ValueSummary[], label: string): SVGSVGElement {
  const labels = abbreviateNames(
    rows.map((row) => row.value),
    LABEL_LETTERS,
  );
  const letters = Math.max(0, ...labels.map((text) => text.length));
  const title = (row: ValueSummary) =>
    `${row.value}: median ${formatNumber(row.median)} of ${formatCount(row.levels, "level")}`;
  return Plot.plot({
    width: WIDTH,
    height: 30 + 24 * rows.length,
    marginTop: 4,
    marginBottom: 26,
    marginLeft: 14 + 6.2 * letters,
    ariaLabel: label,
    x: { label: null, grid: true, ticks: 4, tickFormat: formatNumber, inset: 4 },
    y: {
      type: "band",
      domain: rows.map((row) => row.value),
      label: null,
      padding: 0.3,
      tickSize: 0,
      tickFormat: (_: string, index: number) => labels[index],
    },
    marks: [
      Plot.ruleY(rows, { y: "value", x1: "min", x2: "max", stroke: COLOR }),
      Plot.barX(rows, { y: "value", x1: "lower_quartile", x2: "upper_quartile", fill: COLOR, rx: 2, title }),
      Plot.tickX(rows, { y: "value", x: "median", stroke: "var(--ink)", strokeWidth: 2, title }),
    ],
  }) as SVGSVGElement;
}

function getEdge(axis: Axis, bin: number): number {
  return axis.min + ((axis.max - axis.min || 1) * bin) / axis.bins;
}

/** `fullest` is the count that gets the full colour, so that a parameter's charts compare. */
export function createRangeChart(group: Group, range: Range, maxCount: number): SVGSVGElement {
  const cells = group.counts.flatMap((count, index) => {
    const [column, row] = [index % group.x.bins, Math.floor(index / group.x.bins)];
    const [x1, x2] = [getEdge(group.x, column), getEdge(group.x, column + 1)];
    const [y1, y2] = [getEdge(group.y, row), getEdge(group.y, row + 1)];
    return count > 0 ? [{ x1, x2, y1, y2, count }] : [];
  });
  const scale = (axis: Axis, label: string) => ({
    domain: [getEdge(axis, 0), getEdge(axis, axis.bins)],
    label: abbreviateLabel(label, 34),
    ticks: 4,
    tickFormat: formatNumber,
  });
  return Plot.plot({
    width: WIDTH,
    height: WIDTH,
    marginLeft: 46,
    marginBottom: 34,
    ariaLabel: `Levels by ${range.x} and ${range.y}`,
    x: scale(group.x, range.x),
    y: scale(group.y, range.y),
    opacity: { type: "sqrt", domain: [0, maxCount], range: [0.15, 1] },
    marks: [
      Plot.frame({ stroke: "var(--line)" }),
      Plot.rect(cells, {
        x1: "x1",
        x2: "x2",
        y1: "y1",
        y2: "y2",
        fill: COLOR,
        fillOpacity: "count",
        title: (cell: { count: number }) => formatCount(cell.count, "level"),
      }),
    ],
  }) as SVGSVGElement;
}
