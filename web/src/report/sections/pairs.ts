/** The ranking of metric pairs, and what fills its top (Withington and Tokarchuk 2023). */

import * as Plot from "@observablehq/plot";

import { type Child, html, setChildren, createTable, type TableColumn } from "../../shared/dom";
import { downloadCsv } from "../../shared/export";
import { showChart } from "../../shared/figure";
import { formatNumber } from "../../shared/format";
import { createFrame, createNameScale } from "../charts/plane";
import { CRITERIA, type PairCriterion, type RankedPair, type ReportData } from "../data";
import type { RenderScheduler } from "../scheduler";
import { createCard, createSection } from "../widgets";
import { jumpTo } from "./top";

type Ranking = ReportData["ranking"];

const MEANINGS: Record<PairCriterion, [name: string, meaning: string]> = {
  fi: ["Fitness independence", "fit levels are found all over the grid"],
  mc: ["Mutual correlation", "the two metrics say different things"],
  amc: ["Alternative metric correlation", "they stand in for the other metrics"],
};
const ROWS_AT_FIRST = 10;

/** Those that could be computed: FI needs a fitness, and AMC a third metric. */
function listCriteria({ pairs }: Ranking): PairCriterion[] {
  return CRITERIA.filter((criterion) => pairs.some((pair) => pair[criterion] !== null));
}

function createRankingTable(scheduler: RenderScheduler, count: number): HTMLElement {
  const { ranking } = scheduler.explorer.model.data;
  const show = ({ x, y }: RankedPair) => {
    scheduler.explorer.update({ x, y, at: "range" });
    jumpTo(scheduler, "range");
  };
  const score = (criterion: PairCriterion): TableColumn<RankedPair> => ({
    title: `${criterion.toUpperCase()} (rank)`,
    hint: MEANINGS[criterion].join(": "),
    numeric: true,
    cell: (pair) =>
      html(
        "span",
        {},
        pair[criterion]?.toFixed(3) ?? "–",
        html("small", { class: "rank" }, formatNumber(pair[`${criterion}_rank`])),
      ),
  });
  const pairs = ranking.pairs.slice(0, count);
  const ranks = new Map(pairs.map((pair, index) => [pair, index + 1]));
  return createTable(
    "Pair ranking",
    [
      { title: "", cell: (pair) => html("span", { class: "muted" }, formatNumber(ranks.get(pair))) },
      {
        title: "Pair",
        cell: (pair) =>
          html(
            "button",
            { class: "link", title: "Show its range", onclick: () => show(pair) },
            `${pair.x} × ${pair.y}`,
          ),
      },
      ...listCriteria(ranking).map(score),
      { title: "Mean rank", numeric: true, cell: (pair) => formatNumber(pair.mean_rank) },
    ],
    pairs,
  );
}

function createRankingCard(scheduler: RenderScheduler): HTMLElement {
  const { ranking } = scheduler.explorer.model.data;
  const { pairs } = ranking;
  const holder = html("div", { class: "long-table" }, createRankingTable(scheduler, ROWS_AT_FIRST));
  const showAll = () => {
    setChildren(holder, createRankingTable(scheduler, pairs.length));
    more.remove();
  };
  const more = html(
    "button",
    { class: "button", onclick: showAll },
    `Show all ${formatNumber(pairs.length)}`,
  );
  const columns = [
    "x",
    "y",
    ...CRITERIA,
    ...CRITERIA.map((name) => `${name}_rank` as const),
    "mean_rank",
  ] as const;
  const save = () =>
    downloadCsv("pairs.csv", [
      [...columns],
      ...pairs.map((pair) => columns.map((name) => pair[name] ?? NaN)),
    ]);
  const meanings = listCriteria(ranking).map((name) => `${name.toUpperCase()}: ${MEANINGS[name][1]}.`);
  return createCard(
    "Ranking",
    `Higher scores are better. ${meanings.join(" ")}`,
    holder,
    html(
      "div",
      { class: "row" },
      pairs.length > ROWS_AT_FIRST && more,
      html("button", { class: "button", onclick: save }, "Save CSV"),
    ),
  );
}

const BASES = [
  { label: "structural: read from the tiles", color: "#1f7fc4" },
  { label: "agent: from playing", color: "#e69f00" },
];
const ROW = 20;

/** The paper's Figure 6. */
function drawFrequencies({ byMetric }: Ranking, figure: HTMLElement, width: number): undefined {
  const present = byMetric.filter(({ total }) => total);
  const { scale, margin } = createNameScale(
    present.map(({ metric }) => metric),
    width,
  );
  const position = { x: "total", y: (_: unknown, index: number) => index };
  const chart = createFrame(width, present.length * ROW + 4, [2, 84, 2, margin], {
    x: { axis: null },
    y: scale,
    color: { type: "identity" },
    marks: [
      Plot.barX(present, {
        ...position,
        fill: ({ basis }) => BASES[Number(basis === "agent")].color,
        insetTop: 3,
        insetBottom: 3,
      }),
      Plot.text(present, {
        ...position,
        text: ({ total, basis }) => `${total}${basis === "agent" ? "  (agent)" : ""}`,
        textAnchor: "start",
        dx: 5,
      }),
    ],
  });
  const absent = byMetric.length - present.length;
  showChart(figure, {
    title: "Metrics in the top pairs",
    caption:
      "Appearances among the five best pairs of each criterion and of the mean rank." +
      (absent > 0 ? ` Another ${absent} never appear${absent === 1 ? "s" : ""}.` : ""),
    svg: chart.svg,
    legend: BASES,
  });
}

/** The paper's Table 3. */
function createMixTable(ranking: Ranking): Child[] {
  type Mix = Ranking["byMix"][number];
  const count = (title: string, key: Exclude<keyof Mix, "mix">): TableColumn<Mix> => ({
    title,
    numeric: true,
    cell: (mix) => formatNumber(mix[key]),
  });
  const columns = [
    count("Mean rank", "mean_rank"),
    ...listCriteria(ranking).map((name) => count(name.toUpperCase(), name)),
    count("Total", "total"),
  ];
  return [
    html("h3", {}, "Kinds of pair at the top"),
    html(
      "p",
      { class: "caption" },
      "The same pairs, by whether their metrics read the tiles or watch an agent.",
    ),
    createTable("Kinds of pair", [{ title: "Mix", cell: ({ mix }) => mix }, ...columns], ranking.byMix),
  ];
}

export function createPairsSection(scheduler: RenderScheduler, corner: Child): HTMLElement {
  const { ranking } = scheduler.explorer.model.data;
  if (ranking.pairs.length === 0) {
    return createSection(
      "pairs",
      "Metric pairs",
      "Fewer than two metrics vary between these levels, so there is no pair to rank.",
    );
  }
  const frequencies = html("figure");
  scheduler.add(frequencies, (width) => drawFrequencies(ranking, frequencies, width));
  return createSection(
    "pairs",
    "Metric pairs",
    "Which two metrics make the most telling range, by the criteria of Withington and Tokarchuk. All sets count, hidden or not.",
    createRankingCard(scheduler),
    createCard(
      "",
      "",
      html("div", { class: "halves" }, frequencies, html("div", {}, ...createMixTable(ranking))),
    ),
    corner,
  );
}
