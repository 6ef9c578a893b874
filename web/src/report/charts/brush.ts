/** Selecting a region of a chart, by pointer or keyboard. */

import { type Child, svg } from "../../shared/dom";
import { formatCount } from "../../shared/format";
import {
  type Criterion,
  describeCriterion,
  encodeCriterion,
  isSpan,
  createPredicate,
  type Span,
} from "../criteria";
import type { Explorer } from "../explorer";
import type { Field } from "../field";
import type { Follow } from "../scheduler";
import type { Area, Frame } from "./plane";
import { hideTooltip, showTooltip } from "./tooltip";

/** From 0 to 1, rightwards and upwards. */
export type Position = [x: number, y: number];

export interface BrushOptions {
  label: string;
  x: Field;
  /** Without it, a brush spans the chart's height. */
  y?: Field;
  /** If true, a drag selects whole cells. A click and the keyboard always do. */
  snapsToCells?: boolean;
  /** What every level in the chart has in common. */
  scope?: Criterion[];
  /** What to say about a position. By default, the cell there and its number of levels. */
  describe?: (at: Position) => Child[] | undefined;
  /** More lines about a cell, given its levels. */
  describeRows?: (rows: number[]) => Child[];
  /** Returns whether it took the click, which otherwise selects a cell. */
  click?: (at: Position) => boolean;
}

/** A press that moves less than this, in pixels, is a click. */
const MOUSE_DRAG_DISTANCE = 4;
const TOUCH_DRAG_DISTANCE = 10;
const ARROWS: Record<string, Position> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

const clamp = (value: number, min: number, max: number) => Math.min(Math.max(value, min), max);

class Brush {
  private readonly area: Area;
  private readonly outline = svg("rect", { class: "brush", visibility: "hidden" });
  private readonly cursor = svg("rect", { class: "cursor", visibility: "hidden" });
  private readonly surface: SVGRectElement;
  private drag?: {
    from: Position;
    start: PointerEvent;
    previous: Criterion[];
    within: Criterion[];
    moved: boolean;
  };
  /** The corners of the keyboard's cursor. */
  private anchor: Position = [0, 0];
  private head: Position = [0, 0];

  constructor(
    private readonly explorer: Explorer,
    chart: Frame,
    private readonly options: BrushOptions,
  ) {
    this.area = chart.area;
    const { left: x, top: y, width, height } = chart.area;
    this.surface = svg("rect", {
      ...{ x, y, width, height, class: "surface", tabindex: 0, role: "application" },
      "aria-label": options.label,
      "aria-describedby": "keys",
      onpointerdown: (event: PointerEvent) => this.press(event),
      onpointermove: (event: PointerEvent) => this.move(event),
      onpointerup: (event: PointerEvent) => this.release(event),
      onpointercancel: () => this.cancelDrag(),
      onpointerleave: () => this.hideCursor(),
      onkeydown: (event: KeyboardEvent) => this.handleKey(event),
      onfocus: () => this.surface.matches(":focus-visible") && this.showKeyboardCursor(),
      onblur: () => this.hideCursor(),
    });
    // Browsers apply touch-action only to the root of an SVG.
    chart.svg.classList.add("brushable");
    chart.svg.append(this.outline, this.cursor, this.surface);
  }

  /** Outlines the selection, if it is about this chart's axes. */
  follow(): void {
    const { x, y } = this.options;
    const spans = this.explorer.state.where.filter(isSpan);
    const own = spans.filter((span) => span.field === x.name || span.field === y?.name);
    this.placeRectangle(this.outline, own);
  }

  private placeRectangle(rectangle: SVGRectElement, spans: Span[]): void {
    const extent = (field?: Field) => {
      const span = spans.find((candidate) => candidate.field === field?.name);
      return span && field ? field.getOutline([span.low, span.high]) : [0, 1];
    };
    const [[x0, x1], [y0, y1]] = [extent(this.options.x), extent(this.options.y)];
    const { left, top, width, height } = this.area;
    const box = {
      x: left + x0 * width,
      y: top + (1 - y1) * height,
      width: (x1 - x0) * width,
      height: (y1 - y0) * height,
    };
    for (const [name, value] of Object.entries(box)) rectangle.setAttribute(name, value.toFixed(1));
    rectangle.setAttribute("visibility", spans.length > 0 ? "visible" : "hidden");
  }

  private listSpans(from: Position, to: Position, snapsToCells = true): Span[] {
    return [this.options.x, this.options.y].flatMap((field, axis) => {
      if (!field) return [];
      const [start, end] = [Math.min(from[axis], to[axis]), Math.max(from[axis], to[axis])];
      const getCell = (position: number) =>
        clamp(Math.floor(position * field.cellCount), 0, field.cellCount - 1);
      const [low, high] = snapsToCells
        ? field.getCellBounds(getCell(start), getCell(end))
        : field.getDragBounds(start, end);
      return [{ field: field.name, low, high }];
    });
  }

  private addScope(spans: Span[]): Criterion[] {
    return [...(this.options.scope ?? []), ...spans];
  }

  /** Selects the cells, or clears the selection if they are it. */
  private toggle(spans: Span[], within: Criterion[]): void {
    const criteria = this.addScope(spans);
    const isSame = `${criteria.map(encodeCriterion)}` === `${this.explorer.state.where.map(encodeCriterion)}`;
    this.explorer.setSelection(isSame && within.length === 0 ? [] : [...within, ...criteria]);
  }

  private getPosition(event: PointerEvent): Position {
    const box = this.surface.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, 1 - (event.clientY - box.top) / box.height];
  }

  private getNarrowedCriteria(event: { shiftKey: boolean }): Criterion[] {
    return event.shiftKey || this.explorer.isNarrowing ? this.explorer.state.where : [];
  }

  private press(event: PointerEvent): void {
    if (event.button !== 0 || !event.isPrimary) return;
    this.surface.setPointerCapture(event.pointerId);
    const previous = this.explorer.state.where;
    this.drag = {
      from: this.getPosition(event),
      start: event,
      previous,
      within: this.getNarrowedCriteria(event),
      moved: false,
    };
  }

  private move(event: PointerEvent): void {
    const { drag } = this;
    const at = this.getPosition(event);
    if (!drag) return this.hover(event, at);
    if (event.pointerId !== drag.start.pointerId) return;
    const [dx, dy] = [
      Math.abs(event.clientX - drag.start.clientX),
      Math.abs(event.clientY - drag.start.clientY),
    ];
    // A touch that starts vertically scrolls the page, and the browser then cancels the pointer.
    drag.moved ||=
      event.pointerType === "touch"
        ? dx > Math.max(dy, TOUCH_DRAG_DISTANCE)
        : Math.hypot(dx, dy) > MOUSE_DRAG_DISTANCE;
    if (!drag.moved) return;
    this.hideCursor();
    const spans = this.listSpans(drag.from, at, this.options.snapsToCells ?? false);
    this.explorer.setSelection([...drag.within, ...this.addScope(spans)], drag);
  }

  private cancelDrag(): void {
    if (this.drag?.moved) this.explorer.setSelection(this.drag.previous, this.drag);
    this.drag = undefined;
  }

  private release(event: PointerEvent): void {
    const { drag } = this;
    this.drag = undefined;
    if (!drag || drag.moved || Math.abs(event.clientY - drag.start.clientY) > TOUCH_DRAG_DISTANCE) return;
    hideTooltip();
    const at = this.getPosition(event);
    if (!this.options.click?.(at)) this.toggle(this.listSpans(at, at), drag.within);
  }

  private hover(event: PointerEvent, at: Position): void {
    const lines = this.options.describe?.(at);
    const spans = lines ? [] : this.listSpans(at, at);
    this.placeRectangle(this.cursor, spans);
    showTooltip(event.clientX, event.clientY, lines ?? this.describeCells(spans));
  }

  private describeCells(spans: Span[]): Child[] {
    const { model, shown } = this.explorer;
    const rows = this.addScope(spans).reduce(
      (left, criterion) => left.filter(createPredicate(model, criterion)),
      shown,
    );
    const ranges = spans.map((span) => model.getMetric(span.field) && describeCriterion(model, span));
    if (rows.length === 0)
      return [this.options.scope ? "No levels of this set" : "No levels: a gap", ...ranges];
    return [formatCount(rows.length, "level"), ...(this.options.describeRows?.(rows) ?? []), ...ranges];
  }

  private get cellCounts(): number[] {
    return [this.options.x.cellCount, this.options.y?.cellCount ?? 1];
  }

  private listKeyboardSpans(): Span[] {
    const getCenter = (cell: Position) =>
      cell.map((index, axis) => (index + 0.5) / this.cellCounts[axis]) as Position;
    return this.listSpans(getCenter(this.anchor), getCenter(this.head));
  }

  private handleKey(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const step = ARROWS[event.key];
    if (step) {
      this.head = this.head.map((index, axis) =>
        clamp(index + step[axis], 0, this.cellCounts[axis] - 1),
      ) as Position;
      if (!event.shiftKey) this.anchor = this.head;
      this.showKeyboardCursor();
    } else if (event.key === "Enter" || event.key === " ") {
      this.toggle(this.listKeyboardSpans(), this.getNarrowedCriteria(event));
    } else return;
    event.preventDefault();
  }

  private showKeyboardCursor(): void {
    const spans = this.listKeyboardSpans();
    this.placeRectangle(this.cursor, spans);
    const { right, bottom } = this.cursor.getBoundingClientRect();
    showTooltip(right, bottom, this.describeCells(spans));
  }

  private hideCursor(): void {
    this.placeRectangle(this.cursor, []);
    hideTooltip();
  }
}

/** Lays a brush over the chart, so add it last. */
export function addBrush(explorer: Explorer, chart: Frame, options: BrushOptions): Follow {
  const brush = new Brush(explorer, chart, options);
  return () => brush.follow();
}
