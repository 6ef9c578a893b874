/** The levels laid out along each dimension of the perceptual space, for people to name it. */

import { extent, max } from "d3-array";
import { html, svg } from "../shared/dom";
import { showChart } from "../shared/figure";
import { formatNumber } from "../shared/format";
import { readStored, writeStored } from "../shared/storage";
import type { Condition, Stimulus } from "./data";

const WIDTH = 1150;
const GAP = 4;
/** About the area of a thumbnail, and the most width that it may take, in pixels. */
const THUMBNAIL_AREA = 76 * 76;
const THUMBNAIL_WIDTH = 280;

/** A PNG file has its width and height at bytes 16 and 20. */
function getAspectRatio(stimulus: Stimulus): number {
  const head = Uint8Array.from(atob(stimulus.image.slice(0, 32)), (letter) => letter.charCodeAt(0));
  const view = new DataView(head.buffer);
  return view.getUint32(16) / view.getUint32(20);
}

/** Each image stands above its position on the axis, in the lowest lane where it covers no other. */
function createStrip(stimuli: Stimulus[], axis: number): SVGSVGElement {
  const aspect = Math.max(max(stimuli, getAspectRatio) ?? 1, 0.5);
  const width = Math.min(Math.sqrt(THUMBNAIL_AREA * aspect), THUMBNAIL_WIDTH);
  const height = width / aspect;
  const [low = 0, high = 0] = extent(stimuli, (stimulus) => stimulus.point[axis]);
  const laneEnds: number[] = [];
  const placed = [...stimuli]
    .sort((a, b) => a.point[axis] - b.point[axis])
    .map((stimulus) => {
      const x = ((stimulus.point[axis] - low) / (high - low || 1)) * (WIDTH - width);
      const free = laneEnds.findIndex((end) => end <= x);
      const lane = free < 0 ? laneEnds.length : free;
      laneEnds[lane] = x + width + GAP;
      return { stimulus, x, lane };
    });

  const base = laneEnds.length * (height + GAP) + 10;
  const top = (lane: number) => base - 10 - (lane + 1) * (height + GAP) + GAP;
  const stems = placed.map(({ x, lane }) => `M${x + width / 2},${top(lane) + height / 2}V${base}`).join("");
  return svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${base + 6}`,
      width: WIDTH,
      role: "img",
      "aria-label": "Levels along the dimension",
    },
    svg("path", { d: `${stems}M0,${base}H${WIDTH}`, stroke: "currentColor", "stroke-opacity": 0.45 }),
    ...placed.flatMap(({ stimulus, x, lane }) => [
      svg("circle", { cx: x + width / 2, cy: base, r: 3, fill: "currentColor" }),
      svg(
        "image",
        { x, y: top(lane), width, height, href: `data:image/png;base64,${stimulus.image}` },
        svg("title", {}, `${stimulus.name}: ${formatNumber(stimulus.point[axis])}`),
      ),
    ]),
  );
}

export function createDimensionCards(condition: Condition): HTMLElement[] {
  return condition.dimensions.map((dimension, axis) => {
    const metrics = condition.explanations
      .filter((row) => row.dimension === dimension)
      .map((row) => `${row.metric} (${formatNumber(Math.round(row.correlation * 100) / 100)})`);
    const caption =
      metrics.length > 0 &&
      html("span", { class: "hint" }, `Follows ${metrics.join(", ")}, by Spearman's correlation.`);
    // A label belongs to an order of the levels, so another study or a refitted space does not inherit it.
    const order = condition.stimuli.toSorted((a, b) => a.point[axis] - b.point[axis]).map(({ name }) => name);
    const storageKey = JSON.stringify(["levelscope dimension label 1", condition.name, dimension, order]);
    const warning = html("span", { role: "alert" });
    const input = html("input", {
      "data-condition": condition.name,
      "data-dimension": dimension,
      value: readStored<string>(storageKey),
      oninput: () => {
        warning.textContent = writeStored(storageKey, input.value) ? "" : "Not stored; use Save the labels.";
      },
    });
    const figure = html("figure");
    showChart(figure, {
      title: `${dimension} in ${condition.name}`,
      svg: createStrip(condition.stimuli, axis),
      caption,
      listNotes: () => (input.value ? [`Label: ${input.value}`] : []),
    });
    return html(
      "div",
      { class: "card" },
      figure,
      html("label", { class: "label" }, "Your label", input, warning),
    );
  });
}
