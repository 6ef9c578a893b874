/** The selection: what it is, its levels drawn, and its table for export. */

import { rollup } from "d3-array";

import { type Child, html, setChildren } from "../../shared/dom";
import { type CsvCell, downloadCsv } from "../../shared/export";
import { formatCount, formatNumber } from "../../shared/format";
import { describeCriterion, type Group, isSpan } from "../criteria";
import { VERDICTS } from "../data";
import type { Explorer } from "../explorer";
import type { RenderScheduler } from "../scheduler";
import { createThumbnails } from "../thumbnail";
import { createMetricSelect } from "../widgets";

const PAGE = 20;

/** The sets in turn, so that a small one shows beside a large one. */
function interleaveSets(explorer: Explorer): number[] {
  const rows: number[] = [];
  let lists = explorer.sets.map((set) => explorer.getSelectedRows(set));
  for (let turn = 0; lists.length > 0; turn++) {
    lists = lists.filter((list) => turn < list.length);
    for (const list of lists) rows.push(list[turn]);
  }
  return rows;
}

/** The selection in the gallery's order. Levels that cannot be drawn come last, unless it is sorted. */
export function listGalleryRows(explorer: Explorer): number[] {
  const { model, state } = explorer;
  const values = model.getMetric(state.sort)?.field.values;
  if (!values) {
    const rows = interleaveSets(explorer);
    return rows.filter((row) => model.isDrawn(row)).concat(rows.filter((row) => !model.isDrawn(row)));
  }
  const sign = state.descending ? -1 : 1;
  const rank = (row: number) => (Number.isNaN(values[row]) ? Infinity : sign * values[row]);
  return [...explorer.selected].sort((a, b) => rank(a) - rank(b) || a - b);
}

function* generateSelectionRows({ model, selected }: Explorer): Generator<CsvCell[]> {
  const isPlayed = model.data.outcomes.length > 0;
  yield [
    "set",
    "level",
    ...(isPlayed ? ["verdict", "reason"] : []),
    ...model.metrics.map(({ name }) => name),
  ];
  for (const row of Uint32Array.from(selected).sort()) {
    const { verdict = "", reason = "" } = model.getOutcome(row) ?? {};
    const values = model.metrics.map(({ field }) => field.values[row]);
    yield [
      model.getSet(row).name,
      model.data.levelNames[row],
      ...(isPlayed ? [verdict, reason] : []),
      ...values,
    ];
  }
}

export function formatSelectionCount({ hasSelection, selected, shown }: Explorer): string {
  const all = formatCount(shown.length, "level");
  return hasSelection ? `${formatNumber(selected.length)} of ${all}` : all;
}

export function createClearButton(explorer: Explorer): HTMLElement {
  const button = html("button", { class: "button", onclick: () => explorer.setSelection([]) }, "Clear");
  explorer.watch(() => (button.hidden = !explorer.hasSelection));
  return button;
}

export function createNarrowButton(explorer: Explorer): HTMLElement {
  const title =
    "While this is on, or Shift is held, a click or a drag on a chart selects within the selection";
  const onclick = () => explorer.setNarrowing(!explorer.isNarrowing);
  const button = html("button", { class: "button", title, onclick }, "Narrow");
  explorer.watch(() => {
    button.hidden = !explorer.hasSelection;
    button.ariaPressed = `${explorer.isNarrowing}`;
  });
  return button;
}

/** A button for each verdict among the selected levels, which narrows the selection to it. */
function createVerdictButtons(explorer: Explorer): Child[] {
  const { model, selected, state } = explorer;
  const counts = rollup(
    selected,
    (rows) => rows.length,
    (row) => model.getOutcome(row)?.verdict,
  );
  return VERDICTS.map((value) => {
    const onclick = () => explorer.setSelection([...state.where, { kind: "verdict", value }]);
    const attributes = { class: `link verdict ${value}`, title: `Select the ${value} levels`, onclick };
    return counts.has(value) && html("button", attributes, `${formatNumber(counts.get(value))} ${value}`);
  });
}

function createCriterionChips(explorer: Explorer): Child[] {
  const { where } = explorer.state;
  return where.map((criterion) => {
    const text = describeCriterion(explorer.model, criterion);
    const onclick = () => explorer.setSelection(where.filter((other) => other !== criterion));
    return html("button", { class: "criterion", "aria-label": `Remove: ${text}`, onclick }, text);
  });
}

/** Narrows the selection as the reader types. */
function createNameSearch(explorer: Explorer): HTMLElement {
  const current = () => explorer.state.where.find((one): one is Group => !isSpan(one) && one.kind === "name");
  const oninput = () => {
    const value = input.value.trim();
    const others = explorer.state.where.filter((criterion) => criterion !== current());
    explorer.setSelection(value ? [...others, { kind: "name", value }] : others, input);
  };
  // Escape clears the name alone, and not the whole selection as it does elsewhere.
  const onkeydown = (event: KeyboardEvent) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    input.value = "";
    oninput();
  };
  const input = html("input", {
    type: "search",
    placeholder: "Find by name",
    "aria-label": "Find levels by name",
    oninput,
    onkeydown,
  });
  explorer.watch(() => {
    const value = current()?.value ?? "";
    if (value !== input.value.trim()) input.value = value;
  });
  return input;
}

function createOrderControls(explorer: Explorer): Child[] {
  const select = createMetricSelect(explorer.model, "Order of the levels", (sort) =>
    explorer.update({ sort }),
  );
  select.prepend(html("option", { value: "" }, "Mixed order"));
  const onclick = () => explorer.update({ descending: !explorer.state.descending });
  const direction = html("button", { class: "button", onclick });
  explorer.watch(() => {
    select.value = explorer.state.sort;
    direction.hidden = !explorer.state.sort;
    direction.textContent = explorer.state.descending ? "Highest" : "Lowest";
  });
  return [select, direction];
}

function showLevels(explorer: Explorer, list: HTMLElement, width: number): void {
  const { model, state } = explorer;
  const rows = listGalleryRows(explorer);
  const values = model.getMetric(state.sort)?.field.values;
  const showFrom = (start: number) => {
    const page = rows
      .slice(start, start + PAGE)
      .map((row) => ({ row, note: values && formatNumber(values[row]) }));
    const levels = list.appendChild(createThumbnails(explorer, page, width));
    const left = rows.length - start - PAGE;
    const onclick = () => {
      more.remove();
      showFrom(start + PAGE)
        .querySelector("button")
        ?.focus();
    };
    const more = html("button", { class: "button more", onclick }, `Show more (${formatNumber(left)} left)`);
    if (left > 0) list.append(more);
    return levels;
  };

  const drawn = rows.reduce((count, row) => count + Number(model.isDrawn(row)), 0);
  const remark =
    rows.length === 0
      ? "No level lies here. Widen the selection, or remove one of its conditions."
      : drawn < rows.length && `All are counted; a sample of ${formatNumber(drawn)} can be drawn.`;
  setChildren(list, remark && html("p", { class: "caption" }, remark));
  showFrom(0);
  list.parentElement?.scrollTo(0, 0);
}

export function createGallery(scheduler: RenderScheduler): HTMLElement {
  const { explorer } = scheduler;
  const count = html("h2", { id: "levels-title", tabindex: -1, "aria-live": "polite" });
  const criteria = html("div", { class: "criteria" });
  const buttons = html(
    "span",
    { class: "selection-buttons" },
    createNarrowButton(explorer),
    createClearButton(explorer),
  );
  const verdicts = html("div", { class: "verdict-counts" });
  const save = () => downloadCsv("selection.csv", generateSelectionRows(explorer));
  const list = html("div");
  explorer.watch(() => {
    count.textContent = formatSelectionCount(explorer);
    setChildren(criteria, ...createCriterionChips(explorer), explorer.hasSelection && buttons);
    setChildren(verdicts, ...createVerdictButtons(explorer));
  });
  scheduler.add(
    list,
    (width) => () => showLevels(explorer, list, width),
    () => [explorer.state.sort, explorer.state.descending],
  );
  return html(
    "aside",
    { id: "levels", class: "card", "aria-label": "Selected levels" },
    html(
      "div",
      { class: "row" },
      count,
      html("button", { class: "button", title: "Save the selection's metrics", onclick: save }, "Save CSV"),
    ),
    criteria,
    verdicts,
    html("div", { class: "row" }, createNameSearch(explorer), ...createOrderControls(explorer)),
    html("div", { class: "gallery" }, list),
  );
}
