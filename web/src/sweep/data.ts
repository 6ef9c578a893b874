/** What src/report/sweep_page.cpp puts into the page. The tables are those of `Sweep`. */

import type { PackedLevels } from "../shared/level";

export interface Axis {
  min: number;
  max: number;
  bins: number;
}

export interface Group {
  parameter: string;
  value: string;
  levels: number;
  example: string;
  x: Axis;
  y: Axis;
  counts: number[];
}

export interface Effect {
  parameter: string;
  metric: string;
  explained: number | null;
  correlation: number | null;
  lowest_at: string;
  lowest_mean: number;
  highest_at: string;
  highest_mean: number;
}

/** Only `levels` is sure to exist: a value may have no level with this metric. */
export interface ValueSummary {
  parameter: string;
  value: string;
  metric: string;
  levels: number;
  min: number;
  lower_quartile: number;
  median: number;
  upper_quartile: number;
  max: number;
}

export interface Range {
  x: string;
  y: string;
  /** Those with a value on both axes. */
  levels: number;
  coverage: number;
}

export interface Nearness {
  metric: string;
  target: number;
  levels: number;
  mean: number | null;
  mean_error: number | null;
  mean_absolute_error: number | null;
}

export interface Accuracy {
  metric: string;
  levels: number;
  accuracy: number;
  accuracy_low: number;
  accuracy_high: number;
  chance: number;
  bands: string;
}

export interface ConfusionCell {
  metric: string;
  requested: string;
  achieved: string;
  levels: number;
}

export interface SweepData {
  title: string;
  levels: number;
  /** By the name of a built-in metric. */
  units: Partial<Record<string, string>>;
  /** `examples` has an entry for each group, and so has `ranges` unless it is empty. */
  groups: Group[];
  examples: PackedLevels;
  ranges: Range[];
  runs: Record<string, string | number>[];
  effects: Effect[];
  values: ValueSummary[];
  nearness: Nearness[];
  accuracy: Accuracy[];
  confusion: ConfusionCell[];
}
