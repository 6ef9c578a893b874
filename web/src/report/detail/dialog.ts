/** The open level. */

import { group } from "d3-array";

import { type Child, html, setChildren } from "../../shared/dom";
import { formatNumber, formatPercent } from "../../shared/format";
import { createMarkIcon } from "../../shared/marks";
import { COPY_KIND_NAMES, createCopyComparison } from "../copy";
import type { Explorer } from "../explorer";
import type { Point } from "../../shared/route";
import type { Drawing, Model } from "../model";
import { listGalleryRows } from "../sections/gallery";
import { createNotDrawnNote, createThumbnails, createVerdictBadge } from "../thumbnail";
import { Player } from "./player";
import { createStandingList } from "./standing";

const MAX_LISTED_CELLS = 8;
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 10;

function createPart(title: string, caption: string, ...content: Child[]): HTMLElement {
  return html(
    "div",
    { class: "part" },
    html("h3", {}, title),
    caption && html("p", { class: "caption" }, caption),
    ...content,
  );
}

function createDefectList({ defects }: Drawing, player: Player): Child {
  const link = (cell: Point) =>
    html("button", { class: "link", onclick: () => player.scrollTo(cell) }, `${cell[0]}, ${cell[1]}`);
  const lines = [...group(defects, ({ name }) => name)].map(([name, found]) => {
    const cells = found.flatMap(({ cell }) => (cell ? [cell] : []));
    const more = cells.length - MAX_LISTED_CELLS;
    return html(
      "p",
      { class: "defects" },
      html("b", {}, name),
      ...cells.slice(0, MAX_LISTED_CELLS).map(link),
      more > 0 && `and ${more} more`,
    );
  });
  return (
    lines.length > 0 &&
    createPart(
      "Defects",
      "Boxed in the level. Positions are column and row, from 0 at the top left.",
      ...lines,
    )
  );
}

function describeDifficulty(model: Model, row: number): string | undefined {
  const [difficulty, failureRate] = [
    model.getMetric("difficulty")?.field.values[row],
    model.getFact("failure_rate")[row],
  ];
  if (failureRate >= 0)
    return `difficulty ${formatNumber(difficulty)}, ${formatPercent(failureRate)} of simulated attempts fail`;
  const isSkipped =
    model.getOutcome(row)?.verdict === "won" &&
    model.data.players.simulatedCount < model.data.players.wonCount;
  return isSkipped ? "not in the sample of simulated players" : undefined;
}

function createRelatedLevels(
  explorer: Explorer,
  row: number,
  drawing: Drawing | undefined,
  width: number,
): Child[] {
  const { model } = explorer;
  const alike = (other: number, similarity: number) => ({ row: other, note: similarity.toFixed(3) });
  const neighbours = (drawing?.neighbours ?? []).map((other) => alike(other.row, other.similarity));
  const copyKind = model.getCopyKind(row);
  const nearest = model.getFact("nearest_reference")[row];
  return [
    neighbours.length > 0 &&
      createPart(
        "Nearest neighbours",
        `By ${model.data.comparison.similarity} similarity, where 1 is the most alike.`,
        createThumbnails(explorer, neighbours, width),
      ),
    nearest >= 0 &&
      createPart(
        "Nearest reference level",
        copyKind === "exact" || copyKind === "near"
          ? `The open level is its ${COPY_KIND_NAMES[copyKind]}.`
          : "",
        createThumbnails(explorer, [alike(nearest, model.getFact("reference_similarity")[row])], width),
        createCopyComparison(explorer, row, width),
      ),
  ];
}

/** Not every browser counts clicks in `detail` when they are taps, or when their target changes. */
function isRepeatedClick(event: MouseEvent, previous: MouseEvent | undefined): boolean {
  if (event.detail !== 1 || !previous) return event.detail > 1;
  const distance = Math.hypot(event.clientX - previous.clientX, event.clientY - previous.clientY);
  return event.timeStamp - previous.timeStamp < DOUBLE_CLICK_MS && distance < DOUBLE_CLICK_PIXELS;
}

export class LevelDialog {
  readonly element: HTMLDialogElement;
  private readonly heading = html("h2", { id: "level-title", tabindex: -1 });
  private readonly positionLabel = html("span", { class: "muted" });
  private readonly body = html("div");
  private readonly steps = [-1, 1].map((step) =>
    html(
      "button",
      {
        class: "button",
        "aria-label": step < 0 ? "Previous level" : "Next level",
        onclick: () => this.step(step),
      },
      step < 0 ? "‹" : "›",
    ),
  );
  private shown?: number;
  private player?: Player;
  /** False until the shown level gets a click of its own: a double click's second must not act on it. */
  private acceptsRepeatedClick = false;

  constructor(private readonly explorer: Explorer) {
    const close = html(
      "button",
      { class: "button", autofocus: true, onclick: () => this.element.close() },
      "Close",
    );
    this.element = html(
      "dialog",
      {
        "aria-labelledby": this.heading.id,
        onclose: () => this.element.open || explorer.closeLevel(),
        onclick: (event: MouseEvent) => event.target === this.element && this.element.close(),
        onkeydown: (event: KeyboardEvent) => this.handleKey(event),
      },
      html(
        "div",
        {},
        html("div", { class: "row" }, this.heading, this.positionLabel, ...this.steps, close),
        this.body,
      ),
    );
    let previousClick: MouseEvent | undefined;
    addEventListener("click", (event) => (previousClick = event));
    const filterClick = (event: MouseEvent) => {
      if (!isRepeatedClick(event, previousClick)) this.acceptsRepeatedClick = true;
      else if (!this.acceptsRepeatedClick) {
        event.stopPropagation();
        event.preventDefault();
      }
    };
    for (const type of ["mousedown", "click"] as const)
      this.element.addEventListener(type, filterClick, true);
  }

  /** Call once the element is in the document. */
  start(): void {
    this.explorer.watch(() => {
      const { level } = this.explorer.state;
      if (level === this.shown) return;
      this.shown = level;
      this.player?.pause();
      if (level === undefined) this.element.close();
      else this.show(level);
    });
  }

  private handleKey(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const usesArrows = (event.target as Element).matches("input, .viewport");
    if (!usesArrows && event.key === "ArrowLeft") this.step(-1);
    if (!usesArrows && event.key === "ArrowRight") this.step(1);
  }

  private step(by: number): void {
    const rows = listGalleryRows(this.explorer);
    const index = rows.indexOf(this.shown ?? -1);
    if (index >= 0) this.explorer.openLevel(rows[(index + by + rows.length) % rows.length]);
    this.acceptsRepeatedClick = true;
  }

  private show(row: number): void {
    const { explorer, element, body } = this;
    const { model } = explorer;
    const [set, drawing, outcome] = [model.getSet(row), model.getDrawing(row), model.getOutcome(row)];
    const hadFocusOnPlay = document.activeElement?.matches("dialog .play");
    this.acceptsRepeatedClick = false;
    if (!element.open) element.showModal();
    setChildren(this.heading, createMarkIcon(set.mark), model.getFullName(row));
    const rows = listGalleryRows(explorer);
    const index = rows.indexOf(row);
    this.positionLabel.textContent =
      index < 0 ? "" : `${formatNumber(index + 1)} of ${formatNumber(rows.length)}`;
    for (const button of this.steps) button.hidden = index < 0 || rows.length < 2;

    const player = (this.player =
      drawing &&
      new Player(
        drawing,
        model.frames(row),
        model.data.drawn.spriteKinds,
        model.getFullName(row),
        body.clientWidth,
      ));
    const facts = [
      outcome?.reason,
      describeDifficulty(model, row),
      drawing && `${drawing.level.width} × ${drawing.level.height} cells`,
    ];
    const related = html("div");
    setChildren(
      body,
      html("p", { class: "lead" }, outcome && createVerdictBadge(outcome), facts.filter(Boolean).join(" · ")),
      player?.element ?? createNotDrawnNote(),
      drawing && player && createDefectList(drawing, player),
      html(
        "div",
        { class: "halves" },
        createPart(
          `Metrics against ${set.name}`,
          "The dot is this level, and the box the middle half of its set.",
          createStandingList(model, row),
        ),
        related,
      ),
    );
    setChildren(related, ...createRelatedLevels(explorer, row, drawing, related.clientWidth));
    player?.scrollToStart();
    element.scrollTo(0, 0);
    // The control that had the focus may have been replaced.
    if (element.contains(document.activeElement)) return;
    const playButton = hadFocusOnPlay ? element.querySelector<HTMLElement>(".play") : undefined;
    (playButton ?? this.heading).focus({ preventScroll: true });
  }
}
