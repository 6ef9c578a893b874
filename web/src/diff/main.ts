/** The page of `diff`: each level before and after, with its changed cells and the player's route. */

import "../shared/theme.css";
import "../shared/route.css";
import "./diff.css";

import { Lists, readPageData } from "../shared/data";
import { type Child, html, setChildren } from "../shared/dom";
import { formatCount, formatNumber } from "../shared/format";
import { getFittingCellSize, type Level, Levels } from "../shared/level";
import { createImageWithRoute, createEdgedLine, unpackRoute } from "../shared/route";
import { CHANGES, type DiffData, type LevelChange, type Version } from "./data";

const data = readPageData<DiffData>();
const levels = new Levels(data.levels);
const routes = new Lists(data.routes);
const changedCells = new Lists(data.changedCells);

const PAGE_SIZE = 25;
const MAX_IMAGE_HEIGHT = 320;
/** A wider level scrolls, so that its tiles stay legible. */
const MIN_CELL_SIZE = 5;
const MAX_SCROLLED_WIDTH = 8000;

/** The outline of the changed cells, without the edges between two of them. */
function traceChangedCells({ width, height }: Level, runs: Int32Array): string {
  const isChanged = new Uint8Array(width * height);
  for (let index = 0, cell = 0; index < runs.length; cell += runs[index++]) {
    if (index % 2 === 1) isChanged.fill(1, cell, cell + runs[index]);
  }
  const edges: string[] = [];
  for (let cell = isChanged.indexOf(1); cell >= 0; cell = isChanged.indexOf(1, cell + 1)) {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    if (x === 0 || !isChanged[cell - 1]) edges.push(`M${x},${y}v1`);
    if (x === width - 1 || !isChanged[cell + 1]) edges.push(`M${x + 1},${y}v1`);
    if (!isChanged[cell - width]) edges.push(`M${x},${y}h1`);
    if (!isChanged[cell + width]) edges.push(`M${x},${y + 1}h1`);
  }
  return edges.join("");
}

function createVersion(
  title: string,
  name: string,
  version: Version,
  level: Level | undefined,
  cellSize: number,
): HTMLElement {
  let image: Child =
    version.status !== "malformed" && html("p", { class: "muted" }, "Past the page's limit of images.");
  if (level && version.image !== null) {
    const route = unpackRoute(routes.get(version.image), data.routeScale);
    const { element, overlay } = createImageWithRoute(
      { level, ...route },
      cellSize,
      `${name}, ${title.toLowerCase()}`,
    );
    overlay.prepend(
      createEdgedLine(traceChangedCells(level, changedCells.get(version.image)), "changed-cells", 2),
    );
    image = element;
  }
  const reason = version.reason.replace(new RegExp(`^${version.status}[:,]? `), "");
  return html(
    "figure",
    {},
    html(
      "figcaption",
      {},
      html("b", {}, title),
      html("span", { class: `status ${version.status}` }, version.status),
      reason,
    ),
    image,
  );
}

/** Both versions at one scale: side by side if they fit, else one above the other so that they scroll together. */
function createChange(
  { name, change, changedCellCount, before, after }: LevelChange,
  width: number,
): HTMLElement {
  const sides = Object.entries({ Before: before, After: after }).flatMap(([title, version]) =>
    version
      ? [{ title, version, level: version.image === null ? undefined : levels.get(version.image) }]
      : [],
  );
  const fitCellSize = (maxWidth: number) =>
    Math.min(
      ...sides.map(({ level }) => (level ? getFittingCellSize(level, maxWidth, MAX_IMAGE_HEIGHT) : Infinity)),
    );
  const isSideBySide = fitCellSize(width / 2 - 12) >= 0.7 * fitCellSize(width);
  const cellSize = isSideBySide
    ? fitCellSize(width / 2 - 12)
    : Math.max(fitCellSize(width), Math.min(MIN_CELL_SIZE, fitCellSize(MAX_SCROLLED_WIDTH)));
  return html(
    "article",
    { class: "card" },
    html(
      "h2",
      {},
      html("span", { class: `status ${change}` }, change),
      name,
      changedCellCount !== null &&
        html("small", { class: "muted" }, `${formatCount(changedCellCount, "cell")} changed`),
    ),
    html(
      "div",
      {
        class: `scroll versions ${isSideBySide ? "side-by-side" : ""}`,
        tabindex: 0,
        role: "group",
        "aria-label": name,
      },
      ...sides.map(({ title, version, level }) => createVersion(title, name, version, level, cellSize)),
    ),
  );
}

const hiddenChanges = new Set<string>();
const search = html("input", {
  type: "search",
  placeholder: "Find a level",
  "aria-label": "Find a level",
  oninput: () => showChanges(),
});
const list = html("div", { class: "changes" });
const more = html("button", {
  class: "button",
  onclick: () => showChanges(list.querySelectorAll("article").length + PAGE_SIZE),
});

function showChanges(count = PAGE_SIZE): void {
  const query = search.value.trim().toLowerCase();
  const matches = data.changes.filter(
    ({ name, change }) => !hiddenChanges.has(change) && name.toLowerCase().includes(query),
  );
  const cardPadding = 34;
  const width = list.clientWidth - cardPadding;
  setChildren(
    list,
    ...matches.slice(0, count).map((change) => createChange(change, width)),
    matches.length === 0 &&
      html("p", { class: "muted" }, data.changes.length > 0 ? "No level matches." : "No level has changed."),
  );
  more.hidden = matches.length <= count;
  more.textContent = `Show more of the remaining ${formatNumber(matches.length - count)}`;
}

function createFilter(change: string): Child {
  const count = data.changes.filter((level) => level.change === change).length;
  const onchange = () => {
    if (!hiddenChanges.delete(change)) hiddenChanges.add(change);
    showChanges();
  };
  return (
    count > 0 &&
    html(
      "label",
      {},
      html("input", { type: "checkbox", checked: true, onchange }),
      `${change} (${formatNumber(count)})`,
    )
  );
}

document.body.append(
  html(
    "main",
    {},
    html("h1", {}, data.totals),
    html(
      "p",
      { class: "muted" },
      "Changed cells are outlined. The line is the player's route, and a cross marks where it failed.",
    ),
    data.changes.length > 0 && html("div", { class: "filters" }, ...CHANGES.map(createFilter), search),
    list,
    more,
  ),
);
showChanges();
document.body.ariaBusy = "false";
let shownWidth = list.clientWidth;
addEventListener("resize", () => {
  if (list.clientWidth === shownWidth) return;
  shownWidth = list.clientWidth;
  showChanges(Math.max(list.querySelectorAll("article").length, PAGE_SIZE));
});
