/** The default table of `summarize`, with a row for each method, and the samples that hold no level. */

import { sum } from "d3-array";

import { type Child, html, createTable, type TableColumn } from "../../shared/dom";
import { formatCount, formatNumber, formatPercent } from "../../shared/format";
import type { Explorer } from "../explorer";
import type { Method, Model } from "../model";
import type { RenderScheduler } from "../scheduler";
import { createPagedTable, createEstimate, createSetLabel, createStaticView } from "../widgets";
import { describeDifficultySample } from "./difficulty";

/** For scores from about 0 to 1, so that a column lines up. A user's own `difficulty` may have any scale. */
const formatFixed =
  (decimals: number): typeof formatNumber =>
  (value) =>
    value && value >= 0.001 && value < 10 ? value.toFixed(decimals) : formatNumber(value);

const SCORES: [metric: string, title: string, hint: string, format: typeof formatNumber][] = [
  ["well_formed", "Well formed", "The share of the samples that hold a level", formatPercent],
  ["won", "Won", "The share of the samples, malformed ones included, that the solver won", formatPercent],
  ["difficulty", "Difficulty", "The mean over levels that were won", formatFixed(2)],
  ["diversity", "Diversity", "The mean distance between two levels", formatFixed(3)],
  ["novelty", "Original", "The share of the levels that copy nothing from the reference", formatPercent],
  ["distinct_share", "Distinct", "The share of a sample that repeats no other level of it", formatPercent],
  ["won_diversity", "Diversity if won", "The mean distance between two levels that were won", formatFixed(3)],
  ["energy_distance", "Energy distance", "From the reference, over the standardised metrics", formatNumber],
];

const hasScore = ({ methods }: Model, metric: string) => methods[0].scores[metric] !== undefined;

function createResultsTable(explorer: Explorer): HTMLElement {
  const { model } = explorer;
  const hasRuns = model.methods.length < model.sets.length;
  const rows = explorer.methods.filter(({ scores }) => Object.keys(scores).length > 0);
  const columns: TableColumn<Method>[] = [
    {
      title: hasRuns ? "Method" : "Set",
      cell: (method) =>
        html(
          "span",
          { class: "estimate" },
          createSetLabel(method),
          hasRuns && html("small", {}, formatCount(method.sets.length, "run")),
        ),
    },
    ...SCORES.filter(([metric]) => hasScore(model, metric)).map(([metric, title, hint, format]) => ({
      title,
      hint,
      numeric: true,
      cell: ({ scores }: Method) => createEstimate(scores[metric] ?? [null, null, null], format),
    })),
  ];
  return createTable("Results", columns, rows);
}

/** What the figures rest on, and why a column is absent. */
function describeResults(model: Model): string {
  const { data, methods, sets } = model;
  const units = methods.length < sets.length ? "runs, or across levels for a single run" : "levels";
  const sentences = [
    `Small figures are 95% intervals across ${units}.`,
    !hasScore(model, "won") && "The levels were not played, so there are no verdicts and no difficulty.",
    data.players.simulatedCount > 0 && describeDifficultySample(model),
    data.hasExternalVerdicts &&
      !hasScore(model, "difficulty") &&
      "No players were simulated, so there is no difficulty.",
    !hasScore(model, "novelty") && "With a reference, the table also says how original the levels are.",
  ];
  return sentences.filter(Boolean).join(" ");
}

function createMalformedList({ sets }: Model): Child {
  const samples = sets.flatMap((set) => set.malformedSamples.map((sample) => ({ set, ...sample })));
  const totalCount = sum(sets, (set) => set.comparison.malformedCount);
  const columns: TableColumn<(typeof samples)[number]>[] = [
    { title: "Set", cell: ({ set }) => createSetLabel(set) },
    { title: "Sample", cell: ({ name }) => name },
    { title: "Cause", cell: ({ reason }) => reason },
  ];
  const suffix = samples.length < totalCount ? `, of which ${formatNumber(samples.length)} are listed` : "";
  return (
    totalCount > 0 &&
    html(
      "details",
      {},
      html("summary", {}, formatCount(totalCount, "malformed sample") + suffix),
      createPagedTable("Malformed samples", columns, samples),
    )
  );
}

export function createResultsCard(scheduler: RenderScheduler): HTMLElement {
  const { model } = scheduler.explorer;
  return html(
    "div",
    { id: "results", class: "card", tabindex: -1 },
    html(
      "div",
      { class: "long-table" },
      createStaticView(scheduler, () => createResultsTable(scheduler.explorer)),
    ),
    html("p", { class: "caption" }, describeResults(model)),
    createMalformedList(model),
  );
}
