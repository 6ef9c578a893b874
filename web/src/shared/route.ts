/** The player's route over a level. */

import { svg } from "./dom";
import { createLevelImage, type Level, type LevelImage } from "./level";

export type Point = [x: number, y: number];

export interface Route {
  route: Point[];
  /** Where the player was stopped, unless the level was won. */
  stop?: Point;
  /** Whether the player can leave the level at one side and enter it at the other. */
  wraps: boolean;
}

/**
 * The list has 1 if the level wraps, else 0; then, in 1 / `scale` of a cell, 1 and the stop's x and y, or three
 * zeros; then each step's dx and dy. It is empty for a level that was not played.
 */
export function unpackRoute(list: Int32Array, scale: number): Route {
  const route: Point[] = [];
  for (let index = 4, x = 0, y = 0; index < list.length; index += 2) {
    route.push([(x += list[index]) / scale, (y += list[index + 1]) / scale]);
  }
  return { route, stop: list[1] ? [list[2] / scale, list[3] / scale] : undefined, wraps: list[0] === 1 };
}

/** The width of a level that wraps, else Infinity. */
export function getWrapWidth({ level, wraps }: Route & { level: Level }): number {
  return wraps ? level.width : Infinity;
}

/** `to`, moved by `wrapWidth` if the step from `from` crosses the level's edge. */
export function unwrapStep(from: Point, to: Point, wrapWidth: number): Point {
  const dx = to[0] - from[0];
  return Math.abs(dx) > wrapWidth / 2 ? [to[0] - Math.sign(dx) * wrapWidth, to[1]] : to;
}

/** A step across the edge is drawn as two segments, which end outside the level and are clipped. */
export function formatRoutePath(route: Point[], wrapWidth: number): string {
  const commands = route.map((to, index) => {
    if (index === 0) return `M${to}`;
    const from = route[index - 1];
    const exit = unwrapStep(from, to, wrapWidth);
    return exit === to ? `L${to}` : `L${exit}M${unwrapStep(to, from, wrapWidth)}L${to}`;
  });
  return commands.join("");
}

/** A line on a light edge, which shows on any tile. Its width is in pixels. */
export function createEdgedLine(d: string, kind: string, width: number): SVGGElement {
  const line = (style: string, extra: number) =>
    svg("path", { d, class: style, "stroke-width": width + extra });
  return svg("g", { class: "edged" }, line("edge", width < 1.5 ? width / 2 : 2), line(kind, 0));
}

/** A cross where the player was stopped. One who fell out of the level gets it at the rim. */
export function createStopMark(
  { level, stop }: Route & { level: Level },
  cellSize: number,
): SVGGElement | undefined {
  if (!stop) return undefined;
  const arm = Math.max(0.42, 3.5 / cellSize);
  const within = (at: number, size: number) => Math.max(Math.min(at, size - arm), Math.min(arm, size / 2));
  const [x, y] = [within(stop[0], level.width), within(stop[1], level.height)];
  const d = `M${x - arm},${y - arm}l${2 * arm},${2 * arm}m0,${-2 * arm}l${-2 * arm},${2 * arm}`;
  return createEdgedLine(d, "stop", cellSize > 6 ? 3 : 2);
}

export function createImageWithRoute(
  drawing: Route & { level: Level },
  cellSize: number,
  label: string,
): LevelImage {
  const image = createLevelImage(drawing.level, cellSize, label);
  image.overlay.append(
    createEdgedLine(
      formatRoutePath(drawing.route, getWrapWidth(drawing)),
      "route",
      Math.min(Math.max(cellSize / 4, 0.7), 1.6),
    ),
  );
  image.overlay.append(createStopMark(drawing, cellSize) ?? "");
  return image;
}
