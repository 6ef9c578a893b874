/** The methods' names on a panel of points, for when the marks are too small to show their shapes. */

import { least, median } from "d3-array";

import { svg } from "../../shared/dom";
import { abbreviateNames } from "../../shared/names";
import type { Explorer } from "../explorer";
import type { Method } from "../model";
import { LETTER_WIDTH } from "./plane";
import type { Panel } from "./points";

const MIN_LEVELS = 500;
const MAX_LABELS = 12;
const LINE = 14;
/** Enough levels to find the middle of a set. */
const SAMPLE = 200;

/** The method's level nearest to its median, in pixels. The median itself may lie between two clusters. */
function findCenter(explorer: Explorer, { x, y, area }: Panel, method: Method): [number, number] | undefined {
  const placed = explorer.sets
    .filter((set) => set.method === method)
    .flatMap((set) => explorer.model.listRows(set))
    .filter((row) => !Number.isNaN(x.values[row] + y.values[row]));
  const points = placed
    .filter((_, index) => index % Math.ceil(placed.length / SAMPLE) === 0)
    .map((row): [number, number] => [
      area.left + x.getPosition(x.values[row]) * area.width,
      area.top + (1 - y.getPosition(y.values[row])) * area.height,
    ]);
  const [across, down] = [0, 1].map((axis) => median(points, (point) => point[axis]) ?? 0);
  return least(points, (point) => Math.hypot(point[0] - across, point[1] - down));
}

/** A name that would cover another moves by a line, or is left to the legend. */
export function createSetLabels(explorer: Explorer, panel: Panel): SVGGElement {
  const group = svg("g", { class: "set-names", "aria-hidden": "true", "text-anchor": "middle" });
  if (explorer.shown.length < MIN_LEVELS || explorer.methods.length > MAX_LABELS) return group;
  const { left, top, width, height } = panel.area;
  const taken: { x: number; y: number; half: number }[] = [];
  const names = abbreviateNames(
    explorer.methods.map((method) => method.name),
    20,
  );
  for (const [index, method] of explorer.methods.entries()) {
    const at = findCenter(explorer, panel, method);
    if (!at) continue;
    const name = names[index];
    const half = (name.length * LETTER_WIDTH) / 2 + 3;
    const x = Math.min(Math.max(at[0], left + half), left + width - half);
    const isFree = (y: number) =>
      y > top + LINE / 2 &&
      y < top + height - LINE / 2 &&
      taken.every((other) => Math.abs(other.y - y) >= LINE || Math.abs(other.x - x) >= other.half + half);
    const y = [at[1], at[1] - LINE, at[1] + LINE].find(isFree);
    if (y === undefined) continue;
    taken.push({ x, y, half });
    group.append(svg("text", { x, y: y + 4, "paint-order": "stroke", "stroke-linejoin": "round" }, name));
  }
  return group;
}
