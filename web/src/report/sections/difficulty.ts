/** How hard simulated players find the levels: each set's distribution, and where they fail in the hardest. */

import { html } from "../../shared/dom";
import { formatCount, formatNumber } from "../../shared/format";
import type { Explorer } from "../explorer";
import type { Metric, Model } from "../model";
import type { RenderScheduler } from "../scheduler";
import { createThumbnails } from "../thumbnail";
import { createCard, createSection, createStaticView } from "../widgets";
import { drawBoxes } from "./metrics";

const HARDEST_LEVEL_COUNT = 6;

/** Which levels the metric `difficulty` rests on. */
export function describeDifficultySample({ data: { players } }: Model): string {
  const population = formatCount(players.wonCount, "won level");
  return players.isDifficultySampled
    ? `Difficulty is estimated on a sample of ${formatNumber(players.simulatedCount)} of the ${population}, taken evenly from the sets.`
    : `Difficulty is that of ${players.wonCount > 1 ? "all" : "the"} ${population}.`;
}

function createHardestLevels(explorer: Explorer, { field: { values } }: Metric, width: number): HTMLElement {
  const { model } = explorer;
  const items = explorer.shown
    .filter((row) => model.getFact("failure_rate")[row] >= 0 && model.isDrawn(row))
    .sort((a, b) => values[b] - values[a] || a - b)
    .slice(0, HARDEST_LEVEL_COUNT)
    .map((row) => ({ row, note: formatNumber(values[row]), showsFailures: true }));
  return items.length > 0
    ? createThumbnails(explorer, items, width)
    : html("p", { class: "muted" }, "None in the sets shown.");
}

export function createDifficultySection(scheduler: RenderScheduler): HTMLElement | undefined {
  const { explorer } = scheduler;
  const { model } = explorer;
  const metric = model.getMetric("difficulty");
  if (!metric || model.data.players.simulatedCount === 0) return undefined;
  const figure = html("figure");
  scheduler.add(figure, (width) => drawBoxes(explorer, figure, width, metric, true));
  return createSection(
    "difficulty",
    "Difficulty",
    `How hard simulated players find the levels, from 0 to 1. ${describeDifficultySample(model)}`,
    createCard("", "", figure),
    createCard(
      "Where players fail",
      "The hardest of the simulated levels. The redder a cell, the more attempts end there. An open level also shows the difficulty along it.",
      createStaticView(scheduler, (width) => createHardestLevels(explorer, metric, width)),
    ),
  );
}
