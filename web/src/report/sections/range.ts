/** The expressive range over two metrics: all sets overlaid, the fitness map, and a heat map for each set. */

import { bisectRight, count, max, mean, range, sum, ticks } from "d3-array";

import { type Child, html, setChildren } from "../../shared/dom";
import { createLegend, type LegendEntry, showChart } from "../../shared/figure";
import { formatCount, formatNumber, formatPercent } from "../../shared/format";
import { addBrush, type BrushOptions } from "../charts/brush";
import { Grid } from "../charts/heat";
import { createSetLabels } from "../charts/labels";
import { describeUnplacedRows, describeView } from "../charts/notes";
import { type Frame, addLayer, createPlane } from "../charts/plane";
import { createPointBrush, Points } from "../charts/points";
import { type Explorer, MAX_CHARTED_SETS } from "../explorer";
import type { Field } from "../field";
import type { LevelSet, Metric } from "../model";
import type { Follow, RenderScheduler } from "../scheduler";
import { getDefaultState } from "../state";
import { createCard, explainMetric, createSetCriterion, createMetricSelect, createSection } from "../widgets";

/** Colours go by share rather than count, so that sets of any size can be compared. */
const SHARE_STEPS = [0.005, 0.01, 0.02, 0.05, 0.1, 0.25];
const shareColor = (share: number) => `var(--heat-${bisectRight(SHARE_STEPS, share)})`;
const ELSEWHERE = "var(--elsewhere)";
const UNRATED = "var(--unknown)";
const GAP: LegendEntry = {
  label: "gap: no level",
  color: "var(--muted)",
  shape: "M-1.2,1L1,-1.2L1.2,-1L-1,1.2ZM-1.2,-0.3L-0.3,-1.2H0.05L-1.2,0.05ZM1.2,0.3L0.3,1.2H-0.05L1.2,-0.05Z",
};
const SHARE_LEGEND: LegendEntry[] = [
  { label: `under ${SHARE_STEPS[0] * 100}%`, color: shareColor(0) },
  ...SHARE_STEPS.map((share) => ({ label: `${share * 100}%+`, color: shareColor(share) })),
];
const SET_LEGEND = [...SHARE_LEGEND, { label: "other sets only", color: ELSEWHERE }, GAP];

export function createSetLegend(explorer: Explorer): LegendEntry[] {
  return explorer.methods.slice(0, MAX_CHARTED_SETS).map(({ name, mark, sets }) => ({
    label: sets.every((set) => set.isReference) ? `${name} (reference)` : name,
    ...mark,
  }));
}

/** The grid of the current axes, and its cells that hold a shown level. */
class SharedGrid {
  private key = "";
  private current!: { grid: Grid; filled: Map<number, number[]> };

  constructor(private readonly explorer: Explorer) {}

  get(): SharedGrid["current"] {
    const { axes, state, shown } = this.explorer;
    const key = JSON.stringify([state.x, state.y, state.hidden]);
    if (key !== this.key) {
      const grid = new Grid(axes.x, axes.y);
      [this.key, this.current] = [key, { grid, filled: grid.fill(shown) }];
    }
    return this.current;
  }
}

interface HeatMap {
  cells: Map<number, number[]>;
  selected: () => number[];
  color: (rows: number[]) => string;
  brush: Pick<BrushOptions, "label" | "scope" | "describeRows">;
}

/** Paints the cells, which fade while a selection shows its own on top. */
function addHeat(explorer: Explorer, chart: Frame, grid: Grid, heat: HeatMap): Follow {
  const [all, selection] = [addLayer(chart), addLayer(chart)];
  setChildren(all, ...grid.paint(chart.area, heat.cells, heat.color));
  const followBrush = addBrush(explorer, chart, { ...heat.brush, x: grid.x, y: grid.y, snapsToCells: true });
  return () => {
    all.setAttribute("opacity", explorer.hasSelection ? "0.18" : "1");
    setChildren(
      selection,
      ...grid.paint(chart.area, grid.fill(explorer.hasSelection ? heat.selected() : []), heat.color),
    );
    followBrush();
  };
}

function createPlaneWithGaps(shared: SharedGrid, width: number, aspect: number): Frame {
  const { grid, filled } = shared.get();
  const chart = createPlane(grid.x, grid.y, width, Math.round(Math.min(width * aspect, 420)));
  chart.svg.append(grid.createGaps(chart.area, filled));
  return chart;
}

const LARGE_ASPECT = 0.74;

function listRangeNotes(explorer: Explorer): string[] {
  const { x, y } = explorer.axes;
  return [`Across: ${x.label}. Up: ${y.label}.`, ...describeView(explorer)];
}

function describeRowsOffGrid({ x, y }: Grid, rows: number[]): string {
  return describeUnplacedRows(rows, [x, y], "counted in the outer cells");
}

const countPlacedRows = (cells: Map<number, number[]>) => sum(cells.values(), (rows) => rows.length);

function drawOverlay(explorer: Explorer, shared: SharedGrid, figure: HTMLElement, width: number): Follow {
  const { grid, filled } = shared.get();
  const chart = createPlaneWithGaps(shared, width, LARGE_ASPECT);
  const panel = { ...explorer.axes, area: chart.area };
  const points = new Points(explorer, [panel], width, chart.svg.viewBox.baseVal.height);
  chart.svg.append(createSetLabels(explorer, panel));
  const followBrush = addBrush(explorer, chart, createPointBrush(explorer, panel, "All sets overlaid"));
  showChart(figure, {
    title: "All sets overlaid",
    caption:
      `${formatPercent(1 - filled.size / grid.cellCount)} of the cells are gaps.` +
      describeUnplacedRows(explorer.shown, [grid.x, grid.y], "drawn as arrows"),
    listNotes: () => listRangeNotes(explorer),
    svg: chart.svg,
    underlay: points,
    legend: [...createSetLegend(explorer), GAP],
    sharedLegend: explorer.methods.length > 12,
  });
  return () => {
    points.follow();
    followBrush();
  };
}

/** From dark to light, so that the order survives any colour blindness, and cells of poor levels stand out. */
const FITNESS_COLORS = [
  "#6e1a45",
  "#96283c",
  "#b93f30",
  "#d35f28",
  "#e08437",
  "#e0a855",
  "#c5c483",
  "#8fd0c4",
];

/** Classes between round numbers. */
function createFitnessScale(fitness: Field): { color: (value: number) => string; legend: LegendEntry[] } {
  const [low, high] = fitness.options.axis;
  const bounds = high > low ? ticks(low, high, 5).filter((at) => at > low) : [];
  const last = FITNESS_COLORS.length - 1;
  const colors = range(bounds.length + 1).map(
    (index) => FITNESS_COLORS[bounds.length === 0 ? last : Math.round((last * index) / bounds.length)],
  );
  const label = (from: number) =>
    from === low && bounds.length > 0
      ? `under ${formatNumber(bounds[0])}`
      : `${formatNumber(from)}${from >= fitness.options.extent[1] ? "" : "+"}`;
  return {
    color: (value) => colors[bisectRight(bounds, value)],
    legend: [low, ...bounds].map((from, index) => ({ label: label(from), color: colors[index] })),
  };
}

function drawFitness(
  explorer: Explorer,
  shared: SharedGrid,
  figure: HTMLElement,
  width: number,
  fitness: Field,
): Follow {
  const { grid, filled } = shared.get();
  const { cellFitness } = explorer.model.data.ranking;
  const chart = createPlaneWithGaps(shared, width, LARGE_ASPECT);
  const scale = createFitnessScale(fitness);
  const pool: (values: number[]) => number | undefined = cellFitness === "best" ? max : mean;
  const score = (rows: number[]) => pool(rows.map((row) => fitness.values[row]));
  const countRated = (rows: number[]) => count(rows, (row) => fitness.values[row]);
  const follow = addHeat(explorer, chart, grid, {
    cells: filled,
    selected: () => explorer.selected,
    color: (rows) => {
      const value = score(rows);
      return value === undefined ? UNRATED : scale.color(value);
    },
    brush: {
      label: "Fitness map",
      describeRows: (rows) => {
        const ratedCount = countRated(rows);
        return [
          ratedCount > 0 && `${cellFitness} ${fitness.name} ${formatNumber(score(rows))}`,
          ratedCount < rows.length && `${formatNumber(rows.length - ratedCount)} without ${fitness.name}`,
        ];
      },
    },
  });
  const placedRows = [...filled.values()].flat();
  const unratedCount = placedRows.length - countRated(placedRows);
  showChart(figure, {
    title: "Fitness map",
    caption:
      `The ${cellFitness} ${fitness.label} in each cell, over ${formatCount(placedRows.length - unratedCount, "level")}.` +
      (unratedCount > 0 ? ` No ${fitness.name} for ${formatNumber(unratedCount)} more.` : "") +
      describeRowsOffGrid(grid, explorer.shown),
    listNotes: () => listRangeNotes(explorer),
    svg: chart.svg,
    legend: [
      ...scale.legend,
      ...(unratedCount > 0 ? [{ label: `no ${fitness.name}`, color: UNRATED }] : []),
      GAP,
    ],
  });
  return follow;
}

/** Stands in for the fitness map where there is no fitness. */
function drawPooled(explorer: Explorer, shared: SharedGrid, figure: HTMLElement, width: number): Follow {
  const { grid, filled } = shared.get();
  const chart = createPlaneWithGaps(shared, width, LARGE_ASPECT);
  const placedCount = countPlacedRows(filled);
  const follow = addHeat(explorer, chart, grid, {
    cells: filled,
    selected: () => explorer.selected,
    color: (rows) => shareColor(rows.length / placedCount),
    brush: { label: "Heat map of all sets" },
  });
  showChart(figure, {
    title: "All sets together",
    caption: `Share of ${formatCount(placedCount, "level")}. There is no fitness to map.${describeRowsOffGrid(grid, explorer.shown)}`,
    listNotes: () => listRangeNotes(explorer),
    svg: chart.svg,
    legend: [...SHARE_LEGEND, GAP],
  });
  return follow;
}

function drawSet(
  explorer: Explorer,
  shared: SharedGrid,
  figure: HTMLElement,
  width: number,
  set: LevelSet,
): Follow {
  const { grid, filled } = shared.get();
  const chart = createPlaneWithGaps(shared, width, 0.84);
  const setRows = explorer.model.listRows(set);
  const cells = grid.fill(setRows);
  const placedCount = countPlacedRows(cells);
  const others = new Map([...filled].filter(([cell]) => !cells.has(cell)));
  chart.svg.append(...grid.paint(chart.area, others, () => ELSEWHERE));
  const follow = addHeat(explorer, chart, grid, {
    cells,
    selected: () => explorer.getSelectedRows(set),
    color: (rows) => shareColor(rows.length / placedCount),
    brush: { label: `Heat map of ${set.name}`, scope: [createSetCriterion(set)] },
  });
  const caption = `${formatCount(placedCount, "level")} in ${formatCount(cells.size, "cell")}.${describeRowsOffGrid(grid, setRows)}`;
  showChart(figure, {
    title: set.name,
    shortTitle: set.shortName,
    mark: set.mark,
    listNotes: () => ["Colour: the share of the set's levels in the cell.", ...listRangeNotes(explorer)],
    caption,
    svg: chart.svg,
    legend: SET_LEGEND,
    sharedLegend: true,
  });
  return follow;
}

function createAxisControls(explorer: Explorer): HTMLElement {
  const { model } = explorer;
  const { pairs } = model.data.ranking;
  const best = getDefaultState(model);
  const axes = (["x", "y"] as const).map((axis) => ({
    axis,
    select: createMetricSelect(model, `${axis} axis`, (name) => explorer.update({ [axis]: name })),
    meaning: html("p", { class: "caption" }),
  }));
  const rank = html("span", { class: "muted" });
  const reset = html(
    "button",
    { class: "link", onclick: () => explorer.update({ x: best.x, y: best.y }) },
    "Back to the default",
  );
  const swap = () => explorer.update({ x: explorer.state.y, y: explorer.state.x });

  explorer.watch(() => {
    const { x, y } = explorer.state;
    for (const { axis, select, meaning } of axes) {
      select.value = explorer.state[axis];
      meaning.textContent = explainMetric(model.getMetric(select.value) as Metric);
    }
    const pairIndex = pairs.findIndex(
      (pair) => (pair.x === x && pair.y === y) || (pair.x === y && pair.y === x),
    );
    rank.textContent =
      pairIndex < 0
        ? "Not a ranked pair"
        : `Pair ${formatNumber(pairIndex + 1)} of ${formatNumber(pairs.length)}`;
    reset.hidden = (x === best.x && y === best.y) || (x === best.y && y === best.x);
  });
  return html(
    "div",
    { class: "axes" },
    ...axes.map(({ axis, select, meaning }) =>
      html("div", {}, html("label", {}, html("b", {}, axis === "x" ? "Across" : "Up"), select), meaning),
    ),
    html(
      "div",
      { class: "axes-tools" },
      html("button", { class: "button", onclick: swap }, "Swap"),
      rank,
      reset,
    ),
  );
}

function createSetPanels(scheduler: RenderScheduler, shared: SharedGrid): Child[] {
  const { explorer } = scheduler;
  const figures = explorer.model.sets.slice(0, MAX_CHARTED_SETS).map((_, slot) => {
    const figure = html("figure");
    const draw = (width: number) => drawSet(explorer, shared, figure, width, explorer.chartedSets[slot]);
    return scheduler.add(figure, draw, () => [explorer.state.x, explorer.state.y]);
  });
  explorer.watch(() => figures.forEach((figure, slot) => (figure.hidden = slot >= explorer.sets.length)));
  return [
    html("div", { class: "heat-maps", "data-sets": figures.length }, ...figures),
    createLegend(SET_LEGEND),
  ];
}

export function createRangeSection(scheduler: RenderScheduler): HTMLElement {
  const { explorer } = scheduler;
  const shared = new SharedGrid(explorer);
  const fitness = explorer.model.getMetric(explorer.model.data.ranking.fitness)?.field;
  const axes = () => [explorer.state.x, explorer.state.y];
  const [overlay, map] = [html("figure"), html("figure")];
  scheduler.add(overlay, (width) => drawOverlay(explorer, shared, overlay, width), axes);
  scheduler.add(
    map,
    (width) =>
      fitness ? drawFitness(explorer, shared, map, width, fitness) : drawPooled(explorer, shared, map, width),
    axes,
  );
  return createSection(
    "range",
    "Expressive range",
    "Where the levels fall on two metrics. Click a cell or drag over any chart, and the other views follow. With Shift, or after pressing Narrow, you select within the selection.",
    createCard("", "", createAxisControls(explorer), html("div", { class: "halves" }, overlay, map)),
    createCard(
      "Set by set",
      "The share of each set's levels in each cell, on shared axes.",
      ...createSetPanels(scheduler, shared),
    ),
  );
}
