/** A box plot of every metric by set. */

import { quantileSorted, sum } from "d3-array";

import { type Child, html, setChildren, svg } from "../../shared/dom";
import { showChart } from "../../shared/figure";
import { formatCount, formatNumber } from "../../shared/format";
import { addBrush } from "../charts/brush";
import { describeView } from "../charts/notes";
import {
  type Area,
  createFieldScale,
  createFrame,
  addLayer,
  formatRectanglePath,
  createSetScale,
} from "../charts/plane";
import type { Summary } from "../data";
import type { Explorer } from "../explorer";
import type { Field } from "../field";
import { type LevelSet, type Metric, isVarying } from "../model";
import type { Follow, RenderScheduler } from "../scheduler";
import { groupBySuite, createCard, explainMetric, createSection, createSetLabel } from "../widgets";

type Box = Omit<Summary, "missing" | "mean">;

/** One set's line in a box plot. */
export class BoxLine {
  constructor(
    private readonly field: Field,
    private readonly area: Area,
    private readonly color: string,
  ) {}

  private get middle(): number {
    return this.area.top + this.area.height / 2;
  }

  getX(value: number): number {
    return this.area.left + this.field.getPosition(value) * this.area.width;
  }

  createBox(box: Box): SVGElement[] {
    if (box.count === 0) return [];
    const half = this.area.height * 0.3;
    const [left, right] = [this.getX(box.lowerQuartile), this.getX(box.upperQuartile)];
    const whiskers = `M${this.getX(box.lowerWhisker)},${this.middle}H${left}M${right},${this.middle}H${this.getX(box.upperWhisker)}`;
    return [
      svg("path", { d: whiskers, stroke: this.color }),
      svg("path", {
        d: formatRectanglePath(left, this.middle - half, right - left, 2 * half),
        fill: this.color,
        "fill-opacity": 0.75,
      }),
      svg("path", {
        d: `M${this.getX(box.median)},${this.middle - half - 1}v${2 * half + 2}`,
        stroke: "var(--ink)",
        "stroke-width": 1.5,
      }),
    ];
  }

  /** A dot at each pixel that holds a value beyond the whiskers. */
  createOutliers(values: Float64Array, box: Box): SVGElement {
    const beyond = values.filter((value) => value < box.lowerWhisker || value > box.upperWhisker);
    const pixels = new Set(beyond.map((value) => Math.round(this.getX(value))));
    return this.createDots(
      [...pixels].map((x) => `M${x},${this.middle}h0`),
      2.6,
    );
  }

  /** Multiples of the golden ratio spread the dots over the line's height, the same way every time. */
  createJitteredDots(values: Float64Array): SVGElement {
    const moves = [...values.filter((value) => !Number.isNaN(value))].map((value, index) => {
      const y = this.middle + (((0.5 + index * 0.618034) % 1) - 0.5) * 0.6 * this.area.height;
      return `M${Math.round(this.getX(value))},${Math.round(y)}h0`;
    });
    return this.createDots([...new Set(moves)], moves.length > 200 ? 2.6 : 5);
  }

  private createDots(moves: string[], diameter: number): SVGElement {
    return svg("path", {
      d: moves.join(""),
      stroke: this.color,
      "stroke-width": diameter,
      "stroke-linecap": "round",
      "stroke-opacity": 0.7,
    });
  }
}

/** The box of some of a set's levels. As in the library's `summarize`, the whiskers are Tukey's. */
function computeBox(field: Field, rows: number[]): Box {
  const { values } = field;
  const sorted = new Float64Array(
    rows.map((row) => values[row]).filter((value) => !Number.isNaN(value)),
  ).sort();
  const at = (share: number) => quantileSorted(sorted as unknown as number[], share) ?? NaN;
  const reach = 1.5 * (at(0.75) - at(0.25));
  return {
    count: sorted.length,
    lowerWhisker: sorted.find((value) => value >= at(0.25) - reach) ?? NaN,
    lowerQuartile: at(0.25),
    median: at(0.5),
    upperQuartile: at(0.75),
    upperWhisker: sorted.findLast((value) => value <= at(0.75) + reach) ?? NaN,
  };
}

function describeBox(set: LevelSet, summary: Summary): Child[] {
  return [
    createSetLabel(set),
    summary.count > 0 && `median ${formatNumber(summary.median)}, mean ${formatNumber(summary.mean)}`,
    summary.count > 0 &&
      `middle half ${formatNumber(summary.lowerQuartile)} to ${formatNumber(summary.upperQuartile)}`,
    summary.missing > 0 && `${formatCount(summary.missing, "level")} without a value`,
  ];
}

/** With `showsEveryLevel` the rows are taller, and have a dot for every level in place of the outliers. */
export function drawBoxes(
  explorer: Explorer,
  figure: HTMLElement,
  width: number,
  metric: Metric,
  showsEveryLevel = false,
): Follow {
  const { fullField: field, summaries } = metric;
  const sets = explorer.chartedSets;
  const row = (sets.length > 12 ? 13 : sets.length > 5 ? 15 : 20) * (showsEveryLevel ? 2 : 1);
  const { scale, margin } = createSetScale(sets, width);
  const chart = createFrame(width, sets.length * row + 24, [2, 16, 22, margin], {
    x: { ...createFieldScale(field, width - margin, false), grid: true },
    y: scale,
  });
  const [all, selection] = [addLayer(chart), addLayer(chart)];
  const lines = sets.map((set, index) => {
    const line = new BoxLine(
      field,
      { ...chart.area, top: chart.area.top + index * row, height: row },
      set.mark.color,
    );
    const values = field.values.subarray(set.firstRow, set.firstRow + set.size);
    const summary = summaries[set.index];
    if (showsEveryLevel)
      all.append(svg("g", { opacity: 0.45 }, ...line.createBox(summary)), line.createJitteredDots(values));
    else if (summary.count > 0) all.append(line.createOutliers(values, summary), ...line.createBox(summary));
    return line;
  });
  const followBrush = addBrush(explorer, chart, {
    label: `${showsEveryLevel ? "Distribution" : "Box plot"} of ${metric.name}`,
    x: field,
    describe: ([, up]) => {
      const set = sets[Math.floor((1 - up) * sets.length)];
      return set && describeBox(set, summaries[set.index]);
    },
  });
  const missing = sets.reduce((sum, set) => sum + summaries[set.index].missing, 0);
  const caption =
    explainMetric(metric) + (missing > 0 ? ` No value for ${formatCount(missing, "level")}.` : "");
  const listNotes = () => [
    "A box holds the middle half of a set, with a line at the median.",
    ...describeView(explorer),
  ];
  showChart(figure, { title: metric.name, caption, listNotes, svg: chart.svg });

  return () => {
    all.setAttribute("opacity", explorer.hasSelection ? "0.18" : "1");
    const boxes = explorer.hasSelection
      ? sets.map((set) => computeBox(field, explorer.getSelectedRows(set)))
      : [];
    setChildren(selection, ...boxes.flatMap((box, index) => lines[index].createBox(box)));
    followBrush();
  };
}

export function getBoxPlotId({ name }: Metric): string {
  return `metric.${name}`;
}

export function createMetricsSection(scheduler: RenderScheduler): HTMLElement {
  const { explorer } = scheduler;
  const boxPlot = (metric: Metric) => {
    const figure = html("figure", { id: getBoxPlotId(metric), tabindex: -1 });
    return scheduler.add(figure, (width) => drawBoxes(explorer, figure, width, metric));
  };
  const names = createSetScale(explorer.model.sets, 400).margin;
  const invariant = explorer.model.metrics.filter((metric) => !isVarying(metric));
  const createList = (title: string, isListed: (valueCount: number) => boolean) => {
    const entries = invariant.flatMap((metric) => {
      const valueCount = sum(metric.summaries, (summary) => summary.count);
      if (!isListed(valueCount)) return [];
      const value = valueCount > 0 && html("b", {}, ` ${formatNumber(metric.extent[0])}`);
      const coverage =
        valueCount > 0 && valueCount < explorer.model.size && ` in ${formatCount(valueCount, "level")}`;
      return [html("span", { title: explainMetric(metric) }, metric.name, value, coverage)];
    });
    return entries.length > 0 && createCard(title, "", html("div", { class: "constants" }, ...entries));
  };
  return createSection(
    "metrics",
    "Metrics",
    "A box holds the middle half of a set, with a line at the median. Under a selection, the boxes show the selected levels.",
    ...groupBySuite(explorer.model.metrics.filter(isVarying)).map(([title, metrics]) =>
      createCard(
        title,
        "",
        html("div", { class: "box-plots", style: `--names: ${names}px` }, ...metrics.map(boxPlot)),
      ),
    ),
    createList("The same in every level that has a value", (valueCount) => valueCount > 0),
    createList("No value for any level", (valueCount) => valueCount === 0),
  );
}
