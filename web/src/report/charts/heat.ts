/** Levels counted on a grid over two fields, and such grids as coloured cells. */

import { svg } from "../../shared/dom";
import type { Field } from "../field";
import { type Area, formatRectanglePath } from "./plane";

export class Grid {
  constructor(
    readonly x: Field,
    readonly y: Field,
  ) {}

  get cellCount(): number {
    return this.x.cellCount * this.y.cellCount;
  }

  /** The rows in each cell that has any. Cell (x bin, y bin) is number y bin * x.cellCount + x bin. */
  fill(rows: number[]): Map<number, number[]> {
    const [xBins, yBins] = [this.x.cells, this.y.cells];
    const cells = new Map<number, number[]>();
    for (const row of rows) {
      if (xBins[row] < 0 || yBins[row] < 0) continue;
      const cell = yBins[row] * this.x.cellCount + xBins[row];
      if (!cells.get(cell)?.push(row)) cells.set(cell, [row]);
    }
    return cells;
  }

  /** One path for each colour, since an element for each cell would make a brush slow. */
  paint(area: Area, cells: Map<number, number[]>, color: (rows: number[]) => string): SVGPathElement[] {
    const paths = new Map<string, string>();
    for (const [cell, rows] of cells) {
      const [x, y, width, height] = this.getCellBox(area, cell);
      const seam = width > 6 ? 0.4 : 0;
      const fill = color(rows);
      paths.set(
        fill,
        (paths.get(fill) ?? "") +
          formatRectanglePath(x + seam, y + seam, width - 2 * seam, height - 2 * seam),
      );
    }
    return [...paths].map(([fill, d]) => svg("path", { fill, d }));
  }

  /** Hatches the cells that are not among `filled`. */
  createGaps(area: Area, filled: Map<number, unknown>): SVGPathElement {
    let d = "";
    for (let cell = 0; cell < this.cellCount; cell++) {
      if (filled.has(cell)) continue;
      const [x, y, width, height] = this.getCellBox(area, cell);
      d += `M${x.toFixed(1)},${(y + height).toFixed(1)}l${width.toFixed(1)},${(-height).toFixed(1)}`;
    }
    return svg("path", { class: "gaps", d });
  }

  private getCellBox(area: Area, cell: number): [x: number, y: number, width: number, height: number] {
    const [columnCount, rowCount] = [this.x.cellCount, this.y.cellCount];
    const [width, height] = [area.width / columnCount, area.height / rowCount];
    const [column, line] = [cell % columnCount, rowCount - 1 - Math.floor(cell / columnCount)];
    return [area.left + column * width, area.top + line * height, width, height];
  }
}
