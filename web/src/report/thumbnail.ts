/** Levels drawn with the agent's route. */

import { type Child, createClippedName, html } from "../shared/dom";
import { getFittingCellSize, type Level } from "../shared/level";
import { createMarkIcon } from "../shared/marks";
import { createImageWithRoute } from "../shared/route";
import type { Outcome } from "./data";
import type { Explorer } from "./explorer";
import { createFailureHeatMap } from "./failures";
import type { Model } from "./model";

export function createVerdictBadge({ verdict }: Outcome): HTMLElement {
  return html("span", { class: `verdict ${verdict}` }, verdict);
}

export function createNotDrawnNote(): HTMLElement {
  return html("span", { class: "not-drawn" }, "Not in the drawn sample");
}

/** "set/level" after the set's mark. Where room is short, the set gives way first. */
export function createLevelName(model: Model, row: number): HTMLElement {
  const set = model.getSet(row);
  return html(
    "span",
    { class: "name", title: model.getFullName(row) },
    createMarkIcon(set.mark),
    html("span", { class: "set-part" }, `${set.tinyName}/`),
    createClippedName(model.data.levelNames[row], model.getFullName(row)),
  );
}

/** The level's name and verdict, a note, and its image within a box. */
export function createLevelSummary(
  model: Model,
  row: number,
  width: number,
  height: number,
  { note, showsFailures }: Omit<Thumbnail, "row"> = {},
): Child[] {
  const [drawing, outcome] = [model.getDrawing(row), model.getOutcome(row)];
  const image =
    drawing &&
    createImageWithRoute(drawing, getFittingCellSize(drawing.level, width, height), model.getFullName(row));
  if (image && showsFailures) image.overlay.prepend(createFailureHeatMap(drawing, image.cellSize));
  return [
    html(
      "span",
      { class: "level-line" },
      createLevelName(model, row),
      note && html("span", { class: "note" }, note),
      outcome && createVerdictBadge(outcome),
    ),
    image?.element ?? createNotDrawnNote(),
  ];
}

export interface Thumbnail {
  row: number;
  note?: Child;
  showsFailures?: boolean;
  /** By default a click opens the level. */
  onclick?: () => void;
}

const GAP = 12;

/** The least width and the greatest height of a thumbnail, in pixels. */
function getThumbnailBox(level: Level | undefined): [width: number, height: number] {
  if (!level) return [150, 0];
  if (level.height > 2 * level.width) return [80, 420];
  // A long level takes a line to itself rather than shrink to a stripe.
  return [Math.min(Math.max((48 * level.width) / level.height, 135), 420), 240];
}

/** Roughly the pixels of the line above a thumbnail: mark and verdict, the level's name up to a length, a note. */
function getLineWidth(model: Model, { row, note }: Thumbnail): number {
  return 40 + 7 * Math.min(model.data.levelNames[row].length, 12) + (note ? 55 : 0);
}

/** Levels that open on a click, in as many columns as the first one's shape, the names and `width` allow. */
export function createThumbnails(explorer: Explorer, items: Thumbnail[], width: number): HTMLElement {
  const { model } = explorer;
  const first = items.find(({ row }) => model.isDrawn(row));
  const [least, height] = getThumbnailBox(first && model.getDrawing(first.row)?.level);
  const minWidth = Math.max(least, ...items.map((item) => getLineWidth(model, item)));
  const columns = Math.max(1, Math.min(Math.floor((width + GAP) / (minWidth + GAP)), model.size));
  const each = Math.floor((width + GAP) / columns) - GAP;
  const button = (item: Thumbnail) =>
    html(
      "button",
      { class: "thumbnail", onclick: item.onclick ?? (() => explorer.openLevel(item.row)) },
      ...createLevelSummary(model, item.row, each, height, item),
    );
  return html("div", { class: "thumbnails", style: `--columns: ${columns}` }, ...items.map(button));
}
