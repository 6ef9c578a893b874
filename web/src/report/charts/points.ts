/** Each level as a mark. The marks are stamped into pixels, which is many times as fast as drawing paths. */

import { getContext2d, html, svg } from "../../shared/dom";
import { type Mark, createMarkPath } from "../../shared/marks";
import type { Explorer } from "../explorer";
import type { Field } from "../field";
import type { LevelSet } from "../model";
import { createLevelSummary } from "../thumbnail";
import type { BrushOptions, Position } from "./brush";
import type { Area } from "./plane";

export interface Panel {
  x: Field;
  y: Field;
  area: Area;
}

/** The pixels of a mark: offsets from its centre into the image's bytes, and how much of each it covers. */
interface Stamp {
  offsets: number[];
  coverage: number[];
  color: number[];
}

/** Levels outside the selection fade as one layer, so that a heap of them stays pale. */
const FADED = { color: "#8c919b", opacity: 0.28 };
const OPACITY = 0.8;
/** A set with less than this share of the levels gets larger marks, on top, so that it is not lost. */
const SMALL_SET = 0.03;
const SCALE = Math.min(Math.max(devicePixelRatio, 1.5), 2);

/** Marks are stamped around their centre, which is kept this far inside the canvas. */
const REACH = Math.ceil(7 * SCALE);

/** The marks of levels beyond an axis, which are drawn at its end: arrows to the left, right, bottom and top. */
export const OVERFLOW_SHAPES = [
  "M-1.6,0L0.2,-1.5V-0.45H1.6V0.45H0.2V1.5Z",
  "M1.6,0L-0.2,-1.5V-0.45H-1.6V0.45H-0.2V1.5Z",
  "M0,1.6L-1.5,-0.2H-0.45V-1.6H0.45V-0.2H1.5Z",
  "M0,-1.6L-1.5,0.2H-0.45V1.6H0.45V0.2H1.5Z",
];
const OVERFLOW_RADIUS = 4;

let scratch: CanvasRenderingContext2D | undefined;

function makeStamp(shape: string, radius: number, color: string, imageWidth: number): Stamp {
  const side = 2 * REACH + 1;
  scratch ??= getContext2d(html("canvas", { width: side, height: side }));
  scratch.resetTransform();
  scratch.clearRect(0, 0, side, side);
  scratch.setTransform(radius * SCALE, 0, 0, radius * SCALE, side / 2, side / 2);
  scratch.fill(new Path2D(shape));
  const { data } = scratch.getImageData(0, 0, side, side);
  const stamp: Stamp = {
    offsets: [],
    coverage: [],
    color: [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16)),
  };
  for (let pixel = 0; pixel < side * side; pixel++) {
    if (data[4 * pixel + 3] < 16) continue;
    stamp.offsets.push(4 * ((Math.floor(pixel / side) - REACH) * imageWidth + (pixel % side) - REACH));
    stamp.coverage.push((data[4 * pixel + 3] / 255) * OPACITY);
  }
  return stamp;
}

/** Porter and Duff's "over", on colours that are not premultiplied. */
function blendStamp(pixels: Uint8ClampedArray, centre: number, { offsets, coverage, color }: Stamp): void {
  for (let index = 0; index < offsets.length; index++) {
    const at = centre + offsets[index];
    const alpha = coverage[index] + (pixels[at + 3] / 255) * (1 - coverage[index]);
    const weight = coverage[index] / alpha;
    pixels[at] += (color[0] - pixels[at]) * weight;
    pixels[at + 1] += (color[1] - pixels[at + 1]) * weight;
    pixels[at + 2] += (color[2] - pixels[at + 2]) * weight;
    pixels[at + 3] = alpha * 255;
  }
}

export class Points {
  readonly canvas: HTMLCanvasElement;
  private readonly radius: number;
  private readonly stamps = { faded: [] as Stamp[], colored: [] as Stamp[] };
  /** Every shown level, faded: the backdrop of any selection. */
  private faded?: Uint8ClampedArray;

  constructor(
    private readonly explorer: Explorer,
    private readonly panels: Panel[],
    width: number,
    height: number,
  ) {
    this.canvas = html("canvas", { width: Math.round(width * SCALE), height: Math.round(height * SCALE) });
    const { area } = panels[0];
    const room = Math.sqrt((area.width * area.height) / Math.max(explorer.shown.length, 1));
    this.radius = Math.min(Math.max(0.55 * Math.sqrt(room), 1), 4);
  }

  follow(): void {
    const image = new ImageData(this.canvas.width, this.canvas.height);
    if (this.explorer.hasSelection) {
      this.faded ??= this.stampFaded(image.data.slice());
      image.data.set(this.faded);
    }
    this.stamp(image.data, this.explorer.selected, false);
    getContext2d(this.canvas).putImageData(image, 0, 0);
  }

  toSvg(): SVGElement {
    const { hasSelection, shown, selected, model } = this.explorer;
    const marks = (rows: number[], isFaded: boolean) => {
      const group = svg("g", { "fill-opacity": OPACITY, opacity: isFaded ? FADED.opacity : 1 });
      this.visitPoints(rows, (row, x, y, overflow) => {
        const { radius, ...mark } = this.getMark(model.getSet(row), overflow, isFaded);
        group.append(createMarkPath(mark, x, y, radius));
      });
      return group;
    };
    return svg("g", {}, hasSelection && marks(shown, true), marks(selected, false));
  }

  private stampFaded(pixels: Uint8ClampedArray): Uint8ClampedArray {
    this.stamp(pixels, this.explorer.shown, true);
    for (let alpha = 3; alpha < pixels.length; alpha += 4) pixels[alpha] *= FADED.opacity;
    return pixels;
  }

  private isSmall(set: LevelSet): boolean {
    return set.size < SMALL_SET * this.explorer.shown.length;
  }

  private getMark(set: LevelSet, overflow: number, isFaded: boolean): Required<Mark> & { radius: number } {
    const { color } = isFaded ? FADED : set.mark;
    if (overflow >= 0) return { color, shape: OVERFLOW_SHAPES[overflow], radius: OVERFLOW_RADIUS };
    const radius = this.isSmall(set) ? Math.min(this.radius * 2, 4) : this.radius;
    return { color, shape: set.mark.shape, radius: Number(radius.toFixed(2)) };
  }

  /** `overflow` is an index into OVERFLOW_SHAPES, or -1 for a level within both axes. */
  private visitPoints(
    rows: number[],
    visit: (row: number, x: number, y: number, overflow: number) => void,
  ): void {
    const { sets, setIndex } = this.explorer.model;
    const isSmall = sets.map((set) => this.isSmall(set));
    for (const { x, y, area } of this.panels) {
      const [xs, ys] = [x.values, y.values];
      for (const small of [false, true]) {
        for (const row of rows) {
          if (isSmall[setIndex[row]] !== small || Number.isNaN(xs[row] + ys[row])) continue;
          const [across, up] = [x.getOverflow(xs[row]), y.getOverflow(ys[row])];
          visit(
            row,
            area.left + x.getPosition(xs[row]) * area.width,
            area.top + (1 - y.getPosition(ys[row])) * area.height,
            across !== 0 ? Number(across > 0) : up !== 0 ? 2 + Number(up > 0) : -1,
          );
        }
      }
    }
  }

  private stamp(pixels: Uint8ClampedArray, rows: number[], isFaded: boolean): void {
    const { width, height } = this.canvas;
    const { sets, setIndex } = this.explorer.model;
    const stamps = isFaded ? this.stamps.faded : this.stamps.colored;
    const createStamp = (set: LevelSet, overflow: number) => {
      const { shape, radius, color } = this.getMark(set, overflow, isFaded);
      return makeStamp(shape, radius, color, width);
    };
    const inside = (at: number, size: number) =>
      Math.min(Math.max(Math.floor(at * SCALE), REACH), size - 1 - REACH);
    this.visitPoints(rows, (row, x, y, overflow) => {
      const index = (overflow + 1) * sets.length + setIndex[row];
      stamps[index] ??= createStamp(sets[setIndex[row]], overflow);
      blendStamp(pixels, 4 * (inside(y, height) * width + inside(x, width)), stamps[index]);
    });
  }
}

/** How near the pointer must be to a mark, in pixels. */
const PICK_DISTANCE = 6;

/** The brush of a panel of points, in which pointing at a mark shows its level and a click opens it. */
export function createPointBrush(explorer: Explorer, { x, y, area }: Panel, label: string): BrushOptions {
  const pick = (at: Position) => {
    let [nearest, least]: [number | undefined, number] = [undefined, PICK_DISTANCE ** 2];
    for (const row of explorer.selected) {
      const across = (x.getPosition(x.values[row]) - at[0]) * area.width;
      const up = (y.getPosition(y.values[row]) - at[1]) * area.height;
      if (across ** 2 + up ** 2 < least) [nearest, least] = [row, across ** 2 + up ** 2];
    }
    return nearest;
  };
  return {
    label,
    x,
    y,
    describe: (at) => {
      const row = pick(at);
      return row === undefined ? undefined : createLevelSummary(explorer.model, row, 320, 140);
    },
    click: (at) => {
      const level = pick(at);
      if (level !== undefined) explorer.openLevel(level);
      return level !== undefined;
    },
  };
}
