/** Where simulated players fail in a level: a heat map over it, and a profile along it. */

import { max, minIndex, rollup, sum } from "d3-array";

import { svg } from "../shared/dom";
import { formatPercent } from "../shared/format";
import type { Drawing } from "./model";

const MIN_MARK_PIXELS = 7;
const PROFILE_HEIGHT = 36;
/** A level with at least this ratio of width to height is profiled by column, and any other by step. */
const MIN_ASPECT_FOR_COLUMNS = 2;

/** For the overlay of the level's image. Opacity is relative to the cell with the most failures. */
export function createFailureHeatMap({ failures }: Drawing, cellSize: number): SVGGElement {
  const side = Math.max(1, MIN_MARK_PIXELS / cellSize);
  const cells = failures.map(({ cell: [column, row], share }) =>
    svg(
      "rect",
      {
        ...{ x: column + (1 - side) / 2, y: row + (1 - side) / 2, width: side, height: side },
        "fill-opacity": (0.1 + (0.65 * share) / failures[0].share).toFixed(2),
      },
      svg("title", {}, `${formatPercent(share)} of the failures, at column ${column}, row ${row}`),
    ),
  );
  return svg("g", { class: "failures" }, ...cells);
}

export interface FailureProfile {
  element: SVGSVGElement;
  isByColumn: boolean;
  caption: string;
}

/** Bars of the share of failures by column, or by the step of the route that is nearest to them. */
export function createFailureProfile({ level, route, failures }: Drawing): FailureProfile {
  const isByColumn = level.width >= MIN_ASPECT_FOR_COLUMNS * level.height || route.length < 2;
  const shares = rollup(
    failures,
    (group) => sum(group, ({ share }) => share),
    ({ cell: [column, row] }) =>
      isByColumn ? column : minIndex(route, ([x, y]) => Math.hypot(x - column - 0.5, y - row - 0.5)),
  );
  const maxShare = max(shares.values()) ?? 1;
  const bars = [...shares].map(([index, share]) => `M${index},1v${(-share / maxShare).toFixed(3)}h1V1z`);
  const element = svg(
    "svg",
    {
      ...{ class: "failure-profile", role: "img", "aria-label": "Difficulty along the level" },
      ...{ viewBox: `0 0 ${isByColumn ? level.width : route.length} 1`, height: PROFILE_HEIGHT },
      preserveAspectRatio: "none",
    },
    svg("path", { class: "failures", d: bars.join("") }),
  );
  const unit = isByColumn ? "by column" : "along the route, from start to end";
  return {
    element,
    isByColumn,
    caption: `The bars are their share ${unit}; the tallest is ${formatPercent(maxShare)}.`,
  };
}
