/** What the sets copy from the reference: counts, each copy with its source, and the longest stretches. */

import { html, createTable } from "../../shared/dom";
import { downloadCsv } from "../../shared/export";
import { formatNumber, formatPercent } from "../../shared/format";
import { COPY_KIND_NAMES, createCopyComparison, describeStretch, getCopySource } from "../copy";
import { createPredicate } from "../criteria";
import type { Explorer } from "../explorer";
import type { CopyKind, LevelSet } from "../model";
import type { RenderScheduler } from "../scheduler";
import {
  createCard,
  createCountLink,
  createPagedTable,
  createSetCriterion,
  createSection,
  createSetLabel,
  createStaticView,
} from "../widgets";
import { createScoreColumn } from "./diversity";
import { listCandidates } from "./reference";

const SHOWN_STRETCH_COUNT = 6;

function createCountTable(explorer: Explorer): HTMLElement {
  const { model } = explorer;
  const createCountColumn = (title: string, hint: string, value: CopyKind | "any") =>
    createScoreColumn(title, hint, (set: LevelSet) => {
      const group = { kind: "copies", value } as const;
      return createCountLink(explorer, model.listRows(set).filter(createPredicate(model, group)).length, [
        createSetCriterion(set),
        group,
      ]);
    });
  return createTable(
    "Copying",
    [
      { title: "Set", cell: createSetLabel },
      createCountColumn("Exact copies", "Levels identical to a reference level", "exact"),
      createCountColumn("Near copies", "Edited, mirrored or shifted copies of a reference level", "near"),
      createCountColumn("Long stretches", "Other levels with a long copied stretch", "stretch"),
      createCountColumn("Levels that copy", "The three kinds together", "any"),
      createScoreColumn("Share", "", (set) => formatPercent(set.comparison.copyingLevels / set.size)),
      createScoreColumn(
        "Longest stretch",
        "A run of one column counts once",
        (set) => describeStretch(model, set.comparison.longestCopyRow ?? -1) || "–",
      ),
    ],
    listCandidates(explorer),
  );
}

/** `text` for a result that holds for all sets, else the same about the sets that are shown. */
function createEmptyNote({ state }: Explorer, text: string): HTMLElement {
  return html(
    "p",
    { class: "muted" },
    state.hidden.length > 0 ? `Some sets are hidden. The others have no ${text}.` : `There is no ${text}.`,
  );
}

function createCopyList(explorer: Explorer): HTMLElement {
  const { model } = explorer;
  const lengths = model.getFact("copy_length");
  const kinds = Object.keys(COPY_KIND_NAMES);
  const copies = explorer.sets
    .flatMap((set) => model.listRows(set))
    .flatMap((row) => {
      const kind = model.getCopyKind(row);
      return kind ? [{ row, kind, source: getCopySource(model, row), length: lengths[row] || 0 }] : [];
    })
    .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || b.length - a.length);
  if (copies.length === 0) return createEmptyNote(explorer, "level that copies from the reference");

  const createLink = (row: number) =>
    html("button", { class: "link", onclick: () => explorer.openLevel(row) }, model.getFullName(row));
  const saveTable = () =>
    downloadCsv("copies.csv", [
      ["set", "level", "kind", "source_set", "source_level", "length", "span"],
      ...copies.map(({ row, kind, source, length }) => [
        ...[model.getSet(row).name, model.data.levelNames[row], kind],
        ...[model.getSet(source).name, model.data.levelNames[source]],
        ...[length, model.getFact("copy_span")[row] || 0],
      ]),
    ]);
  return createPagedTable(
    "Copies",
    [
      { title: "Level", cell: ({ row }) => createLink(row) },
      { title: "Kind", cell: ({ kind }) => COPY_KIND_NAMES[kind] },
      { title: "Source", cell: ({ source }) => createLink(source) },
      { title: "Longest stretch", numeric: true, cell: ({ row }) => describeStretch(model, row) || "–" },
    ],
    copies,
    html("button", { class: "button", onclick: saveTable }, "Save CSV"),
  );
}

function createLongestStretches(explorer: Explorer, width: number): HTMLElement {
  const lengths = explorer.model.getFact("copy_length");
  const rows = explorer.sets
    .filter((set) => !set.isReference)
    .flatMap((set) => set.comparison.longestCopyRow ?? [])
    .sort((a, b) => lengths[b] - lengths[a])
    .slice(0, SHOWN_STRETCH_COUNT);
  if (rows.length === 0) return createEmptyNote(explorer, "level that shares a stretch with the reference");
  return html("div", {}, ...rows.map((row) => createCopyComparison(explorer, row, width)));
}

export function createCopyingSection(scheduler: RenderScheduler): HTMLElement {
  const { explorer } = scheduler;
  return createSection(
    "copying",
    "Copying",
    `A level copies if it shares ${formatNumber(explorer.model.data.comparison.minCopy)} consecutive columns with a reference level, at any offset, ` +
      "or is a near copy of one: edited, mirrored, shifted or spelled with other tiles. A run of one column, such as flat ground, counts once.",
    createCard(
      "",
      "",
      createStaticView(scheduler, () => createCountTable(explorer)),
    ),
    createCard(
      "Which level copies from where",
      "",
      createStaticView(scheduler, () => createCopyList(explorer)),
    ),
    createCard(
      "Longest stretches",
      "The level with the longest stretch of its set, beside the source. Any open level shows its own.",
      createStaticView(scheduler, (width) => createLongestStretches(explorer, width)),
    ),
  );
}
