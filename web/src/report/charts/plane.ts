/** The frames of the charts. Observable Plot draws axes and whatever stands still; the rest goes on top. */

import * as Plot from "@observablehq/plot";

import { ticks } from "d3-array";

import { svg } from "../../shared/dom";
import { formatRoundNumber } from "../../shared/format";
import { abbreviateLabel, abbreviateNames } from "../../shared/names";
import type { Field } from "../field";
import type { LevelSet } from "../model";

/** Where the data lies in a chart, in pixels. */
export interface Area {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Frame {
  svg: SVGSVGElement;
  area: Area;
}

type Margins = [top: number, right: number, bottom: number, left: number];

export function createFrame(
  width: number,
  height: number,
  margins: Margins,
  options: Plot.PlotOptions,
): Frame {
  const [marginTop, marginRight, marginBottom, marginLeft] = margins;
  const plot = Plot.plot({ width, height, marginTop, marginRight, marginBottom, marginLeft, ...options });
  return {
    svg: plot as SVGSVGElement,
    area: {
      left: marginLeft,
      top: marginTop,
      width: width - marginLeft - marginRight,
      height: height - marginTop - marginBottom,
    },
  };
}

function listFieldTicks(field: Field, length: number): number[] {
  const listTicks = (count: number) =>
    ticks(field.min, field.max, count).filter((tick) => !field.options.isInteger || Number.isInteger(tick));
  const few = listTicks(Math.max(2, Math.round(length / 70)));
  // One tick alone gives no sense of scale.
  return few.length > 1 ? few : listTicks(4);
}

/** The scale of a field over `length` pixels. */
export function createFieldScale(field: Field, length: number, labelled = true): Plot.ScaleOptions {
  const maxLength = Math.max(8, Math.floor(length / 6));
  const label = field.label.length <= maxLength ? field.label : abbreviateLabel(field.name, maxLength);
  return {
    type: "linear",
    domain: [field.min, field.max],
    clamp: true,
    ticks: listFieldTicks(field, length),
    tickSize: 3,
    tickFormat: formatRoundNumber,
    label: labelled ? label : null,
    labelAnchor: "center",
    labelArrow: "none",
  };
}

/** A mean width of the letters of axis labels, in pixels. */
export const LETTER_WIDTH = 6.2;

/** A band for each name, and the margin that the names need in a chart of this width. */
export function createNameScale(
  names: string[],
  width: number,
): { scale: Plot.ScaleOptions; margin: number } {
  const labels = abbreviateNames(names, Math.floor(Math.min(width * 0.38, 190) / LETTER_WIDTH));
  return {
    scale: {
      type: "band",
      domain: names.map((_, index) => index),
      tickFormat: (index: number) => labels[index],
      tickSize: 0,
      padding: 0,
      round: false,
      label: null,
    },
    margin: Math.ceil(Math.max(0, ...labels.map((label) => label.length)) * LETTER_WIDTH) + 16,
  };
}

export function createSetScale(sets: LevelSet[], width: number): ReturnType<typeof createNameScale> {
  const names = sets.map((set) => set.name);
  return createNameScale(names, width);
}

export const OUTLINE = () => Plot.frame({ stroke: "var(--line)" });

/** Empty axes for two fields. */
export function createPlane(x: Field, y: Field, width: number, height: number): Frame {
  const left =
    28 +
    Math.ceil(
      LETTER_WIDTH *
        Math.max(2, ...listFieldTicks(y, height - 42).map((tick) => formatRoundNumber(tick).length)),
    );
  return createFrame(width, height, [6, 12, 36, left], {
    x: createFieldScale(x, width - left - 12),
    y: createFieldScale(y, height - 42),
    marks: [OUTLINE()],
  });
}

/** A new group on top of what the chart holds. */
export function addLayer(chart: Frame): SVGGElement {
  return chart.svg.appendChild(svg("g"));
}

export function formatRectanglePath(x: number, y: number, width: number, height: number): string {
  return `M${x.toFixed(1)},${y.toFixed(1)}h${width.toFixed(1)}v${height.toFixed(1)}h${(-width).toFixed(1)}z`;
}
