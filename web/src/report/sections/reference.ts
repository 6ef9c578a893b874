/** How each set differs from the reference, and what it copies. */

import * as Plot from "@observablehq/plot";
import { groupSort, mean } from "d3-array";

import { html, createTable } from "../../shared/dom";
import { showChart } from "../../shared/figure";
import { formatNumber, formatPercent } from "../../shared/format";
import { abbreviateNames } from "../../shared/names";
import { createFrame, createNameScale } from "../charts/plane";
import type { Explorer } from "../explorer";
import { type LevelSet, type Model, isVarying } from "../model";
import type { RenderScheduler } from "../scheduler";
import { createCard, createEstimate, createSection, createSetLabel, createStaticView } from "../widgets";
import { describeWindows, createScoreColumn } from "./diversity";

/** A set that is part of the reference has nothing to learn from being held against it. */
export function listCandidates(explorer: Explorer): LevelSet[] {
  return explorer.chartedSets.filter((set) => !set.isReference && set.size > 0);
}

function listReferenceNames({ sets }: Model): string {
  return sets
    .filter((set) => set.isReference)
    .map((set) => set.name)
    .join(", ");
}

const BASELINE_HINT = "What as many levels from the reference's own source would score";

function createDistanceTable(explorer: Explorer): HTMLElement {
  return createTable(
    "Distance to the reference",
    [
      { title: "Set", cell: createSetLabel },
      createScoreColumn("Energy distance", "Over the standardised metrics", (set) =>
        createEstimate(set.comparison.energyDistance),
      ),
      createScoreColumn("baseline", BASELINE_HINT, (set) =>
        formatNumber(set.comparison.energyDistanceBaseline),
      ),
      createScoreColumn(
        "p",
        "The chance of so large a distance if both came from one generator. It is not adjusted for the number of sets",
        (set) => formatNumber(set.comparison.energyP),
      ),
      createScoreColumn(
        "Pattern divergence",
        "Kullback-Leibler divergence of tile patterns, the mean of both directions",
        (set) => createEstimate(set.comparison.patternKl),
      ),
      createScoreColumn("baseline", BASELINE_HINT, (set) => formatNumber(set.comparison.patternKlBaseline)),
      createScoreColumn("for missing patterns", "Patterns of the reference that the set lacks", (set) =>
        formatNumber(set.comparison.patternKlMissing),
      ),
      createScoreColumn("for invented ones", "Patterns of the set that the reference lacks", (set) =>
        formatNumber(set.comparison.patternKlInvented),
      ),
      createScoreColumn("Precision", "The share of the set's levels that lie near a reference level", (set) =>
        createEstimate(set.comparison.precision, formatPercent),
      ),
      createScoreColumn(
        "Coverage",
        "The share of the reference's levels that have a level of the set nearby",
        (set) => createEstimate(set.comparison.coverage, formatPercent),
      ),
    ],
    listCandidates(explorer),
  );
}

const ROW = 19;
/** Cells narrower than this, in pixels, show a sign and no number. */
const NUMBERED_CELL = 38;
const SHIFT_LEGEND = [
  { label: "lower than the reference", color: "var(--good)" },
  { label: "higher", color: "var(--bad)" },
  { label: "unclear", color: "var(--elsewhere)" },
];

function drawShifts(explorer: Explorer, figure: HTMLElement, width: number): undefined {
  const sets = listCandidates(explorer);
  const shifts = sets
    .flatMap((set, column) =>
      set.comparison.shifts.map((shift) => ({ ...shift, set, column, size: shift.effect[0] ?? NaN })),
    )
    .filter(
      ({ size, metric }) =>
        !Number.isNaN(size) &&
        explorer.model.metrics.some((other) => other.name === metric && isVarying(other)),
    );
  const metrics = groupSort(
    shifts,
    (group) => -(mean(group, ({ size }) => Math.abs(size)) ?? 0),
    ({ metric }) => metric,
  );
  const rows = createNameScale(metrics, width);
  const cell = Math.min((width - rows.margin - 4) / Math.max(sets.length, 1), 150);
  const isTurned = sets.some(({ name }) => name.length * 6.5 > cell);
  const labels = abbreviateNames(
    sets.map(({ name }) => name),
    isTurned ? 16 : 30,
  );
  const top = isTurned ? 104 : 22;
  const position = { x: "column", y: ({ metric }: (typeof shifts)[number]) => metrics.indexOf(metric) };
  const clear = shifts.filter(({ direction }) => direction !== "unclear");

  const chart = createFrame(
    rows.margin + cell * sets.length + 4,
    top + metrics.length * ROW + 2,
    [top, 4, 2, rows.margin],
    {
      x: {
        ...createNameScale(
          sets.map(({ name }) => name),
          width,
        ).scale,
        axis: "top",
        tickFormat: (index: number) => labels[index],
        tickRotate: isTurned ? -90 : 0,
      },
      y: rows.scale,
      color: { type: "identity" },
      opacity: { type: "identity" },
      marks: [
        Plot.cell(shifts, {
          ...position,
          inset: 0.5,
          fill: ({ direction }) => SHIFT_LEGEND[["lower", "higher", "unclear"].indexOf(direction)].color,
          fillOpacity: ({ direction, size }) => (direction === "unclear" ? 0.4 : 0.06 + 0.5 * Math.abs(size)),
          title: ({ set, metric, mean: own, referenceMean, effect: [value, low, high] }) =>
            `${metric}\n${set.name}: mean ${formatNumber(own)}\nreference: mean ${formatNumber(referenceMean)}\n` +
            `Cliff's delta ${formatNumber(value)} (${formatNumber(low)} to ${formatNumber(high)})`,
        }),
        Plot.text(clear, {
          ...position,
          text: ({ size }) =>
            (size > 0 ? "+" : "−") + (cell >= NUMBERED_CELL ? Math.abs(size).toFixed(2) : ""),
          fill: "var(--ink)",
          pointerEvents: "none",
        }),
      ],
    },
  );
  showChart(figure, {
    title: "Shift of each metric",
    caption:
      `Cliff's delta against ${listReferenceNames(explorer.model)}: ` +
      "+1 if every level of the set lies above every reference level, −1 if below. Largest first. " +
      "A colour needs significance after adjusting for all sets and metrics.",
    svg: chart.svg,
    legend: SHIFT_LEGEND,
  });
}

export function createReferenceSection(scheduler: RenderScheduler): HTMLElement {
  const { explorer } = scheduler;
  const shifts = html("figure");
  scheduler.add(shifts, (width) => drawShifts(explorer, shifts, width));
  return createSection(
    "reference",
    "Against the reference",
    `How each set differs from ${listReferenceNames(explorer.model)}.`,
    createCard(
      "Distances",
      "Distances near their baselines, with high precision and coverage, mean a set like the reference. " +
        `Small figures are 95% intervals.${describeWindows(explorer.model)}`,
      createStaticView(scheduler, () => createDistanceTable(explorer)),
    ),
    createCard("", "", shifts),
  );
}
