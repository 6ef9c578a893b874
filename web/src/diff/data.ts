/** What src/report/diff_page.cpp puts into the page. */

import type { PackedLists } from "../shared/data";
import type { PackedLevels } from "../shared/level";

export const CHANGES = ["broken", "fixed", "changed", "added", "removed"] as const;

export interface Version {
  /** A verdict, "malformed", "valid" or "defective". */
  status: string;
  reason: string;
  /** An index into the levels, routes and changed cells. null for a malformed sample, and past the page's limit. */
  image: number | null;
}

export interface LevelChange {
  name: string;
  change: (typeof CHANGES)[number];
  changedCellCount: number | null;
  before: Version | null;
  after: Version | null;
}

export interface DiffData {
  totals: string;
  changes: LevelChange[];
  levels: PackedLevels;
  routes: PackedLists;
  routeScale: number;
  /** The lengths of alternating runs of unchanged and changed cells, row by row. */
  changedCells: PackedLists;
}
