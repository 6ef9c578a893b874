/** Everything that the reader can change, and its form in the URL. */

import { type Criterion, decodeCriterion, encodeCriterion } from "./criteria";
import { type Model, isVarying } from "./model";

export interface State {
  x: string;
  y: string;
  /** The metrics of the corner plot. */
  corner: string[];
  /** Names of sets. */
  hidden: string[];
  /** A level is selected if it meets all of these. */
  where: Criterion[];
  /** The metric that orders the gallery; empty for a mix. */
  sort: string;
  descending: boolean;
  /** The row of the open level. */
  level?: number;
  /** The id of the section that was last jumped to. */
  at: string;
}

const CORNER_METRICS = 4;

/** The axes of the comparison; and where fewer than two metrics vary, whatever there is. */
export function getDefaultState(model: Model): State {
  const { comparison, ranking } = model.data;
  const ranked = [comparison, ...ranking.pairs].flatMap((pair) => [pair.x, pair.y]).filter(Boolean);
  const varying = model.metrics.filter(isVarying);
  const names = [...new Set([...ranked, ...[...varying, ...model.metrics].map((metric) => metric.name)])];
  const corner = names.slice(0, Math.min(CORNER_METRICS, varying.length));
  return {
    x: names[0],
    y: names[1] ?? names[0],
    corner,
    hidden: [],
    where: [],
    sort: "",
    descending: true,
    at: "",
  };
}

/** The fragment of the URL. It holds only what differs from the default. */
export function formatState(model: Model, state: State): string {
  const defaults = getDefaultState(model);
  const entries: [string, string[]][] = [
    ["x", state.x === defaults.x ? [] : [state.x]],
    ["y", state.y === defaults.y ? [] : [state.y]],
    ["corner", `${state.corner}` === `${defaults.corner}` ? [] : state.corner],
    ["hide", state.hidden],
    ["where", state.where.map(encodeCriterion)],
    [state.descending ? "highest" : "lowest", state.sort ? [state.sort] : []],
    ["level", state.level === undefined ? [] : [model.getFullName(state.level)]],
    ["at", state.at ? [state.at] : []],
  ];
  return `#${new URLSearchParams(entries.flatMap(([key, values]) => values.map((value) => [key, value])))}`;
}

/** What this report does not know is ignored. */
export function parseState(model: Model, hash: string): State {
  const defaults = getDefaultState(model);
  const query = new URLSearchParams(hash.slice(1));
  const metric = (key: string) => model.getMetric(query.get(key))?.name;
  const level = query.get("level");
  return {
    x: metric("x") ?? defaults.x,
    y: metric("y") ?? defaults.y,
    corner: defaults.corner.map(
      (name, index) => model.getMetric(query.getAll("corner")[index])?.name ?? name,
    ),
    hidden: query.getAll("hide").filter((name) => model.sets.some((set) => set.name === name)),
    where: query.getAll("where").flatMap((text) => decodeCriterion(model, text)),
    sort: metric("highest") ?? metric("lowest") ?? "",
    descending: !metric("lowest"),
    level: level === null ? undefined : model.findRow(level),
    at: query.get("at") ?? "",
  };
}
