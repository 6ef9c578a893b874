/** How series are told apart: by colour and, for those who cannot rely on it, by shape. */

import { svg } from "./dom";

/** Okabe and Ito's colours, then some of Paul Tol's; all show on light and dark backgrounds. */
const COLORS = [
  "#1f7fc4",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#d55e00",
  "#56b4e9",
  "#7b5fd0",
  "#a3a327",
  "#b03060",
  "#8a7a68",
];

/** Paths around the origin, of about the area of the unit circle. With ten colours, 70 marks differ. */
const SHAPES = {
  circle: "M-1,0a1,1 0 1,0 2,0a1,1 0 1,0 -2,0",
  triangle: "M0,-1.3L1.25,0.9H-1.25Z",
  square: "M-0.88,-0.88H0.88V0.88H-0.88Z",
  diamond: "M0,-1.3L1.2,0L0,1.3L-1.2,0Z",
  plus: "M-0.42,-1.2H0.42V-0.42H1.2V0.42H0.42V1.2H-0.42V0.42H-1.2V-0.42H-0.42Z",
  wedge: "M0,1.3L1.25,-0.9H-1.25Z",
  hourglass: "M-1.05,-1.1H1.05L0.3,0L1.05,1.1H-1.05L-0.3,0Z",
};

export interface Mark {
  color: string;
  /** An SVG path of radius 1. By default a swatch. */
  shape?: string;
}

export function getSeriesMark(index: number): Required<Mark> {
  const shapes = Object.values(SHAPES);
  return { color: COLORS[index % COLORS.length], shape: shapes[index % shapes.length] };
}

export function createMarkPath(mark: Mark, x: number, y: number, radius: number): SVGPathElement {
  return svg("path", {
    d: mark.shape ?? "M-1.15,-1.15H1.15V1.15H-1.15Z",
    fill: mark.color,
    transform: `translate(${x.toFixed(1)},${y.toFixed(1)}) scale(${radius})`,
  });
}

/** The mark as a letter-sized icon. */
export function createMarkIcon(mark: Mark): SVGSVGElement {
  return svg(
    "svg",
    { class: "mark", viewBox: "0 0 12 12", "aria-hidden": "true" },
    createMarkPath(mark, 6, 6, 4.4),
  );
}
