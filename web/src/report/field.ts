import { type Packed, unpackNumbers } from "../shared/data";

/** A closed interval. */
export type Bounds = [low: number, high: number];

export interface FieldOptions {
  name: string;
  unit: string;
  packedValues: Packed;
  /** What charts span. */
  axis: Bounds;
  /** What the values span, which may exceed `axis`. */
  extent: Bounds;
  isInteger: boolean;
  binCount: number;
}

/** A free drag rounds its bounds so that the axis has at least this many steps. */
const DRAG_STEP_COUNT = 200;
/** A drag that comes this close to an end of the axis takes all values at and beyond that end. */
const EDGE_TOLERANCE = 0.01;
const MAX_SIGNIFICANT_DIGITS = 17;

/** `count` × 10^-`decimals`, parsed from text so that it prints with no more digits than that. */
const toDecimal = (count: number, decimals: number) => Number(`${count}e${-decimals}`);

/** A number near `target` that passes `isValid`, with `minDecimals` decimals or as few more as it needs. */
function findShortDecimal(
  target: number,
  minDecimals: number,
  isValid: (value: number) => boolean,
): number | undefined {
  for (let decimals = minDecimals; decimals < minDecimals + MAX_SIGNIFICANT_DIGITS; decimals++) {
    const count = Math.round(target * 10 ** decimals);
    const value = [count, count - 1, count + 1].map((nearby) => toDecimal(nearby, decimals)).find(isValid);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** A number for each level, and the axis on which charts show it. */
export class Field {
  readonly name: string;
  /** The ends of the drawn axis. */
  readonly min: number;
  readonly max: number;
  readonly cellCount: number;
  private unpackedValues?: Float64Array;
  private cellsByRow?: Int16Array;
  private cellExtents?: Bounds[];

  /** An axis with fewer integers than bins gets a cell for each integer, so that every cell can hold a level. */
  constructor(readonly options: FieldOptions) {
    const {
      name,
      axis: [low, high],
      isInteger,
      binCount,
    } = options;
    this.name = name;
    if (isInteger && Math.round(high) - Math.round(low) < binCount) {
      [this.min, this.max] = [Math.round(low) - 0.5, Math.round(high) + 0.5];
      this.cellCount = this.max - this.min;
    } else {
      [this.min, this.max] = [low, high > low ? high : low + Math.max(1, Math.abs(low))];
      this.cellCount = binCount;
    }
  }

  get values(): Float64Array {
    return (this.unpackedValues ??= unpackNumbers(this.options.packedValues));
  }

  /** Each level's cell, or -1 if it lacks a value. */
  get cells(): Int16Array {
    return (this.cellsByRow ??= Int16Array.from(this.values, (value) =>
      Number.isNaN(value) ? -1 : this.getCell(value),
    ));
  }

  /** "density (share of cells)" */
  get label(): string {
    return this.options.unit ? `${this.name} (${this.options.unit})` : this.name;
  }

  /** -1 below the axis, 1 above it, else 0. */
  getOverflow(value: number): number {
    return Number(value > this.max) - Number(value < this.min);
  }

  /** From 0 at one end of the axis to 1 at the other. Values beyond it are clamped. */
  getPosition(value: number): number {
    return Math.min(Math.max((value - this.min) / (this.max - this.min), 0), 1);
  }

  /** As the library's RangeAxis::get_bin. */
  getCell(value: number): number {
    return Math.min(Math.floor(this.getPosition(value) * this.cellCount), this.cellCount - 1);
  }

  /** Short decimals, near the edges of cells `first` to `last`, that enclose exactly the values of those cells. */
  getCellBounds(first: number, last: number): Bounds {
    const { extent, isInteger } = this.options;
    const cellWidth = (this.max - this.min) / this.cellCount;
    const lowEdge = first === 0 ? Math.min(this.min, extent[0]) : this.min + first * cellWidth;
    const highEdge =
      last === this.cellCount - 1 ? Math.max(this.max, extent[1]) : this.min + (last + 1) * cellWidth;
    if (isInteger) {
      const [low, high] = [Math.ceil(lowEdge), Math.floor(highEdge)];
      return [
        first === 0 ? low : ([low - 1, low].find((value) => this.getCell(value) >= first) ?? low + 1),
        last === this.cellCount - 1
          ? high
          : ([high + 1, high].find((value) => this.getCell(value) <= last) ?? high - 1),
      ];
    }
    const decimals = 1 - Math.floor(Math.log10(cellWidth));
    const [beforeLow, fromLow] = this.getValuesAroundEdge(first);
    const [toHigh, afterHigh] = this.getValuesAroundEdge(last + 1);
    return [
      findShortDecimal(lowEdge, decimals, (low) => beforeLow < low && low <= fromLow) ?? fromLow,
      findShortDecimal(highEdge, decimals, (high) => toHigh <= high && high < afterHigh) ?? toHigh,
    ];
  }

  /** The rounded values at two positions, `from` <= `to`. */
  getDragBounds(from: number, to: number): Bounds {
    const decimals = Math.ceil(Math.log10(DRAG_STEP_COUNT / (this.max - this.min)));
    const [lowest, highest] = this.getCellBounds(0, this.cellCount - 1);
    const getValue = (position: number) => {
      if (position <= EDGE_TOLERANCE) return lowest;
      if (position >= 1 - EDGE_TOLERANCE) return highest;
      return toDecimal(Math.round((this.min + position * (this.max - this.min)) * 10 ** decimals), decimals);
    };
    const [low, high] = [getValue(from), getValue(to)].sort((a, b) => a - b);
    const holdsInteger = this.options.isInteger && Math.ceil(low) <= Math.floor(high);
    return holdsInteger ? [Math.ceil(low), Math.floor(high)] : [low, high];
  }

  /** The positions between which a chart outlines these bounds. */
  getOutline([low, high]: Bounds): Bounds {
    if (!this.options.isInteger || !Number.isInteger(low))
      return [this.getPosition(low), this.getPosition(high)];
    const [first, last] = [this.getCell(low), this.getCell(high)];
    return `${this.getCellBounds(first, last)}` === `${[low, high]}`
      ? [first / this.cellCount, (last + 1) / this.cellCount]
      : [this.getPosition(low - 0.5), this.getPosition(high + 0.5)];
  }

  /** The greatest value in the cells before `cell`, and the least in the others; infinite where there is none. */
  private getValuesAroundEdge(cell: number): Bounds {
    if (!this.cellExtents) {
      const extents = Array.from({ length: this.cellCount }, (): Bounds => [Infinity, -Infinity]);
      const { cells } = this;
      this.values.forEach((value, row) => {
        if (cells[row] < 0) return;
        const extent = extents[cells[row]];
        [extent[0], extent[1]] = [Math.min(extent[0], value), Math.max(extent[1], value)];
      });
      this.cellExtents = extents;
    }
    return [
      Math.max(...this.cellExtents.slice(0, cell).map(([, high]) => high)),
      Math.min(...this.cellExtents.slice(cell).map(([low]) => low)),
    ];
  }
}
