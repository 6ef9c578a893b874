/** What a simulated run does to its level: enemies and items that move, and coins and bricks that go. */

import { html, setChildren, svg } from "../../shared/dom";
import { findBackdrop, type Level, getShape, getTileColor, listTiles } from "../../shared/level";
import type { SpriteKind } from "../data";
import type { Frame } from "../model";

export class Scene {
  /** Goes into the overlay of the level's image. */
  readonly element = svg("g");
  private readonly backdrop: string;

  constructor(
    private readonly level: Level,
    private readonly frames: Frame[],
    private readonly spriteKinds: SpriteKind[],
  ) {
    const backdrop = findBackdrop(level);
    this.backdrop = backdrop ? getTileColor(backdrop) : "none";
  }

  /** Entries for the sprites that the level's own legend lacks. */
  createLegend(): HTMLElement[] {
    const tileNames = new Set(listTiles(this.level).map((tile) => tile.name));
    const appearances = new Set(
      this.frames.flatMap(({ sprites }) => sprites.map(({ appearance }) => appearance)),
    );
    return [...appearances]
      .filter((appearance) => appearance < 0 && !tileNames.has(this.getAppearance(appearance).name))
      .map((appearance) => {
        const { name, color, shape } = this.getAppearance(appearance);
        const icon = svg("svg", { viewBox: "0 0 1 1", style: `background: ${this.backdrop}` });
        icon.append(svg("path", { d: shape, fill: color }));
        return html("span", {}, icon, name);
      });
  }

  /** Step 0 shows the level as it was made. */
  show(step: number): void {
    const past = this.frames.slice(0, step > 0 ? step + 1 : 0);
    const clearedCells = past.flatMap((frame) => frame.clearedCells).map(([x, y]) => `M${x},${y}h1v1h-1z`);
    const sprites = (past.at(-1)?.sprites ?? []).map(({ appearance, center: [x, y] }) => {
      const { color, shape } = this.getAppearance(appearance);
      const transform = `translate(${x - 0.5},${y - 0.5})`;
      return svg("path", { class: "body", d: shape, fill: color, transform });
    });
    const cover = { d: clearedCells.join(""), fill: this.backdrop, "shape-rendering": "crispEdges" };
    setChildren(this.element, svg("path", { class: "emptied", ...cover }), ...sprites);
  }

  private getAppearance(appearance: number): SpriteKind {
    if (appearance < 0) return this.spriteKinds[-1 - appearance];
    const tile = this.level.tiles[this.level.cells[appearance]];
    return { name: tile.name, color: getTileColor(tile), shape: getShape(tile) };
  }
}
