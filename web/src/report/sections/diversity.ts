/** How varied each set is: its scores, its duplicates, the similarity map, and typical and extreme levels. */

import { count } from "d3-array";

import { html, setChildren, createTable, type TableColumn } from "../../shared/dom";
import { showChart } from "../../shared/figure";
import { formatCount, formatNumber } from "../../shared/format";
import { addBrush } from "../charts/brush";
import { createSetLabels } from "../charts/labels";
import { describeView } from "../charts/notes";
import { createFrame, OUTLINE } from "../charts/plane";
import { createPointBrush, Points } from "../charts/points";
import type { Explorer } from "../explorer";
import type { LevelSet, Model } from "../model";
import type { Follow, RenderScheduler } from "../scheduler";
import { createThumbnails } from "../thumbnail";
import {
  createCard,
  createCountLink,
  createEstimate,
  createSetCriterion,
  createSection,
  createSetLabel,
  createStaticView,
} from "../widgets";
import { createSetLegend } from "./range";

export function createScoreColumn(
  title: string,
  hint: string,
  cell: TableColumn<LevelSet>["cell"],
): TableColumn<LevelSet> {
  return { title, hint, numeric: true, cell };
}

/** A sentence with a space before it, if levels were cut to equal size. */
export function describeWindows({ data }: Model): string {
  const size = data.comparison.windowSize;
  return size
    ? ` The sets differ in the size of their levels, so distances are between windows of ${size[0]} rows and ${size[1]} columns.`
    : "";
}

function createScoreTable(explorer: Explorer): HTMLElement {
  const { x, y } = explorer.model.data.comparison;
  const repeats = (set: LevelSet, levels: number) =>
    createCountLink(explorer, levels, [createSetCriterion(set), { kind: "duplicates", value: "" }]);
  return createTable(
    "Diversity",
    [
      { title: "Set", cell: createSetLabel },
      createScoreColumn("Levels", "", (set) => formatNumber(set.size)),

      createScoreColumn(
        "Effectively distinct",
        "How many levels remain once mirrored, shifted and edited copies of each other count as one",
        (set) =>
          createEstimate(set.comparison.effectiveLevelCount, (count) =>
            formatNumber(count && Math.round(count)),
          ),
      ),
      createScoreColumn("Mean distance", "Between two levels of the set", (set) =>
        createEstimate(set.comparison.meanDistance),
      ),
      createScoreColumn("Distance to nearest", "From a level to the nearest other one, on average", (set) =>
        createEstimate(set.comparison.nearestDistance),
      ),
      createScoreColumn(
        "Vendi score",
        "1 if all levels are identical, and their number if no two have anything in common. Levels of one game share much, so it is low",
        (set) => createEstimate(set.comparison.vendi),
      ),
      createScoreColumn("Range covered", `The share of the cells of ${x} by ${y} that hold a level`, (set) =>
        createEstimate(set.comparison.rangeCoverage, (share) =>
          typeof share === "number" ? `${(share * 100).toFixed(1)}%` : formatNumber(share),
        ),
      ),
      createScoreColumn("Exact repeats", "Levels identical to an earlier one", (set) =>
        formatNumber(set.comparison.duplicates),
      ),
      createScoreColumn(
        "Exact or near",
        "Levels that repeat an earlier one exactly or nearly. A click selects the earlier ones too",
        (set) => repeats(set, set.comparison.nearDuplicates),
      ),
    ],
    explorer.chartedSets,
  );
}

const GROUPS_SHOWN = 6;

function createDuplicateGroups(explorer: Explorer, width: number): HTMLElement {
  const { model } = explorer;
  const groups = explorer.chartedSets
    .flatMap((set) => set.comparison.groups)
    .sort((a, b) => b.size - a.size)
    .slice(0, GROUPS_SHOWN);
  const items = groups.map(({ row, size, isExact }) => ({
    row,
    note: `${formatNumber(size)} ${isExact ? "identical" : "nearly identical"}`,
    onclick: () => explorer.setSelection([{ kind: "duplicates", value: model.getFullName(row) }]),
  }));
  return items.length > 0
    ? createThumbnails(explorer, items, width)
    : html("p", { class: "muted" }, "None in the sets shown.");
}

function drawMap(explorer: Explorer, figure: HTMLElement, width: number): Follow {
  const { map, size, data } = explorer.model;
  const height = Math.round(Math.min(Math.max(width * 0.6, 300), size < 300 ? 380 : 560));
  const chart = createFrame(width, height, [1, 1, 1, 1], { marks: [OUTLINE()] });
  const panel = { ...map, area: chart.area };
  const points = new Points(explorer, [panel], width, height);
  chart.svg.append(createSetLabels(explorer, panel));
  const followBrush = addBrush(explorer, chart, createPointBrush(explorer, panel, "Similarity map"));
  const mapped = count(map.x.values);
  showChart(figure, {
    title: "Similarity map",
    caption:
      `Levels that are alike by ${data.comparison.similarity} similarity lie together (t-SNE). ` +
      "The sizes of clusters and the distances between them mean little." +
      (mapped < size ? ` A sample of ${formatCount(mapped, "level")} is mapped.` : ""),
    listNotes: () => describeView(explorer),
    svg: chart.svg,
    underlay: points,
    legend: createSetLegend(explorer),
  });
  return () => {
    points.follow();
    followBrush();
  };
}

const SETS_AT_FIRST = 6;

function createExamples(explorer: Explorer, width: number): HTMLElement {
  const columnWidth = width < 560 ? width : (width - 24) / 2;
  const column = (rows: number[], note: string) =>
    createThumbnails(
      explorer,
      rows.map((row) => ({ row, note })),
      columnWidth,
    );
  const block = (set: LevelSet) =>
    html(
      "div",
      { class: "examples" },
      html("h4", {}, createSetLabel(set)),
      html(
        "div",
        { style: `--column: ${columnWidth}px` },
        column(set.typical, "typical"),
        column(set.extreme, "extreme"),
      ),
    );
  const sets = explorer.chartedSets;
  const rest = sets.length > SETS_AT_FIRST ? sets.slice(SETS_AT_FIRST / 2) : [];
  const summary = html("summary", {}, formatCount(rest.length, "more set"));
  const more = html("details", { ontoggle: () => setChildren(more, summary, ...rest.map(block)) }, summary);
  return html("div", {}, ...sets.slice(0, sets.length - rest.length).map(block), rest.length > 0 && more);
}

export function createDiversitySection(scheduler: RenderScheduler): HTMLElement {
  const { explorer } = scheduler;
  const { similarity, sampleSize } = explorer.model.data.comparison;
  const map = html("figure");
  scheduler.add(map, (width) => drawMap(explorer, map, width));
  return createSection(
    "diversity",
    "Diversity",
    `Would a player see these levels as different? A distance is 1 minus their ${similarity} similarity.`,
    createCard(
      "Scores",
      `The distance to the nearest, the Vendi score and the range covered are taken at ${formatCount(sampleSize, "level")} of each set, ` +
        `or at all of a smaller reference. Small figures are 95% intervals.${describeWindows(explorer.model)}`,
      createStaticView(scheduler, () => createScoreTable(explorer)),
    ),
    explorer.model.sets.some((set) => set.comparison.groups.length) &&
      createCard(
        "Largest groups of duplicates",
        "Click one to select its group.",
        createStaticView(scheduler, (width) => createDuplicateGroups(explorer, width)),
      ),
    createCard("", "", map),
    createCard(
      "Typical and extreme levels",
      "The levels most and least like the rest of their set.",
      createStaticView(scheduler, (width) => createExamples(explorer, width)),
    ),
  );
}
