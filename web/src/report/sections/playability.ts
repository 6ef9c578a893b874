/** Each set's verdicts, what stops the player, and defects. */

import * as Plot from "@observablehq/plot";
import { rollup } from "d3-array";

import { type Child, html, setChildren, svg, createTable, type TableColumn } from "../../shared/dom";
import { showChart } from "../../shared/figure";
import { formatNumber, formatPercent } from "../../shared/format";
import { describeView } from "../charts/notes";
import { createFrame, addLayer, formatRectanglePath, createSetScale } from "../charts/plane";
import { type Group, createPredicate } from "../criteria";
import type { Explorer } from "../explorer";
import type { LevelSet, Model } from "../model";
import type { Follow, RenderScheduler } from "../scheduler";
import {
  createCard,
  createCountLink,
  createSetCriterion,
  createSection,
  createSetLabel,
  createStaticView,
} from "../widgets";

const VERDICTS = [
  { label: "won", color: "var(--good)" },
  { label: "undecided", color: "var(--unknown)" },
  { label: "unwinnable", color: "var(--bad)" },
];
const ROW = 26;

function countSamples(set: LevelSet): number {
  return set.size + set.comparison.malformedCount;
}

/** A set's bar, from left to right, in shares of its samples. Malformed ones leave the end empty. */
function listSegments(model: Model, set: LevelSet, index: number) {
  const counts = rollup(
    model.listRows(set),
    (rows) => rows.length,
    (row) => model.getOutcome(row)?.verdict as string,
  );
  let from = 0;
  return VERDICTS.map(({ label, color }) => {
    const count = counts.get(label) ?? 0;
    return { set, index, verdict: label, color, count, from, to: (from += count / countSamples(set)) };
  });
}

function drawVerdicts(explorer: Explorer, figure: HTMLElement, width: number): Follow {
  const { model } = explorer;
  const sets = explorer.chartedSets.filter((set) => set.comparison.wonShare[0] !== null);
  const all = sets.flatMap((set, index) => listSegments(model, set, index));
  const bars = all.filter(({ count }) => count > 0);
  const { scale, margin } = createSetScale(sets, width);
  const chart = createFrame(width, sets.length * ROW + 24, [2, 66, 22, margin], {
    x: { domain: [0, 1], ticks: width > 520 ? 5 : 2, tickSize: 3, tickFormat: formatPercent, label: null },
    y: scale,
    marks: [
      Plot.text(
        all.filter(({ verdict }) => verdict === "won"),
        {
          x: 1,
          y: "index",
          text: ({ to }) => `${formatPercent(to)} won`,
          textAnchor: "start",
          dx: 8,
          fill: "var(--ink)",
        },
      ),
    ],
  });
  const { area } = chart;
  const path = ({ index, from }: (typeof bars)[number], share: number) =>
    formatRectanglePath(
      area.left + from * area.width,
      area.top + index * ROW + 4,
      share * area.width,
      ROW - 8,
    );
  const [whole, selection] = [addLayer(chart), addLayer(chart)];
  selection.style.pointerEvents = "none";
  for (const bar of bars) {
    const onclick = () =>
      explorer.setSelection([createSetCriterion(bar.set), { kind: "verdict", value: bar.verdict }]);
    const title = svg("title", {}, `${bar.set.name}: ${formatNumber(bar.count)} ${bar.verdict}`);
    whole.append(
      svg("path", { d: path(bar, bar.to - bar.from), fill: bar.color, cursor: "pointer", onclick }, title),
    );
  }
  const hasMalformed = sets.some((set) => set.comparison.malformedCount > 0);
  const caption = hasMalformed
    ? "Share of each set's samples. Malformed ones leave the end of a bar empty."
    : "Share of each set's levels.";
  showChart(figure, {
    title: "Verdicts",
    caption,
    listNotes: () => describeView(explorer),
    svg: chart.svg,
    legend: VERDICTS,
  });

  return () => {
    whole.setAttribute("opacity", explorer.hasSelection ? "0.25" : "1");
    const part = (bar: (typeof bars)[number]) => {
      const rows = explorer
        .getSelectedRows(bar.set)
        .filter((row) => model.getOutcome(row)?.verdict === bar.verdict);
      return svg("path", { d: path(bar, rows.length / countSamples(bar.set)), fill: bar.color });
    };
    setChildren(selection, ...(explorer.hasSelection ? bars.map(part) : []));
  };
}

/** For each set, and for all shown sets in a last row, how many levels are in each group. */
function createCountTable(scheduler: RenderScheduler, label: string, groups: Group[]): HTMLElement {
  const { explorer } = scheduler;
  const { model } = explorer;
  const column = (group: Group): TableColumn<LevelSet | undefined> => ({
    title: group.kind === "obstacle" ? `stopped: ${group.value}` : group.value,
    hint: group.kind === "defect" ? model.getMetric(group.value)?.meaning : undefined,
    numeric: true,
    cell: (set) => {
      const count = (set ? model.listRows(set) : explorer.shown).filter(createPredicate(model, group)).length;
      return createCountLink(explorer, count, set ? [createSetCriterion(set), group] : [group]);
    },
  });
  const columns = [
    { title: "Set", cell: (set?: LevelSet) => (set ? createSetLabel(set) : html("b", {}, "All")) },
    ...groups.map(column),
  ];
  return createStaticView(scheduler, () =>
    createTable(label, columns, [...explorer.chartedSets, ...(explorer.sets.length > 1 ? [undefined] : [])]),
  );
}

function createPlayCards(scheduler: RenderScheduler): Child[] {
  const { outcomes, hasExternalVerdicts } = scheduler.explorer.model.data;
  const figure = html("figure");
  scheduler.add(figure, (width) => drawVerdicts(scheduler.explorer, figure, width));
  const obstacles = [...new Set(outcomes.map(({ obstacle }) => obstacle))].filter(Boolean).sort();
  const verdicts = VERDICTS.map(({ label }): Group => ({ kind: "verdict", value: label }));
  const stops = obstacles.map((value): Group => ({ kind: "obstacle", value }));
  return [
    createCard("", "", figure),
    createCard(
      stops.length > 0 ? "Verdicts, and what stopped the player" : "Verdicts, counted",
      `Click a number to see its levels${hasExternalVerdicts ? "" : ", with the route and a cross where it failed"}.`,
      createCountTable(scheduler, "Verdicts", [...verdicts, ...stops]),
    ),
  ];
}

function describeVerdicts({ data }: Model): string {
  if (data.hasExternalVerdicts)
    return `${data.caveats.join(" ")} An open level shows the reason and the route, if that gave them.`;
  const undecided = [
    ...data.caveats,
    "In the undecided ones the search gave up; an open level says why.",
  ].join(" ");
  return `Won levels have a route to show for it, and unwinnable ones a proof. ${undecided}`;
}

export function createPlayabilitySection(scheduler: RenderScheduler): HTMLElement | undefined {
  const { model } = scheduler.explorer;
  const isPlayed = model.data.outcomes.length > 0;
  const checked = model.metrics.filter(({ suite }) => suite === "defects");
  const found = checked.filter(({ summaries }) => summaries.some(({ mean }) => mean));
  if (!isPlayed && checked.length === 0) return undefined;
  const defects = found.map(({ name }): Group => ({ kind: "defect", value: name }));
  return createSection(
    "playability",
    isPlayed ? "Playability" : "Defects",
    isPlayed && describeVerdicts(model),
    ...(isPlayed ? createPlayCards(scheduler) : []),
    checked.length > 0 &&
      (found.length > 0
        ? createCard(
            "Defects",
            "Levels with at least one. An open level shows where they are.",
            createCountTable(scheduler, "Defects", defects),
          )
        : createCard("No defects", `Checked: ${checked.map(({ name }) => name).join(", ")}.`)),
  );
}
