/** A level beside the reference level from which it copies. */

import { html, svg } from "../shared/dom";
import { formatCount, formatNumber } from "../shared/format";
import { getFittingCellSize, type Level, createLevelImage } from "../shared/level";

import type { FactName } from "./data";
import type { Explorer } from "./explorer";
import type { CopyKind, Model } from "./model";
import { createLevelName, createNotDrawnNote } from "./thumbnail";

/** Columns or rows shown on either side of the stretch. */
const CONTEXT = 8;

interface Stretch {
  start: number;
  span: number;
  ofRows: boolean;
}

/** The stretch and its surroundings, which are veiled. Two of these line up. */
function createExcerpt(
  level: Level,
  { start, span, ofRows }: Stretch,
  cellSize: number,
  name: string,
): HTMLElement {
  const image = createLevelImage(level, cellSize, name);
  const band = (from: number, to: number, style: string) =>
    svg("rect", {
      class: style,
      ...(ofRows
        ? { y: from, height: to - from, width: level.width }
        : { x: from, width: to - from, height: level.height }),
    });
  const length = ofRows ? level.height : level.width;
  image.overlay.append(
    band(0, start, "veil"),
    band(start + span, length, "veil"),
    band(start, start + span, "stretch"),
  );
  image.element.style[ofRows ? "marginTop" : "marginLeft"] = `${(CONTEXT - start) * cellSize}px`;
  const extent = `${ofRows ? "height" : "width"}: ${(span + 2 * CONTEXT) * cellSize}px`;
  return html("span", { class: "excerpt", style: extent }, image.element);
}

export const COPY_KIND_NAMES: Record<CopyKind, string> = {
  exact: "exact copy",
  near: "near copy",
  stretch: "long stretch",
};

/** The reference level that a level copies, or with which it shares its longest stretch. */
export function getCopySource(model: Model, row: number): number {
  return model.getFact(model.getFact("is_near_copy")[row] ? "nearest_reference" : "copy_source")[row];
}

/** "30 columns (41 with repeats), mirrored"; empty if the level shares no stretch. */
export function describeStretch(model: Model, row: number): string {
  const [length, span] = [model.getFact("copy_length")[row], model.getFact("copy_span")[row]];
  if (!(length > 0)) return "";
  const repeats = length < span ? ` (${formatNumber(span)} with repeats)` : "";
  const symmetry = ["", ", mirrored", ", rotated"][model.getFact("copy_symmetry")[row]];
  return `${formatCount(length, model.getFact("copy_of_source_rows")[row] ? "row" : "column")}${repeats}${symmetry}`;
}

/** Undefined if the level shares no stretch with the reference. */
export function createCopyComparison(
  explorer: Explorer,
  row: number,
  width: number,
): HTMLElement | undefined {
  const { model } = explorer;
  const fact = (name: FactName) => model.getFact(name)[row];
  if (!(fact("copy_length") > 0)) return undefined;
  const span = fact("copy_span");
  const getUnit = (ofRows: boolean) => (ofRows ? "row" : "column");
  const sides = [
    { row, start: fact("copy_start"), ofRows: fact("copy_of_rows") === 1 },
    { row: fact("copy_source"), start: fact("copy_source_start"), ofRows: fact("copy_of_source_rows") === 1 },
  ].map((side) => ({ ...side, level: model.getDrawing(side.row)?.level }));

  const getMaxCellSize = (level: Level, ofRows: boolean) =>
    ofRows
      ? getFittingCellSize({ ...level, height: span + 2 * CONTEXT }, width / 2 - 12, 420)
      : getFittingCellSize({ ...level, width: span + 2 * CONTEXT }, width, 130);
  const cellSize = Math.min(
    ...sides.map(({ level, ofRows }) => (level ? getMaxCellSize(level, ofRows) : Infinity)),
  );
  const images = sides.map(({ row: side, start, level, ofRows }) => {
    const name = model.getFullName(side);
    return html(
      "button",
      { class: "thumbnail", onclick: () => explorer.openLevel(side) },
      html(
        "span",
        { class: "level-line" },
        createLevelName(model, side),
        html("span", { class: "note" }, `${getUnit(ofRows)}s ${start} to ${start + span - 1}`),
      ),
      level ? createExcerpt(level, { start, span, ofRows }, cellSize, name) : createNotDrawnNote(),
    );
  });
  const kind = model.getCopyKind(row);
  const prefix =
    kind === "exact" || kind === "near" ? `${kind === "exact" ? "An" : "A"} ${COPY_KIND_NAMES[kind]}. ` : "";
  return html(
    "div",
    { class: "copy" },
    html("h4", {}, `${prefix}In common: ${describeStretch(model, row)}`),
    html("div", {}, ...images),
  );
}
