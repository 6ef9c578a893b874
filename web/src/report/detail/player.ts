/** A level at full size, with its defects, and the agent's run as an animation. */

import { pairs, sum } from "d3-array";

import { html, setChildren, svg } from "../../shared/dom";
import {
  findBackdrop,
  getFittingCellSize,
  type Level,
  type LevelImage,
  createLevelImage,
  createTileCanvas,
  listTiles,
} from "../../shared/level";
import type { SpriteKind } from "../data";
import {
  createEdgedLine,
  getWrapWidth,
  type Point,
  formatRoutePath,
  createStopMark,
  unwrapStep,
} from "../../shared/route";
import { createFailureHeatMap, createFailureProfile, type FailureProfile } from "../failures";
import type { Drawing, Frame } from "../model";
import { Scene } from "./scene";

/** Levels that would be smaller than this when fitted, in pixels a cell, start zoomed in and scroll. */
const READABLE_CELL = 8;
const ZOOMED_CELL = 15;
/** A level with this ratio of width to height is meant to scroll sideways only. */
const MIN_SCROLLER_ASPECT = 3;
const CELLS_PER_SECOND = 14;
/** In a small level each step matters, so the player takes at least this long to cross it. */
const MIN_CROSSING_SECONDS = 2;
const MAX_SECONDS = 30;
const MAX_LEGEND_TILES = 40;

function createTileLegend(level: Level, scene: Scene): HTMLElement {
  const backdrop = findBackdrop(level);
  const entries = listTiles(level)
    .slice(0, MAX_LEGEND_TILES)
    .map((tile) =>
      html("span", {}, createTileCanvas(tile, backdrop, 28), html("code", {}, tile.symbol), tile.name),
    );
  return html("div", { class: "legend tiles" }, ...entries, ...scene.createLegend());
}

/** The center of the cell nearest to `point` that does not hold the level's most common tile. */
function findNearestContent(level: Level, [x, y]: Point): Point {
  const [background] = listTiles(level);
  let [nearest, minDistance]: [Point, number] = [[x, y], Infinity];
  level.cells.forEach((tile, index) => {
    if (level.tiles[tile] === background) return;
    const center: Point = [(index % level.width) + 0.5, Math.floor(index / level.width) + 0.5];
    const distance = (center[0] - x) ** 2 + (center[1] - y) ** 2;
    if (distance < minDistance) [nearest, minDistance] = [center, distance];
  });
  return nearest;
}

export class Player {
  readonly element: HTMLElement;
  private readonly viewport = html("div", {
    class: "viewport",
    tabindex: 0,
    role: "group",
    "aria-label": "The level",
  });
  private readonly button = html("button", { class: "button play", onclick: () => this.toggle() }, "Play");
  private readonly slider: HTMLInputElement;
  private readonly trail = svg("g");
  private readonly heatMap = svg("g");
  private readonly runner = svg("circle", { class: "runner" });
  private readonly scene: Scene;
  private readonly stepsPerSecond: number;
  private readonly wrapWidth: number;
  private readonly profile?: FailureProfile;
  private image!: LevelImage;
  private animation = 0;

  constructor(
    private readonly drawing: Drawing,
    frames: Frame[],
    spriteKinds: SpriteKind[],
    private readonly name: string,
    width: number,
  ) {
    const { level, route } = drawing;
    this.scene = new Scene(level, frames, spriteKinds);
    const lastStep = Math.max(route.length - 1, 0);
    this.wrapWidth = getWrapWidth(drawing);
    this.profile = drawing.failures.length > 0 ? createFailureProfile(drawing) : undefined;
    const length = sum(pairs(route), ([from, to]) => {
      const [x, y] = unwrapStep(from, to, this.wrapWidth);
      return Math.hypot(x - from[0], y - from[1]);
    });
    const speed = Math.min(CELLS_PER_SECOND, Math.max(level.width, level.height) / MIN_CROSSING_SECONDS);
    this.stepsPerSecond = lastStep / Math.min(Math.max(length / speed, 1), MAX_SECONDS);
    this.slider = html("input", {
      ...{ type: "range", min: 0, max: lastStep, value: 0, "aria-label": "Step of the run" },
      oninput: () => {
        this.pause();
        this.showStep(this.slider.valueAsNumber, true);
      },
    });

    const fitted = getFittingCellSize(level, width, innerHeight * 0.52);
    let isZoomed = fitted < READABLE_CELL;
    const zoom = html("button", { class: "button", hidden: !isZoomed, onclick: () => show(!isZoomed) });
    const show = (zoomed: boolean) => {
      isZoomed = zoomed;
      zoom.textContent = zoomed ? "Fit" : "Zoom in";
      // In a low window the zoomed level shrinks until its whole height shows.
      const cellSize = Math.min(Math.max((innerHeight * 0.45) / level.height, READABLE_CELL), ZOOMED_CELL);
      this.drawLevel(
        zoomed ? (level.width > MIN_SCROLLER_ASPECT * level.height ? cellSize : ZOOMED_CELL) : fitted,
      );
    };
    show(isZoomed);
    const controls = html(
      "div",
      { class: "row" },
      lastStep > 0 && this.button,
      lastStep > 0 &&
        html(
          "div",
          { class: "timeline" },
          this.profile?.isByColumn === false && this.profile.element,
          this.slider,
        ),
      zoom,
    );
    const hasEnemies = listTiles(level).some((tile) => tile.roles.includes("enemy"));
    const caption = frames.some(({ sprites }) => sprites.length > 0)
      ? "Enemies are drawn where they start. Play the run to see them move, for as long as the game's screen holds them."
      : "Only the player moves here. Enemies stay where the level places them, so the route may cross them.";
    this.element = html(
      "div",
      { class: "player" },
      this.viewport,
      controls,
      this.profile &&
        html(
          "p",
          { class: "caption" },
          `Red cells are where simulated players fail. ${this.profile.caption}`,
        ),
      hasEnemies && lastStep > 0 && html("p", { class: "caption" }, caption),
      createTileLegend(level, this.scene),
    );
  }

  /**
   * Scrolls to where the run failed, or else to where it began, or else to the bottom left; and from there to the
   * nearest content, if that is far off. Call once the element is in the document.
   */
  scrollToStart(): void {
    const { level, stop, route } = this.drawing;
    const anchor = stop ?? route.at(0) ?? [0, level.height];
    const content = findNearestContent(level, anchor);
    const maxOffsets = [this.viewport.clientWidth, this.viewport.clientHeight].map(
      (size) => (0.4 * size) / this.image.cellSize,
    );
    const isNear = maxOffsets.every((offset, axis) => Math.abs(content[axis] - anchor[axis]) <= offset);
    this.scrollTo(isNear ? anchor : content);
  }

  scrollTo([x, y]: Point): void {
    const { viewport, image } = this;
    viewport.scrollTo(
      x * image.cellSize - viewport.clientWidth / 2,
      y * image.cellSize - viewport.clientHeight / 2,
    );
  }

  pause(): void {
    cancelAnimationFrame(this.animation);
    this.animation = 0;
    this.button.textContent = "Play";
  }

  private drawLevel(cellSize: number): void {
    const { level, route, defects } = this.drawing;
    this.image = createLevelImage(level, cellSize, this.name);
    const pad = Math.max(0.15, 3 / cellSize - 0.5);
    const side = 1 + 2 * pad;
    const boxes = defects.map(({ cell }) =>
      cell ? `M${cell[0] - pad},${cell[1] - pad}h${side}v${side}h${-side}z` : "",
    );
    this.runner.setAttribute("r", `${Math.min(Math.max(cellSize * 0.36, 3.5), 7) / cellSize}`);
    setChildren(this.heatMap, createFailureHeatMap(this.drawing, cellSize));
    setChildren(
      this.image.overlay,
      this.scene.element,
      this.heatMap,
      svg("path", { class: "ahead", d: formatRoutePath(route, this.wrapWidth) }),
      this.trail,
      createEdgedLine(boxes.join(""), "defect", 2),
      route.length > 0 && this.runner,
      createStopMark(this.drawing, cellSize),
    );
    const columnProfile = this.profile?.isByColumn ? this.profile.element : undefined;
    columnProfile?.style.setProperty("width", this.image.element.style.width);
    setChildren(this.viewport, this.image.element, columnProfile);
    this.showStep(this.slider.valueAsNumber, false);
    this.scrollToStart();
  }

  /** `step` may lie between two steps. Before the first, the whole route is drawn. */
  private showStep(step: number, follow: boolean): void {
    const { route } = this.drawing;
    if (route.length === 0) return;
    const from = route[Math.floor(step)];
    const to = unwrapStep(from, route[Math.ceil(step)], this.wrapWidth);
    const position = from.map((at, axis) => at + (to[axis] - at) * (step % 1)) as Point;
    const behind = step > 0 ? [...route.slice(0, Math.floor(step) + 1), position] : route;
    setChildren(this.trail, createEdgedLine(formatRoutePath(behind, this.wrapWidth), "route", 1.8));
    // The heat map would hide what moves.
    this.heatMap.setAttribute("opacity", step > 0 ? "0.25" : "1");
    this.scene.show(Math.round(step));
    this.runner.setAttribute("transform", `translate(${position})`);
    this.slider.valueAsNumber = Math.round(step);
    if (follow) this.scrollTo(position);
  }

  private toggle(): void {
    if (this.animation) return this.pause();
    const last = this.drawing.route.length - 1;
    const first = this.slider.valueAsNumber % last;
    const start = performance.now();
    const advance = () => {
      const step = Math.min(first + ((performance.now() - start) / 1000) * this.stepsPerSecond, last);
      this.showStep(step, true);
      if (step < last) this.animation = requestAnimationFrame(advance);
      else this.pause();
    };
    this.button.textContent = "Pause";
    advance();
  }
}
