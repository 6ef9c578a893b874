/** What src/report/report_json.cpp writes. A row is a level's position among all levels, set by set. */

import type { Packed, PackedLists } from "../shared/data";
import type { PackedLevels } from "../shared/level";

/** null is a value that does not exist. */
export type Value = number | null;
export type Estimate = [value: Value, low: Value, high: Value];

export interface SpriteKind {
  name: string;
  color: string;
  /** A path in the unit square. */
  shape?: string;
}

export interface Finding {
  /** The id of the section that holds the evidence. */
  evidence: string;
  figure: string;
  claim: string;
  details: { subject: string; text: string }[];
}

export interface Summary {
  count: number;
  missing: number;
  mean: Value;
  lowerWhisker: number;
  lowerQuartile: number;
  median: number;
  upperQuartile: number;
  upperWhisker: number;
}

export interface MetricData {
  name: string;
  suite: string;
  meaning: string;
  unit: string;
  direction: string;
  /** The extent of its axis. */
  min: Value;
  max: Value;
  /** The least and the greatest value, which may lie beyond the axis; zeros if there is none. */
  extent: [number, number];
  isInteger: boolean;
  values: Packed;
  /** By set. */
  summaries: Summary[];
}

export interface SetComparison {
  sampleSize: number;
  malformedCount: number;
  wonShare: Estimate;
  effectiveLevelCount: Estimate;
  vendi: Estimate;
  meanDistance: Estimate;
  nearestDistance: Estimate;
  rangeCoverage: Estimate;
  duplicates: number;
  nearDuplicates: number;
  /** The largest few. */
  groups: { row: number; size: number; isExact: boolean }[];
  energyDistance: Estimate;
  energyDistanceBaseline: Value;
  patternKlBaseline: Value;
  energyP: Value;
  patternKl: Estimate;
  patternKlMissing: Value;
  patternKlInvented: Value;
  precision: Estimate;
  coverage: Estimate;
  exactCopies: number;
  copyingLevels: number;
  longestCopyRow: number | null;
  shifts: { metric: string; mean: Value; referenceMean: Value; effect: Estimate; direction: string }[];
}

export interface SetData {
  name: string;
  firstRow: number;
  size: number;
  isReference: boolean;
  /** At most the first 1,000. */
  malformedSamples: { name: string; reason: string }[];
  typical: number[];
  extreme: number[];
  comparison: SetComparison;
}

/** A set that is no run of a method is a method of its own. Sets that only the reference has are in none. */
export interface MethodData {
  name: string;
  /** Indices of its runs. */
  sets: number[];
  /** By the metrics of `summarize`. */
  scores: Partial<Record<string, Estimate>>;
}

export const CRITERIA = ["fi", "mc", "amc"] as const;
export type PairCriterion = (typeof CRITERIA)[number];
export type RankedPair = { x: string; y: string } & Record<
  PairCriterion | `${PairCriterion | "mean"}_rank`,
  Value
>;
export type Appearances = Record<PairCriterion | "mean_rank" | "total", Value>;

export const VERDICTS = ["won", "undecided", "unwinnable"] as const;

export interface Outcome {
  verdict: (typeof VERDICTS)[number];
  obstacle: string;
  reason: string;
}

/** Columns by row that are no metrics. Those about copying exist only with a reference. */
export type FactName =
  | "outcome"
  | "failure_rate"
  | "map_x"
  | "map_y"
  | "duplicate_group"
  | "nearest_reference"
  | "reference_similarity"
  | "is_exact_copy"
  | "is_near_copy"
  | "is_copying"
  | "copy_length"
  | "copy_span"
  | "copy_start"
  | "copy_source"
  | "copy_source_start"
  | "copy_of_rows"
  | "copy_of_source_rows"
  | "copy_symmetry";

export interface ReportData {
  title: string;
  version: string;
  games: string[];
  method: { subject: string; text: string }[];
  notes: string[];
  findings: Finding[];
  sets: SetData[];
  methods: MethodData[];
  levelNames: string[];
  metrics: MetricData[];
  facts: Partial<Record<FactName, Packed>>;
  /** The fact `outcome` indexes these. Empty if the game cannot be played. */
  outcomes: Outcome[];
  /** Whether the verdicts come from the user's own simulator, solver or table. */
  hasExternalVerdicts: boolean;
  /** Simulated players played `simulatedCount` of the `wonCount` won levels that have states. */
  players: { simulatedCount: number; wonCount: number; isDifficultySampled: boolean };
  /** Sentences that qualify the verdicts of models that only approximate their game. */
  caveats: string[];
  ranking: {
    bins: number;
    fitness: string | null;
    cellFitness: "mean" | "best";
    pairs: RankedPair[];
    byMetric: (Appearances & { metric: string; basis: string })[];
    byMix: (Appearances & { mix: string })[];
  };
  comparison: {
    similarity: string;
    sampleSize: number;
    x: string;
    y: string;
    minCopy: number;
    /** Rows and columns to which larger levels were cut, if the sets differ in size. */
    windowSize: [number, number] | null;
  };
  /** The levels that can be drawn. The lists run parallel to `rows`. */
  drawn: {
    rows: number[];
    levels: PackedLevels;
    /** For `unpackRoute`. */
    routes: PackedLists;
    routeScale: number;
    /**
     * For each step of a route: a count and that many triples of a sprite's appearance, x and y, each less the
     * value last seen in its slot; then a count and that many pairs of column and row, for the cells that the
     * step clears. An appearance is the index of a cell whose tile it shares, or -1 - an index into spriteKinds.
     * x and y are the center, in 1 / motionScale of a cell. Empty if the run has too many sprites.
     */
    motions: PackedLists;
    motionScale: number;
    spriteKinds: SpriteKind[];
    /** Threes of index into defectNames, column and row; the last two are -1 for a defect without a cell. */
    defects: PackedLists;
    defectNames: string[];
    /** Triples of column, row and share of the simulated players' failures in millionths, largest first. */
    failures: PackedLists;
    /** Pairs of row and similarity in millionths. */
    neighbours: PackedLists;
  };
}
