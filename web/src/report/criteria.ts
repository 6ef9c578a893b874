/** The conditions that make up a selection: which levels meet one, and how to say and store it. */

import { formatExact } from "../shared/format";
import type { Model } from "./model";

/** The levels whose value of `field` is at least `low` and at most `high`. */
export interface Span {
  field: string;
  low: number;
  high: number;
}

interface GroupKind {
  members: (model: Model, value: string) => (row: number) => boolean;
  describe: (value: string) => string;
}

const COPY_DESCRIPTIONS = new Map([
  ["exact", "identical to a reference level"],
  ["near", "a near copy of a reference level"],
  ["stretch", "with a long stretch of a reference level"],
]);

const GROUP_KINDS = {
  set: {
    members: (model, name) => (row) => model.getSet(row).name === name,
    describe: (name) => `in ${name}`,
  },
  /** Any part of "set/level", in any letter case. */
  name: {
    members: (model, part) => (row) => model.getFullName(row).toLowerCase().includes(part.toLowerCase()),
    describe: (part) => `name has ${part}`,
  },
  verdict: {
    members: (model, verdict) => (row) => model.getOutcome(row)?.verdict === verdict,
    describe: (verdict) => verdict,
  },
  obstacle: {
    members: (model, obstacle) => (row) => model.getOutcome(row)?.obstacle === obstacle,
    describe: (obstacle) => `stopped by: ${obstacle}`,
  },
  defect: {
    members: (model, metric) => {
      const values = model.getMetric(metric)?.field.values ?? [];
      return (row) => values[row] > 0;
    },
    describe: (metric) => `with ${metric}`,
  },
  /** The group of the level with this full name, or every group if the name is empty. */
  duplicates: {
    members: (model, name) => {
      const groups = model.getFact("duplicate_group");
      const group = groups[model.findRow(name) ?? -1];
      return (row) => (name ? groups[row] === group : groups[row] >= 0);
    },
    describe: (name) => (name ? `duplicates of ${name}` : "with a duplicate"),
  },
  copies: {
    members: (model, kind) => (row) => {
      const ownKind = model.getCopyKind(row);
      return ownKind !== undefined && (kind === "any" || kind === ownKind);
    },
    describe: (kind) => COPY_DESCRIPTIONS.get(kind) ?? "copying the reference",
  },
} satisfies Record<string, GroupKind>;

/** The levels that share something other than a number. */
export interface Group {
  kind: keyof typeof GROUP_KINDS;
  value: string;
}

export type Criterion = Span | Group;

export function isSpan(criterion: Criterion): criterion is Span {
  return "field" in criterion;
}

export function createPredicate(model: Model, criterion: Criterion): (row: number) => boolean {
  if (!isSpan(criterion)) return GROUP_KINDS[criterion.kind].members(model, criterion.value);
  const values = model.getField(criterion.field)?.values ?? [];
  return (row) => values[row] >= criterion.low && values[row] <= criterion.high;
}

export function describeCriterion(model: Model, criterion: Criterion): string {
  if (!isSpan(criterion)) return GROUP_KINDS[criterion.kind].describe(criterion.value);
  const { field, low, high } = criterion;
  if (model.getMetric(field))
    return `${field} ${formatExact(low)}${low === high ? "" : ` to ${formatExact(high)}`}`;
  return field === model.map.x.name ? "across the map" : "up the map";
}

/** "0.2_0.35_density" or "verdict.won" */
export function encodeCriterion(criterion: Criterion): string {
  if (!isSpan(criterion)) return `${criterion.kind}.${criterion.value}`;
  return `${criterion.low}_${criterion.high}_${criterion.field}`;
}

/** Nothing for text that makes no sense in this report, as from an edited or outdated link. */
export function decodeCriterion(model: Model, text: string): Criterion[] {
  const [, head = "", value = ""] = /^([^.]*)\.(.*)$/s.exec(text) ?? [];
  if (Object.hasOwn(GROUP_KINDS, head)) return [{ kind: head as Group["kind"], value }];
  const [, low, high, field] = /^([^_]+)_([^_]+)_(.*)$/s.exec(text) ?? [];
  return Number(low) <= Number(high) && model.getField(field)
    ? [{ field, low: Number(low), high: Number(high) }]
    : [];
}

/** The same selection without repeats, and with one span in place of those of a field that overlap. */
export function intersectCriteria(criteria: Criterion[]): Criterion[] {
  const result: Criterion[] = [];
  for (const criterion of criteria) {
    if (result.some((other) => encodeCriterion(other) === encodeCriterion(criterion))) continue;
    const overlapping = isSpan(criterion)
      ? result
          .filter(isSpan)
          .find(
            ({ field, low, high }) =>
              field === criterion.field && low <= criterion.high && criterion.low <= high,
          )
      : undefined;
    if (overlapping && isSpan(criterion)) {
      const [low, high] = [
        Math.max(overlapping.low, criterion.low),
        Math.min(overlapping.high, criterion.high),
      ];
      result[result.indexOf(overlapping)] = { ...overlapping, low, high };
    } else result.push(criterion);
  }
  return result;
}
