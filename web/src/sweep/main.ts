/** The page of `sweep`: what each parameter does to the metrics, the range and the levels. */

import "../shared/theme.css";
import "./sweep.css";

import { readPageData } from "../shared/data";
import { type Child, html, createTable } from "../shared/dom";
import { type Chart, showChart } from "../shared/figure";
import { formatCount, formatNumber, formatPercent } from "../shared/format";
import { getFittingCellSize, createLevelImage, Levels } from "../shared/level";
import { abbreviateNames } from "../shared/names";
import { createBoxChart, createRangeChart } from "./charts";
import type { Accuracy, Effect, Nearness, SweepData } from "./data";

const data = readPageData<SweepData>();
const examples = new Levels(data.examples);

const METRICS_SHOWN = 8;
const MAX_VALUES = 24;
const MAX_TITLE_VALUE_LENGTH = 40;
const EXAMPLE_BOX = [560, 150] as const;

function describeMetric(name: string): string {
  return Object.hasOwn(data.units, name) ? `${name} (${data.units[name]})` : name;
}

function createFigure(chart: Chart): HTMLElement {
  const element = html("figure");
  showChart(element, chart);
  return element;
}

function createCard(title: string, ...children: Child[]): HTMLElement {
  return html("section", { class: "card" }, html("h2", {}, title), ...children);
}

const hint = (text: string) => html("p", { class: "muted" }, text);
const gallery = (items: HTMLElement[]) => html("div", { class: "gallery" }, ...items);

/** Draws its contents when first opened. */
function createDisclosure(summary: string, contents: () => HTMLElement): HTMLElement {
  const details = html("details", {}, html("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(contents()), { once: true });
  return details;
}

function createFailedRunsCard(): Child {
  const failed = data.runs.filter((run) => run.status !== "ok");
  if (failed.length === 0) return null;
  const settings = Object.keys(failed[0]).filter(
    (key) => !["run", "status", "levels", "message"].includes(key),
  );
  const columns = ["run", ...settings, "status", "message"].map((title) => ({
    title,
    cell: (run: SweepData["runs"][number]) => `${run[title]}`,
  }));
  return createCard(
    `${formatCount(failed.length, "run")} gave no levels`,
    createTable("Failed runs", columns, failed),
  );
}

function createEffectCell(effect: Effect | undefined): Child {
  if (!effect || effect.explained === null) return "–";
  const trend = effect.correlation ?? 0;
  const arrow = effect.explained < 0.05 || Math.abs(trend) < 0.2 ? "" : trend > 0 ? "↑" : "↓";
  const bar = html("span", { class: "bar" });
  bar.style.setProperty("--share", `${100 * effect.explained}%`);
  return html("span", { class: "effect" }, bar, `${formatPercent(effect.explained)} ${arrow}`);
}

function createOverview(parameters: string[]): Child {
  const moved = data.effects.filter((effect) => effect.explained !== null);
  const metrics = [...new Set(moved.map((effect) => effect.metric))];
  if (metrics.length === 0) return null;
  const columns = [
    { title: "Metric", cell: (metric: string) => metric },
    ...parameters.map((parameter) => ({
      title: parameter,
      cell: (metric: string) =>
        createEffectCell(moved.find((e) => e.parameter === parameter && e.metric === metric)),
    })),
  ];
  const rest = metrics.slice(2 * METRICS_SHOWN);
  return createCard(
    "What moves what",
    hint(
      "The share of a metric's variance that a parameter explains. ↑ and ↓: the metric rises or falls with it.",
    ),
    createTable("Effects", columns, metrics.slice(0, 2 * METRICS_SHOWN)),
    rest.length > 0 &&
      createDisclosure(formatCount(rest.length, "more metric"), () =>
        createTable("Weaker effects", columns, rest),
      ),
  );
}

function createTargetsCard(): Child {
  if (data.nearness.length === 0) return null;
  const numeric = (title: string, key: Exclude<keyof Nearness, "metric">) => ({
    title,
    numeric: true,
    cell: (row: Nearness) => formatNumber(row[key]),
  });
  const columns = [
    { title: "Metric", cell: (row: Nearness) => row.metric },
    numeric("Target", "target"),
    numeric("Mean reached", "mean"),
    numeric("Mean error", "mean_error"),
    numeric("Mean distance", "mean_absolute_error"),
    numeric("Levels", "levels"),
  ];
  return createCard("How near the targets", createTable("Targets", columns, data.nearness));
}

function createControlCard(target: Accuracy): HTMLElement {
  const cells = data.confusion.filter(({ metric }) => metric === target.metric);
  const listLabels = (key: "requested" | "achieved") => [...new Set(cells.map((cell) => cell[key]))];
  const columns = listLabels("achieved").map((achieved) => ({
    title: `got ${achieved}`,
    numeric: true,
    cell: (requested: string) => {
      const count = cells.find((cell) => cell.requested === requested && cell.achieved === achieved)?.levels;
      return html(requested === achieved ? "b" : "span", {}, formatNumber(count));
    },
  }));
  return createCard(
    `Control of ${target.metric}`,
    hint(
      `${formatPercent(target.accuracy)} of ${formatCount(target.levels, "level")} are in the requested band ` +
        `(${formatPercent(target.accuracy_low)} to ${formatPercent(target.accuracy_high)}), against ${formatPercent(target.chance)} by chance. Bands: ${target.bands}`,
    ),
    createTable(
      "Confusion matrix",
      [{ title: "Requested", cell: (label: string) => label }, ...columns],
      listLabels("requested"),
    ),
  );
}

function createMetricCharts(parameter: string): Child[] {
  const rowsOf = (effect: Effect) =>
    data.values.filter(
      (row) => row.parameter === parameter && row.metric === effect.metric && row.levels > 0,
    );
  const varies = (effect: Effect) => effect.explained !== null || effect.lowest_mean !== effect.highest_mean;
  const chart = (effect: Effect) =>
    createFigure({
      title: effect.metric,
      caption: effect.explained !== null && `${formatPercent(effect.explained)} explained`,
      listNotes: () => [
        `Across: ${describeMetric(effect.metric)}. Rows: ${parameter}.`,
        "A box holds the middle half of the levels, and its line all of them.",
      ],
      svg: createBoxChart(rowsOf(effect).slice(0, MAX_VALUES), `${effect.metric} by ${parameter}`),
    });
  const effects = data.effects.filter((effect) => effect.parameter === parameter && varies(effect));
  const rest = effects.slice(METRICS_SHOWN);
  return [
    hint(
      "Metrics, the most moved first. A box holds the middle half of the levels, and its line all of them." +
        (data.runs.some((run) => run.status !== "ok")
          ? " Some runs failed, so boxes also differ by the combinations that they lack; the shares explained are adjusted for that."
          : ""),
    ),
    gallery(effects.slice(0, METRICS_SHOWN).map(chart)),
    rest.length > 0 &&
      createDisclosure(formatCount(rest.length, "more metric"), () => gallery(rest.map(chart))),
  ];
}

function createRangeCharts(indices: number[]): Child[] {
  if (data.ranges.length === 0) return [];
  const maxCount = Math.max(...indices.flatMap((index) => data.groups[index].counts));
  const labels = abbreviateNames(
    indices.map((index) => data.groups[index].value),
    MAX_TITLE_VALUE_LENGTH,
  );
  const chart = (index: number, position: number) => {
    const [group, range] = [data.groups[index], data.ranges[index]];
    return createFigure({
      title: `${group.parameter} = ${group.value}`,
      shortTitle: `${group.parameter} = ${labels[position]}`,
      caption:
        `${formatCount(range.levels, "level")} in ${formatPercent(range.coverage)} of the cells` +
        (range.levels < group.levels
          ? `; no value for ${formatNumber(group.levels - range.levels)} more.`
          : "."),
      listNotes: () => [
        `Across: ${describeMetric(range.x)}. Up: ${describeMetric(range.y)}.`,
        `Darker cells hold more levels, up to ${formatNumber(maxCount)}.`,
      ],
      svg: createRangeChart(group, range, maxCount),
    });
  };
  return [html("h3", {}, "Expressive range"), gallery(indices.map(chart))];
}

function createExample(index: number): HTMLElement {
  const [group, level] = [data.groups[index], examples.get(index)];
  const image = createLevelImage(level, getFittingCellSize(level, ...EXAMPLE_BOX), group.example);
  return html(
    "figure",
    { class: "example" },
    html(
      "figcaption",
      {},
      `${group.parameter} = ${group.value} `,
      html("span", { class: "muted" }, group.example),
    ),
    html("div", { class: "scroll" }, image.element),
  );
}

function createParameterCard(parameter: string): HTMLElement {
  const all = data.groups.flatMap((group, index) => (group.parameter === parameter ? [index] : []));
  const indices = all.slice(0, MAX_VALUES);
  return createCard(
    parameter,
    all.length > indices.length &&
      hint(`The first ${MAX_VALUES} of ${formatNumber(all.length)} values; the tables have all.`),
    ...createMetricCharts(parameter),
    ...createRangeCharts(indices),
    html("h3", {}, "A level for each value"),
    gallery(indices.map(createExample)),
  );
}

const parameters = [...new Set(data.groups.map((group) => group.parameter))];
const source = data.runs.length > 0 ? ` from ${formatCount(data.runs.length, "run")}` : "";
document.body.append(
  html(
    "main",
    {},
    html("h1", {}, data.title),
    hint(
      `${formatCount(data.levels, "level")}${source}, with ${formatCount(parameters.length, "parameter")} varied.`,
    ),
    createFailedRunsCard(),
    createOverview(parameters),
    createTargetsCard(),
    ...data.accuracy.map(createControlCard),
    ...parameters.map(createParameterCard),
  ),
);
