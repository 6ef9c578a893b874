/** The top of the page: the title, the findings, and the bar that stays in view. */

import { sum } from "d3-array";

import { type Child, html } from "../../shared/dom";
import { formatCount, formatNumber } from "../../shared/format";
import { createMarkIcon } from "../../shared/marks";
import { abbreviateNames } from "../../shared/names";
import type { Finding } from "../data";
import { type Explorer, MAX_CHARTED_SETS } from "../explorer";
import { type LevelSet, type Method, isVarying } from "../model";
import type { RenderScheduler } from "../scheduler";
import { explainMetric, createSetLabel } from "../widgets";
import { createClearButton, createNarrowButton, formatSelectionCount } from "./gallery";
import { getBoxPlotId } from "./metrics";
import { createResultsCard } from "./results";

export function jumpTo(scheduler: RenderScheduler, id: string): void {
  const target = document.getElementById(id);
  if (!target) return;
  scheduler.finish();
  target.scrollIntoView();
  (document.getElementById(`${id}-title`) ?? target).focus({ preventScroll: true });
}

function createJumpLink(scheduler: RenderScheduler, id: string, text: string, title?: string): HTMLElement {
  const onclick = (event: MouseEvent) => {
    event.preventDefault();
    scheduler.explorer.update({ at: id });
    jumpTo(scheduler, id);
  };
  return html("a", { href: `#at=${id}`, title, onclick }, text);
}

/** Hides or shows some sets together. `label` names them in the bar. */
function createToggle(
  explorer: Explorer,
  sets: LevelSet[],
  name: string,
  label: string,
  hasMark = true,
): HTMLElement {
  const ownNames = sets.map(({ name }) => name);
  const isShown = () => ownNames.some((name) => !explorer.state.hidden.includes(name));
  const onclick = (event: MouseEvent) => {
    const { hidden } = explorer.state;
    const names = explorer.model.sets.map(({ name }) => name);
    const isHidden = (name: string) =>
      ownNames.includes(name) ? !event.shiftKey && isShown() : event.shiftKey || hidden.includes(name);
    // Hiding the last set would leave nothing to look at, so it brings all of them back.
    explorer.update({ hidden: names.every(isHidden) ? [] : names.filter(isHidden) });
  };
  const count = html("small");
  const button = html(
    "button",
    { class: "set-toggle", title: `${name}: click to hide or show, Shift-click to show alone`, onclick },
    hasMark && createMarkIcon(sets[0].mark),
    label,
    sets.every((set) => set.isReference) && html("i", {}, "reference"),
    hasMark && count,
  );
  const size = sum(sets, (set) => set.size);
  // The count is as wide as it can get, so that the bar keeps still under a brush.
  count.style.minWidth = `${formatNumber(size).length}ch`;
  explorer.watch(() => {
    button.ariaPressed = `${isShown()}`;
    count.textContent = formatNumber(
      isShown() ? sum(sets, (set) => explorer.getSelectedRows(set).length) : size,
    );
  });
  return button;
}

const MAX_RUN_LABEL_LENGTH = 14;

/** A method's toggle, followed by those of its runs. */
function createMethodToggles(explorer: Explorer, { name, shortName, sets }: Method): HTMLElement {
  const toggle = createToggle(explorer, sets, name, shortName);
  if (sets.length === 1) return toggle;
  const labels = abbreviateNames(
    sets.map((set) => set.name.split("/").at(-1) ?? ""),
    MAX_RUN_LABEL_LENGTH,
  );
  const runs = sets.map((set, index) => createToggle(explorer, [set], set.name, labels[index], false));
  return html("span", { class: "method", role: "group", "aria-label": name }, toggle, ...runs);
}

export function createTopBar(
  scheduler: RenderScheduler,
  sections: [id: string, name: string][],
): HTMLElement {
  const { explorer } = scheduler;
  const showAll = html(
    "button",
    { class: "link", onclick: () => explorer.update({ hidden: [] }) },
    "Show all",
  );
  explorer.watch(() => (showAll.hidden = explorer.state.hidden.length === 0));
  const toggles = explorer.model.methods.map((method) => createMethodToggles(explorer, method));
  const bar = html(
    "div",
    { class: "top-bar" },
    html(
      "nav",
      { "aria-label": "Sections" },
      html("b", {}, "levelscope"),
      ...sections.map(([id, name]) => createJumpLink(scheduler, id, name)),
    ),
    html("div", { class: "set-toggles", role: "group", "aria-label": "Sets to show" }, ...toggles, showAll),
  );
  new ResizeObserver(() =>
    document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`),
  ).observe(bar);
  return bar;
}

/** In a narrow window the gallery is out of sight, so this says what a brush has selected. */
export function createSelectionBar(scheduler: RenderScheduler): HTMLElement {
  const { explorer } = scheduler;
  const count = html("b");
  const bar = html(
    "div",
    { class: "selection-bar" },
    count,
    createJumpLink(scheduler, "levels", "See them"),
    createNarrowButton(explorer),
    createClearButton(explorer),
  );
  explorer.watch(() => {
    bar.hidden = !explorer.hasSelection;
    count.textContent = formatSelectionCount(explorer);
  });
  return bar;
}

const EVIDENCE: Record<string, string> = {
  results: "See the results",
  playability: "See the verdicts",
  diversity: "See the diversity",
  copying: "See the copies",
  reference: "See every shift",
  metrics: "See every metric",
  pairs: "See the ranking",
};
const LINES_AT_FIRST = 4;

/** The text, in which the metrics that it calls higher or lower explain themselves and lead to their box plots. */
function linkMetrics(scheduler: RenderScheduler, text: string): Child[] {
  const { model } = scheduler.explorer;
  return text.split(/(?<=higher |lower )(.+?)(?= \(|,| and |\.$)/).map((part) => {
    const metric = model.getMetric(part);
    return metric && isVarying(metric)
      ? createJumpLink(scheduler, getBoxPlotId(metric), part, explainMetric(metric))
      : part;
  });
}

function createFindingCard(
  scheduler: RenderScheduler,
  { evidence, figure, claim, details }: Finding,
): HTMLElement {
  const { methods, sets } = scheduler.explorer.model;
  const lines = details.map(({ subject, text }) => {
    const set = [...methods, ...sets].find(({ name }) => name === subject);
    return html("p", {}, set && createSetLabel(set), set && " ", ...linkMetrics(scheduler, text));
  });
  const more = lines.length > LINES_AT_FIRST + 1 ? lines.splice(LINES_AT_FIRST) : [];
  return html(
    "article",
    { class: `card finding ${figure ? evidence : "wide"}` },
    html("h3", {}, figure && html("strong", {}, figure), figure && " ", claim),
    ...lines,
    more.length > 0 &&
      html("details", {}, html("summary", {}, formatCount(more.length, "more set")), ...more),
    createJumpLink(scheduler, evidence, EVIDENCE[evidence]),
  );
}

export function createFindingsSection(scheduler: RenderScheduler): HTMLElement {
  const { data, size, sets, methods } = scheduler.explorer.model;
  const facts = [
    `${formatCount(size, "level")} in ${formatCount(sets.length, "set")}`,
    methods.length < sets.length && formatCount(data.methods.length, "method"),
    data.games.join(", "),
    formatCount(data.metrics.length, "metric"),
    data.drawn.rows.length < size && `all counted, a sample of ${formatNumber(data.drawn.rows.length)} drawn`,
    sets.length > MAX_CHARTED_SETS && `charts by set hold the first ${MAX_CHARTED_SETS} sets that are shown`,
  ];
  return html(
    "section",
    { id: "findings", "aria-label": "Findings" },
    html("h1", { id: "findings-title", tabindex: -1 }, data.title),
    html("p", { class: "lead" }, facts.filter(Boolean).join(" · ")),
    createResultsCard(scheduler),
    html(
      "div",
      { class: "findings" },
      ...data.findings.map((finding) => createFindingCard(scheduler, finding)),
    ),
  );
}
