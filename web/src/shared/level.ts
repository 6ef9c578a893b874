/** Levels as the library packs them (src/report/packing.hpp), and their images. */

import { Lists, type PackedLists } from "./data";
import { getContext2d, html, svg } from "./dom";

export interface Tile {
  symbol: string;
  /** Empty where the game lacks the symbol. */
  name: string;
  color: [red: number, green: number, blue: number];
  roles: string[];
}

export interface PackedLevels {
  tiles: Tile[];
  lists: PackedLists;
}

export interface Level {
  width: number;
  height: number;
  /** Indices into `tiles`, row by row from the top. */
  cells: Uint32Array;
  tiles: Tile[];
}

export class Levels {
  private readonly lists: Lists;

  constructor(private readonly packed: PackedLevels) {
    this.lists = new Lists(packed.lists);
  }

  get(index: number): Level {
    const list = this.lists.get(index);
    const [width, height] = list;
    const cells = new Uint32Array(width * height);
    for (let at = 2, cell = 0; at < list.length; at += 2) cells.fill(list[at], cell, (cell += list[at + 1]));
    return { width, height, cells, tiles: this.packed.tiles };
  }
}

export function getTileColor(tile: Tile): string {
  return `rgb(${tile.color.join(" ")})`;
}

/** The tiles that occur, the most common first. */
export function listTiles(level: Level): Tile[] {
  const counts = new Map<number, number>();
  for (const cell of level.cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([index]) => level.tiles[index]);
}

/** One pixel for each cell, or for each `stride`-th one in both directions. */
function createFlatCanvas(level: Level, stride: number): HTMLCanvasElement {
  const [width, height] = [Math.ceil(level.width / stride), Math.ceil(level.height / stride)];
  const image = new ImageData(width, height);
  const { data } = image;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const { color } = level.tiles[level.cells[(y * level.width + x) * stride]];
      data[at++] = color[0];
      data[at++] = color[1];
      data[at++] = color[2];
      data[at++] = 255;
    }
  }
  const canvas = html("canvas", { width, height });
  getContext2d(canvas).putImageData(image, 0, 0);
  return canvas;
}

/** What does not fill its cell is drawn as a shape, so that roles can be told apart without colour. */
const ROLE_SHAPES: [role: string, path: string][] = [
  ["armoured", "M0.05,1L0.12,0.25L0.34,0.5L0.5,0.05L0.66,0.5L0.88,0.25L0.95,1Z"],
  ["enemy", "M0.5,0.08L0.97,1H0.03Z"],
  ["hazard", "M0,1V0.5L0.25,0.1L0.5,0.5L0.75,0.1L1,0.5V1Z"],
  ["key", "M0.5,0.08L0.9,0.5L0.5,0.92L0.1,0.5Z"],
  ["reward", "M0.18,0.5a0.32,0.32 0 1,0 0.64,0a0.32,0.32 0 1,0 -0.64,0"],
  ["start", "M0.15,0.08L0.92,0.5L0.15,0.92Z"],
  ["goal", "M0.15,0.05H0.92L0.7,0.32L0.92,0.6H0.3V1H0.15Z"],
  ["ladder", "M0.15,0h0.14v0.2h0.42V0h0.14V1h-0.14V0.82h-0.42V1h-0.14ZM0.29,0.32v0.38h0.42V0.32Z"],
  ["rope", "M0,0.15H1V0.3H0Z"],
  ["platform", "M0,0H1V0.5H0Z"],
];

/** A path in the unit square, for a tile that has one. */
export function getShape(tile: Tile): string | undefined {
  return tile.roles.includes("solid")
    ? undefined
    : ROLE_SHAPES.find(([role]) => tile.roles.includes(role))?.[1];
}

/** Paints a tile into the unit square. */
function paintTile(context: CanvasRenderingContext2D, tile: Tile, backdrop: Tile | undefined): void {
  const shape = backdrop && getShape(tile);
  context.fillStyle = getTileColor(shape ? backdrop : tile);
  context.fillRect(0, 0, 1, 1);
  if (shape) {
    context.fillStyle = getTileColor(tile);
    context.fill(new Path2D(shape));
  } else if (tile.roles.includes("solid")) {
    context.fillStyle = "rgb(0 0 0 / 13%)";
    context.fill(new Path2D("M0,1H1V0H0.93V0.93H0Z"));
    context.fillStyle = "rgb(255 255 255 / 70%)";
    if (tile.roles.includes("reward")) context.fillRect(0.33, 0.33, 0.28, 0.28);
  } else if (tile.roles.length === 0 && [...tile.symbol].length <= 2) {
    const [red, green, blue] = tile.color;
    context.fillStyle = 0.3 * red + 0.6 * green + 0.1 * blue > 130 ? "#000a" : "#fffc";
    // Browsers round tiny font sizes up, so the letter is set large and scaled down.
    context.scale(0.01, 0.01);
    context.font = "62px ui-monospace, monospace";
    context.textAlign = "center";
    context.fillText(tile.symbol, 50, 72);
  }
}

/** The level's plain open tile, on which shapes stand. */
export function findBackdrop(level: Level): Tile | undefined {
  return listTiles(level).find((tile) => tile.roles.join() === "empty");
}

export function createTileCanvas(tile: Tile, backdrop: Tile | undefined, size: number): HTMLCanvasElement {
  const canvas = html("canvas", { width: size, height: size });
  const context = getContext2d(canvas);
  context.scale(size, size);
  paintTile(context, tile, backdrop);
  return canvas;
}

const MIN_DETAILED_CELL = 6;
const MAX_DETAILED_CELLS = 65_536;
const MAX_CANVAS_SIDE = 16_384;
const MAX_CANVAS_AREA = 4096 * 4096;

/** Shows each tile's role if `cellSize` pixels leave room for it. */
function createLevelCanvas(level: Level, cellSize: number): HTMLCanvasElement {
  const { width, height, cells } = level;
  const room = Math.min(MAX_CANVAS_SIDE / Math.max(width, height), Math.sqrt(MAX_CANVAS_AREA / cells.length));
  const size = Math.floor(Math.min(cellSize * 2, room));
  if (Math.min(cellSize, size) < MIN_DETAILED_CELL || cells.length > MAX_DETAILED_CELLS) {
    const flat = createFlatCanvas(level, Math.ceil(1 / Math.min(cellSize * 2, room)));
    if (cellSize >= 1.5) flat.style.imageRendering = "pixelated";
    return flat;
  }
  const canvas = html("canvas", { width: width * size, height: height * size });
  const context = getContext2d(canvas);
  const backdrop = findBackdrop(level);
  const sprites = new Map<number, HTMLCanvasElement>();
  cells.forEach((cell, index) => {
    let sprite = sprites.get(cell);
    if (!sprite) sprites.set(cell, (sprite = createTileCanvas(level.tiles[cell], backdrop, size)));
    context.drawImage(sprite, (index % width) * size, Math.floor(index / width) * size);
  });
  return canvas;
}

export interface LevelImage {
  element: HTMLElement;
  /** Lies over the level. Its unit is one cell, and its origin the top left corner. */
  overlay: SVGSVGElement;
  cellSize: number;
}

/** The cell size at which the level fits a box, but no larger than is pleasant. */
export function getFittingCellSize(level: Level, width: number, height: number): number {
  return Math.min(width / level.width, height / level.height, 36);
}

export function createLevelImage(level: Level, cellSize: number, label: string): LevelImage {
  const overlay = svg("svg", { viewBox: `0 0 ${level.width} ${level.height}`, preserveAspectRatio: "none" });
  const element = html(
    "span",
    { class: "level", role: "img", "aria-label": label },
    createLevelCanvas(level, cellSize),
    overlay,
  );
  element.style.width = `${level.width * cellSize}px`;
  element.style.height = `${Math.max(level.height * cellSize, 2)}px`;
  return { element, overlay, cellSize };
}
