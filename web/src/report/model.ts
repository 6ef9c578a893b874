/** The report's data, by row. Nothing here changes while the page is open. */

import { extent, range, shuffler } from "d3-array";

import { Lists, unpackNumbers } from "../shared/data";
import { type Level, Levels } from "../shared/level";
import { type Mark, getSeriesMark } from "../shared/marks";
import { abbreviateNames } from "../shared/names";
import { type Point, type Route, unpackRoute } from "../shared/route";
import type { FactName, MethodData, MetricData, Outcome, ReportData, SetData } from "./data";
import { type Bounds, Field } from "./field";

export interface LevelSet extends SetData {
  index: number;
  /** Abbreviations of the name that differ between sets: for a table, and for a thumbnail. */
  shortName: string;
  tinyName: string;
  mark: Required<Mark>;
  method: Method;
}

/** Sets that share a mark: the runs of a method, or else a single set. */
export interface Method {
  name: string;
  shortName: string;
  mark: Required<Mark>;
  sets: LevelSet[];
  scores: MethodData["scores"];
}

export interface Metric extends MetricData {
  field: Field;
  /** On an axis that spans every value. */
  fullField: Field;
}

export type CopyKind = "exact" | "near" | "stretch";

const SHORT_NAME_LENGTH = 26;
const TINY_NAME_LENGTH = 16;
const MAP_BIN_COUNT = 20;

export interface Drawing extends Route {
  level: Level;
  defects: { name: string; cell?: Point }[];
  neighbours: { row: number; similarity: number }[];
  /** Where simulated players failed, the largest share first. */
  failures: { cell: Point; share: number }[];
}

/** One step of a simulated run, apart from the player. */
export interface Frame {
  sprites: { appearance: number; center: Point }[];
  /** Cells whose enemy sets off, or whose coin or brick goes. */
  clearedCells: Point[];
}

/** The rows in an order that is random but the same on every visit (Numerical Recipes' generator). */
function listShuffledRows(count: number): number[] {
  let state = 1;
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  return shuffler(random)(range(count));
}

/** `read` gets the position at which each group starts. */
function readGroups<Item>(
  size: number,
  list: Int32Array,
  read: (list: Int32Array, at: number) => Item,
): Item[] {
  return range(0, list.length, size).map((at) => read(list, at));
}

function createMetric(metric: MetricData, binCount: number): Metric {
  const { name, unit, extent, isInteger, values: packedValues } = metric;
  const createField = (axis: Bounds) =>
    new Field({ name, unit, packedValues, axis, extent, isInteger, binCount });
  const axis: Bounds = [metric.min ?? 0, metric.max ?? 0];
  const field = createField(axis);
  return {
    ...metric,
    field,
    fullField: extent[0] < axis[0] || extent[1] > axis[1] ? createField(extent) : field,
  };
}

export function isVarying({ extent }: MetricData): boolean {
  return extent[0] < extent[1];
}

export class Model {
  readonly size: number;
  readonly sets: LevelSet[];
  readonly methods: Method[] = [];
  readonly metrics: Metric[];
  readonly map: { x: Field; y: Field };
  /** Each row's index into `sets`. */
  readonly setIndex: Uint32Array;
  /** Every row once, so that neither a chart nor the gallery favours the first files. */
  readonly shuffled: number[];

  private readonly facts = new Map<FactName, Float64Array>();
  private readonly drawnIndex: Map<number, number>;
  private readonly levels: Levels;
  private readonly lists: Record<"routes" | "motions" | "defects" | "neighbours" | "failures", Lists>;

  constructor(readonly data: ReportData) {
    this.size = data.levelNames.length;
    const methodOfSet = new Map<number, Method>();
    const addMethod = ({ name, sets, scores }: MethodData) => {
      const method: Method = {
        name,
        shortName: name,
        scores,
        mark: getSeriesMark(this.methods.length),
        sets: [],
      };
      this.methods.push(method);
      for (const set of sets) methodOfSet.set(set, method);
      return method;
    };
    data.methods.forEach(addMethod);
    const setNames = data.sets.map((set) => set.name);
    const [shortNames, tinyNames] = [SHORT_NAME_LENGTH, TINY_NAME_LENGTH].map((length) =>
      abbreviateNames(setNames, length),
    );
    this.sets = data.sets.map((set, index) => {
      const method = methodOfSet.get(index) ?? addMethod({ name: set.name, sets: [], scores: {} });
      return {
        ...set,
        index,
        shortName: shortNames[index],
        tinyName: tinyNames[index],
        method,
        mark: method.mark,
      };
    });
    for (const set of this.sets) set.method.sets.push(set);
    abbreviateNames(
      this.methods.map((method) => method.name),
      SHORT_NAME_LENGTH,
    ).forEach((name, index) => (this.methods[index].shortName = name));
    this.metrics = data.metrics.map((metric) => createMetric(metric, data.ranking.bins));
    this.map = { x: this.createMapField("map_x"), y: this.createMapField("map_y") };
    this.setIndex = new Uint32Array(this.size);
    for (const set of this.sets) this.setIndex.fill(set.index, set.firstRow, set.firstRow + set.size);
    this.shuffled = listShuffledRows(this.size);

    const { rows, levels, routes, motions, defects, neighbours, failures } = data.drawn;
    this.drawnIndex = new Map(rows.map((row, index) => [row, index]));
    this.levels = new Levels(levels);
    this.lists = {
      routes: new Lists(routes),
      motions: new Lists(motions),
      defects: new Lists(defects),
      neighbours: new Lists(neighbours),
      failures: new Lists(failures),
    };
  }

  getMetric(name: string | null | undefined): Metric | undefined {
    return this.metrics.find((metric) => metric.name === name);
  }

  getField(name: string): Field | undefined {
    return this.getMetric(name)?.field ?? Object.values(this.map).find((field) => field.name === name);
  }

  hasFact(name: FactName): boolean {
    return name in this.data.facts;
  }

  /** NaN for a level to which the fact does not apply. */
  getFact(name: FactName): Float64Array {
    let values = this.facts.get(name);
    if (!values) {
      const packed = this.data.facts[name];
      this.facts.set(name, (values = packed ? unpackNumbers(packed) : new Float64Array(this.size).fill(NaN)));
    }
    return values;
  }

  getSet(row: number): LevelSet {
    return this.sets[this.setIndex[row]];
  }

  listRows(set: LevelSet): number[] {
    return range(set.firstRow, set.firstRow + set.size);
  }

  /** "set/level" */
  getFullName(row: number): string {
    return `${this.getSet(row).name}/${this.data.levelNames[row]}`;
  }

  findRow(fullName: string): number | undefined {
    return this.shuffled.find((row) => this.getFullName(row) === fullName);
  }

  getOutcome(row: number): Outcome | undefined {
    return this.data.outcomes[this.getFact("outcome")[row]];
  }

  /** Undefined for a level that does not count as copying the reference. */
  getCopyKind(row: number): CopyKind | undefined {
    if (this.getFact("is_copying")[row] !== 1) return undefined;
    return this.getFact("is_exact_copy")[row]
      ? "exact"
      : this.getFact("is_near_copy")[row]
        ? "near"
        : "stretch";
  }

  isDrawn(row: number): boolean {
    return this.drawnIndex.has(row);
  }

  /** Undefined for a level outside the drawn sample. */
  getDrawing(row: number): Drawing | undefined {
    const index = this.drawnIndex.get(row);
    if (index === undefined) return undefined;
    const { routeScale, defectNames } = this.data.drawn;
    return {
      level: this.levels.get(index),
      ...unpackRoute(this.lists.routes.get(index), routeScale),
      defects: readGroups(3, this.lists.defects.get(index), (list, at) => ({
        name: defectNames[list[at]],
        cell: list[at + 1] < 0 ? undefined : [list[at + 1], list[at + 2]],
      })),
      neighbours: readGroups(2, this.lists.neighbours.get(index), (list, at) => ({
        row: list[at],
        similarity: list[at + 1] / 1e6,
      })),
      failures: readGroups(3, this.lists.failures.get(index), (list, at) => ({
        cell: [list[at], list[at + 1]],
        share: list[at + 2] / 1e6,
      })),
    };
  }

  /** One for each step of the level's route, or none. */
  frames(row: number): Frame[] {
    const index = this.drawnIndex.get(row);
    const list = index === undefined ? [] : this.lists.motions.get(index);
    const scale = this.data.drawn.motionScale;
    const slots: number[][] = [];
    const frames: Frame[] = [];
    for (let at = 0; at < list.length;) {
      const sprites = range(list[at++]).map((slot) => {
        const [appearance, x, y] = (slots[slot] = (slots[slot] ?? [0, 0, 0]).map(
          (last) => last + list[at++],
        ));
        return { appearance, center: [x / scale, y / scale] as Point };
      });
      frames.push({ sprites, clearedCells: range(list[at++]).map(() => [list[at++], list[at++]]) });
    }
    return frames;
  }

  private createMapField(name: FactName): Field {
    const [min = 0, max = 0] = extent(this.getFact(name));
    const padding = (max - min) * 0.04 || 1;
    return new Field({
      name,
      unit: "",
      packedValues: this.data.facts[name] ?? "",
      axis: [min - padding, max + padding],
      extent: [min, max],
      isInteger: false,
      binCount: MAP_BIN_COUNT,
    });
  }
}
