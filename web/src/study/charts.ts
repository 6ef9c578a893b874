/** The figures of Berns et al. (2024), each for one condition. */

import * as Plot from "@observablehq/plot";
import { bin, extent, max } from "d3-array";
import type { Chart } from "../shared/figure";
import { abbreviateNames } from "../shared/names";
import { formatCount } from "../shared/format";
import { getSeriesMark } from "../shared/marks";
import type { Condition, Group } from "./data";

const WIDTH = 560;
const MAIN = getSeriesMark(0).color;
const SECOND = getSeriesMark(1).color;

export type Domain = [number, number];

/** Includes 0, so that the charts of all conditions can share it. */
export function getSharedDomain(values: (number | null | undefined)[]): Domain {
  return extent([0, ...values.map((value) => value ?? 0)]) as Domain;
}

/** A chart with a row for each metric. Row i is at y = i, and the first is on top. */
function plotByMetric(metrics: string[], rowHeight: number, x: Plot.ScaleOptions, marks: Plot.Markish[]) {
  const labels = abbreviateNames(metrics, 31);
  return Plot.plot({
    width: WIDTH,
    height: metrics.length * rowHeight + 46,
    marginLeft: 186,
    marginTop: 6,
    marginBottom: 40,
    x: { grid: true, nice: true, ticks: 6, inset: 6, labelAnchor: "center", labelArrow: "none", ...x },
    y: {
      domain: [metrics.length - 0.5, -0.5],
      ticks: metrics.map((_, index) => index),
      tickFormat: (index: number) => labels[index],
      tickSize: 0,
      label: null,
    },
    marks: [Plot.ruleX([0], { strokeOpacity: 0.5 }), ...marks],
  }) as SVGSVGElement;
}

export function createScoreChart(condition: Condition, figure: "mse" | "kappa", domain: Domain): Chart {
  const rows = condition.scores.map((score, y) => ({
    y,
    value: score[figure],
    low: score[`${figure}_low`],
    high: score[`${figure}_high`],
  }));
  const label =
    figure === "mse" ? "Mean squared error (lower is better)" : "Cohen's kappa (higher is better)";
  const metrics = condition.scores.map((score) => score.metric);
  const svg = plotByMetric(metrics, 22, { domain, label }, [
    Plot.ruleY(rows, { y: "y", x1: "low", x2: "high", stroke: MAIN, strokeWidth: 2, strokeOpacity: 0.45 }),
    Plot.dot(rows, { x: "value", y: "y", r: 4, fill: MAIN, title: "value" }),
  ]);
  const hasIntervals = rows.some((row) => typeof row.low === "number");
  return {
    title: `${figure === "mse" ? "Error" : "Agreement"} in ${condition.name}`,
    caption: hasIntervals && "Lines are 95% intervals, from resampling the levels.",
    svg,
  };
}

function createBoxMarks(groups: Group[], offset: number, halfHeight: number): Plot.Markish[] {
  const y = (shift: number) => (_: Group, row: number) => row + offset + shift;
  const at = (index: number) => (group: Group) => group.box[index];
  const across = { y1: y(-halfHeight), y2: y(halfHeight) };
  return [
    Plot.ruleY(groups, { y: y(0), x1: at(0), x2: at(4) }),
    Plot.rect(groups, { ...across, x1: at(1), x2: at(3), fill: MAIN, fillOpacity: 0.6 }),
    Plot.ruleX(groups, { ...across, x: at(2), stroke: "var(--ink)", strokeWidth: 2 }),
  ];
}

function createOutlierMark(groups: Group[]): Plot.Markish {
  const outliers = groups.flatMap(({ values, box }, y) =>
    values.filter((x) => x < (box[0] ?? x) || x > (box[4] ?? x)).map((x) => ({ x, y })),
  );
  return Plot.dot(outliers, { x: "x", y: "y", r: 2.5, stroke: MAIN, ariaDescription: "Outliers" });
}

/** A smoothed histogram above each row's box, and every participant as a dot below it. */
function createCloudMarks(groups: Group[], domain: Domain): Plot.Markish[] {
  const histogram = bin().domain(domain).thresholds(20);
  const clouds = groups.flatMap((group, row) => {
    const bins = histogram(group.values);
    const maxCount = max(bins, (entry) => entry.length) || 1;
    return bins.map((b) => ({
      row,
      x: ((b.x0 ?? 0) + (b.x1 ?? 0)) / 2,
      top: row - (0.46 * b.length) / maxCount,
    }));
  });
  // Multiples of the golden ratio spread the dots evenly, and the same way every time.
  const rain = groups.flatMap((group, row) =>
    group.values.map((x, index) => ({ x, y: row + 0.24 + 0.2 * ((index * 0.618034) % 1) })),
  );
  return [
    Plot.areaY(clouds, {
      x: "x",
      y1: "row",
      y2: "top",
      z: "row",
      curve: "basis",
      fill: MAIN,
      fillOpacity: 0.3,
    }),
    Plot.dot(rain, { x: "x", y: "y", r: 1.2, fill: MAIN, fillOpacity: 0.45 }),
  ];
}

export function createAgreementChart(
  groups: Group[],
  label: string,
  domain: Domain,
  asRaincloud: boolean,
): Chart {
  const metrics = groups.map((group) => group.metric);
  const marks = asRaincloud
    ? [...createCloudMarks(groups, domain), ...createBoxMarks(groups, 0.11, 0.07)]
    : [...createBoxMarks(groups, 0, 0.3), createOutlierMark(groups)];
  const svg = plotByMetric(metrics, asRaincloud ? 52 : 22, { domain, label }, marks);
  const caption =
    `${formatCount(max(groups, (group) => group.values.length) ?? 0, "participant")}. ` +
    `A box holds the middle half, with a line at the median. Dots are ${asRaincloud ? "participants" : "outliers"}.`;
  return { title: `Agreement by participant in ${groups[0].condition}`, caption, svg };
}

export function createElbowChart({ name, elbow }: Condition): Chart {
  const svg = Plot.plot({
    width: WIDTH,
    height: 240,
    marginLeft: 48,
    marginBottom: 40,
    x: {
      label: "Dimensions",
      ticks: elbow.map((row) => row.dimensions),
      tickFormat: "d",
      labelAnchor: "center",
      labelArrow: "none",
    },
    y: { label: "Loss per judgement", grid: true, nice: true, ticks: 5, labelArrow: "none" },
    marks: [
      Plot.line(elbow, { x: "dimensions", y: "loss", stroke: SECOND, marker: "circle" }),
      Plot.line(elbow, { x: "dimensions", y: "held_out_loss", stroke: MAIN, marker: "circle" }),
    ],
  }) as SVGSVGElement;
  const legend = [
    { label: "Held-out judgements", color: MAIN },
    { label: "Judgements fitted to", color: SECOND },
  ];
  return { title: `Elbow in ${name}`, svg, legend };
}
