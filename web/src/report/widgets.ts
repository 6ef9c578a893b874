/** Small pieces that several sections use. */

import { type Child, html, setChildren, createTable, type TableColumn } from "../shared/dom";
import { formatNumber } from "../shared/format";
import { createMarkIcon } from "../shared/marks";
import type { Criterion } from "./criteria";
import type { Estimate } from "./data";
import type { Explorer } from "./explorer";
import type { LevelSet, Method, Metric, Model } from "./model";
import type { RenderScheduler } from "./scheduler";

export function createSection(id: string, title: string, lead: Child, ...content: Child[]): HTMLElement {
  const heading = html("h2", { id: `${id}-title`, tabindex: -1 }, title);
  return html(
    "section",
    { id, "aria-labelledby": heading.id },
    heading,
    html("p", { class: "lead" }, lead),
    ...content,
  );
}

export function createCard(title: Child, caption: Child, ...content: Child[]): HTMLElement {
  return html(
    "div",
    { class: "card" },
    title && html("h3", {}, title),
    caption && html("p", { class: "caption" }, caption),
    ...content,
  );
}

/** A view that shows no selection, and so is built anew only when its width or the shown sets change. */
export function createStaticView(scheduler: RenderScheduler, build: (width: number) => Child): HTMLElement {
  const holder = html("div");
  return scheduler.add(holder, (width) => void setChildren(holder, build(width)));
}

export function createSetLabel(set: LevelSet | Method): HTMLElement {
  return html("span", { class: "set-label", title: set.name }, createMarkIcon(set.mark), set.shortName);
}

export function createSetCriterion(set: LevelSet): Criterion {
  return { kind: "set", value: set.name };
}

/** A figure that selects the levels behind it. */
export function createCountLink(
  explorer: Explorer,
  count: number,
  criteria: Criterion[],
  text = formatNumber(count),
): Child {
  if (count === 0) return html("span", { class: "muted" }, "0");
  const onclick = () => explorer.setSelection(criteria);
  return html("button", { class: "link", title: "Select these levels", onclick }, text);
}

const ROWS_PER_PAGE = 10;

/** A table of the first rows, with a button that shows ten times as many. */
export function createPagedTable<Row>(
  label: string,
  columns: TableColumn<Row>[],
  rows: Row[],
  ...buttons: Child[]
): HTMLElement {
  const holder = html("div", { class: "long-table" });
  let shownCount = 0;
  const showMore = () => {
    shownCount = Math.max(10 * shownCount, ROWS_PER_PAGE);
    setChildren(holder, createTable(label, columns, rows.slice(0, shownCount)));
    moreButton.hidden = shownCount >= rows.length;
    moreButton.textContent = `Show more (${formatNumber(rows.length - shownCount)} left)`;
  };
  const moreButton = html("button", { class: "button", onclick: showMore });
  showMore();
  return html("div", {}, holder, html("div", { class: "row" }, moreButton, ...buttons));
}

/** The value above its 95% interval. */
export function createEstimate(
  [value, low, high]: Estimate,
  format: typeof formatNumber = formatNumber,
): Child {
  const interval = format(low) !== format(high) && html("small", {}, `${format(low)} to ${format(high)}`);
  return html("span", { class: "estimate" }, format(value), interval);
}

const SUITE_TITLES: Record<string, string> = {
  structure: "Structure",
  movement: "Movement",
  defects: "Defects",
  agent: "Agent",
  players: "Simulated players",
  schaa: "Schaa and Barriga",
  withington: "Withington and Tokarchuk",
};

/** The metrics under the titles of their suites. */
export function groupBySuite(metrics: Metric[]): [title: string, metrics: Metric[]][] {
  return [...new Set(metrics.map((metric) => metric.suite))].map((suite) => [
    Object.hasOwn(SUITE_TITLES, suite) ? SUITE_TITLES[suite] : suite || "Your own",
    metrics.filter((metric) => metric.suite === suite),
  ]);
}

/** What a metric means, in a sentence or three. */
export function explainMetric({ meaning, unit, direction }: Metric): string {
  return [meaning, unit && `Unit: ${unit}.`, direction && `Higher: ${direction}.`].filter(Boolean).join(" ");
}

export function createMetricSelect(
  model: Model,
  label: string,
  choose: (name: string) => void,
): HTMLSelectElement {
  const option = (metric: Metric) =>
    html("option", { value: metric.name, title: metric.meaning }, metric.name);
  const select = html(
    "select",
    { "aria-label": label, onchange: () => choose(select.value) },
    ...groupBySuite(model.metrics).map(([title, metrics]) =>
      html("optgroup", { label: title }, ...metrics.map(option)),
    ),
  );
  return select;
}
