/** Keeps the views up to date: those on screen in the next frame, the others a few at a time afterwards. */

import type { Explorer } from "./explorer";

/** Shows the current selection in a view that is already drawn. */
export type Follow = () => void;

export interface View {
  element: HTMLElement;
  /** What the view depends on, besides its width and the hidden sets. When it changes, `draw` runs again. */
  key?: () => unknown;
  draw: (width: number) => Follow | undefined;
}

interface Entry extends View {
  drawnKey?: string;
  followedKey?: string;
  follow?: Follow;
}

/** Views off screen wait until a drag rests for this long. */
const REST_MS = 80;
const SLICE_MS = 12;
/** The mark at which the benchmark counts the page as open. */
const USABLE = "drawn";

export class RenderScheduler {
  private readonly entries: Entry[] = [];
  private waiting: (() => void)[] = [];
  private frame = 0;
  private timer = 0;

  constructor(readonly explorer: Explorer) {}

  add<E extends HTMLElement>(element: E, draw: View["draw"], key?: View["key"]): E {
    this.entries.push({ element, draw, key });
    return element;
  }

  /** Call once the views are in the document. */
  start(): void {
    this.explorer.watch(() => this.schedule());
    addEventListener("resize", () => this.schedule());
    addEventListener("beforeprint", () => this.finish());
  }

  /** Draws everything now, so that each section has its final height. */
  finish(): void {
    this.drawOnScreen();
    this.drawWaiting(Infinity);
  }

  private schedule(): void {
    document.body.ariaBusy = "true";
    clearTimeout(this.timer);
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.drawOnScreen();
      this.timer = setTimeout(() => this.drawWaiting(SLICE_MS), REST_MS);
    });
  }

  private drawOnScreen(): void {
    // Measuring everything before changing anything costs one layout rather than one for each view.
    const boxes = this.entries.map((entry) => entry.element.getBoundingClientRect());
    this.waiting = [];
    boxes.forEach(({ width, top, bottom }, index) => {
      if (width === 0) return;
      const refresh = () => this.refresh(this.entries[index], Math.floor(width));
      if (bottom >= 0 && top <= innerHeight) refresh();
      else this.waiting.push(refresh);
    });
    if (performance.getEntriesByName(USABLE).length === 0) performance.mark(USABLE);
  }

  private drawWaiting(timeLimit: number): void {
    const start = performance.now();
    while (this.waiting.length > 0 && performance.now() - start < timeLimit) this.waiting.shift()?.();
    if (this.waiting.length > 0) this.timer = setTimeout(() => this.drawWaiting(timeLimit));
    else if (!this.frame) document.body.ariaBusy = "false";
  }

  private refresh(entry: Entry, width: number): void {
    const { state, selectionKey } = this.explorer;
    const key = JSON.stringify([width, state.hidden, entry.key?.()]);
    if (key !== entry.drawnKey) {
      entry.follow = entry.draw(width);
      entry.drawnKey = key;
    } else if (entry.followedKey === selectionKey) return;
    entry.follow?.();
    entry.followedKey = selectionKey;
  }
}
