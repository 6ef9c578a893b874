/** What a chart's caption or saved file must say about the levels that it shows. */

import { formatCount, formatNumber } from "../../shared/format";
import { describeCriterion } from "../criteria";
import type { Explorer } from "../explorer";
import type { Field } from "../field";

/** The selection and the hidden sets, which a saved chart would otherwise show without saying so. */
export function describeView({ model, state, hasSelection, selected, shown }: Explorer): string[] {
  const criteria = state.where.map((criterion) => describeCriterion(model, criterion));
  return [
    ...(hasSelection
      ? [
          `Selected: ${formatNumber(selected.length)} of ${formatCount(shown.length, "level")} (${criteria.join("; ")}). The rest is faded.`,
        ]
      : []),
    ...(state.hidden.length > 0 ? [`Not shown: ${formatCount(state.hidden.length, "hidden set")}.`] : []),
  ];
}

export function countOverflowingRows(rows: number[], fields: Field[]): number {
  return rows.filter((row) => fields.some((field) => field.getOverflow(field.values[row]) !== 0)).length;
}

/** Sentences, each after a space, on the rows that lack a value of a field or lie beyond its axis. */
export function describeUnplacedRows(rows: number[], fields: Field[], overflowMark: string): string {
  const placedRows = rows.filter((row) => fields.every((field) => !Number.isNaN(field.values[row])));
  const [missingCount, overflowCount] = [
    rows.length - placedRows.length,
    countOverflowingRows(placedRows, fields),
  ];
  return (
    (missingCount > 0 ? ` Left out for lack of a value: ${formatCount(missingCount, "level")}.` : "") +
    (overflowCount > 0 ? ` Beyond the axes, ${overflowMark}: ${formatCount(overflowCount, "level")}.` : "")
  );
}
