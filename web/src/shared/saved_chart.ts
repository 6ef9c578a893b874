/** A chart as a file that needs no page: in the light theme, with its title, caption, notes and legend. */

import { getContext2d, html, svg } from "./dom";
import { downloadFile } from "./export";
import type { Chart, LegendEntry } from "./figure";
import { createMarkPath } from "./marks";

const INLINED_PROPERTIES = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-opacity",
  "opacity",
  "font-size",
  "font-weight",
];
const MARGIN = 12;
const MIN_WIDTH = 320;
const LEGEND_LINE_HEIGHT = 18;
const FONT_FAMILY = "Helvetica, Arial, sans-serif";
/** A viewer may substitute a font that is this much wider than the browser's. */
const FONT_WIDTH_FACTOR = 1.2;
const PNG_SCALE = 3;

interface TextStyle {
  "font-size": number;
  "font-weight": number;
}
const TITLE_STYLE: TextStyle = { "font-size": 14, "font-weight": 600 };
const NOTE_STYLE: TextStyle = { "font-size": 11, "font-weight": 400 };

let textContext: CanvasRenderingContext2D | undefined;

function measureText(text: string, style: TextStyle): number {
  textContext ??= getContext2d(html("canvas"));
  textContext.font = `${style["font-weight"]} ${style["font-size"]}px ${FONT_FAMILY}`;
  return textContext.measureText(text).width * FONT_WIDTH_FACTOR;
}

/** Breaks at spaces, and inside a word that is wider than `width`. */
function wrapText(text: string, style: TextStyle, width: number): string[] {
  const lines = [""];
  for (const word of text.split(/(?<=\s)/)) {
    for (const part of measureText(word, style) > width ? word : [word]) {
      if (measureText(lines.at(-1) + part.trimEnd(), style) > width) lines.push("");
      lines[lines.length - 1] += part;
    }
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** The union of the chart's view box and its texts, which may overflow it. `plot` is rendered at scale 1. */
function measurePlot(plot: SVGSVGElement): { left: number; top: number; width: number; height: number } {
  const origin = plot.getBoundingClientRect();
  let [left, top, right, bottom] = [0, 0, origin.width, origin.height];
  for (const text of plot.querySelectorAll("text")) {
    const box = text.getBoundingClientRect();
    if (box.width === 0) continue;
    const [slackX, slackY] = [box.width, box.height].map((size) => size * (FONT_WIDTH_FACTOR - 1));
    left = Math.min(left, box.left - origin.left - slackX);
    right = Math.max(right, box.right - origin.left + slackX);
    top = Math.min(top, box.top - origin.top - slackY);
    bottom = Math.max(bottom, box.bottom - origin.top + slackY);
  }
  return { left, top, width: right - left, height: bottom - top };
}

/** Moves the contents of the rendered `plot` into a group that does not depend on a style sheet. */
function inlineStyles(plot: SVGSVGElement): SVGGElement {
  const group = svg("g", { "text-anchor": plot.getAttribute("text-anchor") ?? undefined });
  group.append(...plot.children);
  plot.append(group);
  const elements = [group, ...group.querySelectorAll("*")];
  const values = elements.map((element) => {
    const style = getComputedStyle(element);
    return INLINED_PROPERTIES.map((name) => style.getPropertyValue(name));
  });
  elements.forEach((element, index) => {
    INLINED_PROPERTIES.forEach((name, property) => element.setAttribute(name, values[index][property]));
    for (const name of ["class", "style", "cursor"]) element.removeAttribute(name);
  });
  return group;
}

/** Rows of entries, the first at y = 0. */
function layOutLegend(entries: LegendEntry[], width: number): { elements: SVGElement[]; height: number } {
  let [x, y] = [0, 0];
  const elements = entries.flatMap((entry) => {
    const lines = wrapText(entry.label, NOTE_STYLE, width - 15);
    const entryWidth = 20 + measureText(entry.label, NOTE_STYLE);
    if (x > 0 && x + entryWidth > width) [x, y] = [0, y + LEGEND_LINE_HEIGHT];
    const [left, top] = [x, y];
    [x, y] = [x + entryWidth, y + Math.max(lines.length - 1, 0) * LEGEND_LINE_HEIGHT];
    return [
      createMarkPath(entry, left + 5, top + 11, 4.4),
      ...lines.map((line, index) =>
        svg("text", { x: left + 15, y: top + 15 + index * LEGEND_LINE_HEIGHT, ...NOTE_STYLE }, line),
      ),
    ];
  });
  return { elements, height: entries.length > 0 ? y + LEGEND_LINE_HEIGHT : 0 };
}

function createStandaloneSvg(chart: Chart, caption: string): SVGSVGElement {
  const plot = chart.svg.cloneNode(true) as SVGSVGElement;
  for (const element of plot.querySelectorAll("style, .cursor, .surface, [visibility=hidden]"))
    element.remove();
  const viewBox = chart.svg.viewBox.baseVal;
  plot.style.cssText = `width: ${viewBox.width}px; height: ${viewBox.height}px; max-width: none`;
  plot.style.fontFamily = FONT_FAMILY;
  // Styles are computed only for elements in the document.
  const container = html("div", { class: "plot light-theme", style: "position: fixed; opacity: 0" }, plot);
  document.body.append(container);
  const theme = getComputedStyle(container);
  const resolveColor = (color: string) =>
    color.replace(/var\((.*)\)/, (_, name) => theme.getPropertyValue(name));
  const box = measurePlot(plot);
  const body = inlineStyles(plot);
  if (chart.underlay) body.prepend(chart.underlay.toSvg());

  const width = Math.ceil(Math.max(box.width, MIN_WIDTH));
  let y = MARGIN;
  const layOutText = (text: string, style: TextStyle) =>
    wrapText(text, style, width).map((line) =>
      svg("text", { x: MARGIN, y: (y += style["font-size"] + 4) - 4, ...style }, line),
    );
  const texts = [
    ...layOutText(chart.title, TITLE_STYLE),
    ...[caption, ...(chart.listNotes?.() ?? [])].flatMap((note) => layOutText(note, NOTE_STYLE)),
  ];
  const plotTop = y + 6;
  const entries = (chart.legend ?? []).map((entry) => ({ ...entry, color: resolveColor(entry.color) }));
  const legend = layOutLegend(entries, width);
  const size = {
    width: width + 2 * MARGIN,
    height: Math.ceil(plotTop + box.height + legend.height + MARGIN),
  };
  const root = svg(
    "svg",
    {
      ...size,
      viewBox: `0 0 ${size.width} ${size.height}`,
      fill: resolveColor("var(--ink)"),
      "font-family": FONT_FAMILY,
    },
    svg("rect", { ...size, fill: resolveColor("var(--card)") }),
    ...texts,
    svg("g", { transform: `translate(${MARGIN - box.left},${plotTop - box.top})` }, body),
    svg("g", { transform: `translate(${MARGIN},${plotTop + box.height})` }, ...legend.elements),
  );
  container.remove();
  return root;
}

const MAX_FILE_STEM_LENGTH = 80;

export async function saveChart(chart: Chart, caption: string, format: "svg" | "png"): Promise<void> {
  const stem = chart.title.replace(/[^\p{L}\p{N}_]+/gu, "-").slice(0, MAX_FILE_STEM_LENGTH);
  const fileName = `${stem.replace(/^-|-$/g, "") || "chart"}.${format}`;
  const text = new XMLSerializer().serializeToString(createStandaloneSvg(chart, caption));
  const file = new Blob([text], { type: "image/svg+xml" });
  if (format === "svg") return downloadFile(fileName, file);

  const image = new Image();
  image.src = URL.createObjectURL(file);
  await image.decode();
  const canvas = html("canvas", { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE });
  getContext2d(canvas).drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((png) => png && downloadFile(fileName, png));
}
