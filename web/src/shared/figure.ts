/** A chart with its title and legend, which the reader can save as SVG or PNG. */

import { type Child, html, setChildren } from "./dom";
import { type Mark, createMarkIcon } from "./marks";
import { saveChart } from "./saved_chart";

export interface LegendEntry extends Mark {
  label: string;
}

export function createLegend(entries: LegendEntry[]): HTMLElement {
  return html(
    "div",
    { class: "legend" },
    ...entries.map((e) => html("span", {}, createMarkIcon(e), e.label)),
  );
}

export interface Chart {
  title: string;
  /** Replaces a long title on the page. */
  shortTitle?: string;
  svg: SVGSVGElement;
  /** Before the title. */
  mark?: Mark;
  caption?: Child;
  /** What a saved file says after the caption, because only the rest of the page says it. Called on saving. */
  listNotes?: () => string[];
  legend?: LegendEntry[];
  /** The page shows the legend elsewhere, so that only saved files need it. */
  sharedLegend?: boolean;
  /** Points that are too many to be elements: a canvas behind the chart, and the same as SVG for saving. */
  underlay?: { canvas: HTMLCanvasElement; toSvg: () => SVGElement };
}

/** Replaces what `figure` shows. */
export function showChart(figure: HTMLElement, chart: Chart): void {
  const caption = html("p", {}, chart.caption);
  const save = (format: "svg" | "png") =>
    html(
      "button",
      {
        "aria-label": `Save ${chart.title} as ${format.toUpperCase()}`,
        onclick: () => saveChart(chart, caption.innerText, format),
      },
      format.toUpperCase(),
    );
  figure.classList.add("figure");
  setChildren(
    figure,
    html(
      "figcaption",
      {},
      html(
        "h3",
        { title: chart.shortTitle && chart.title },
        chart.mark && createMarkIcon(chart.mark),
        chart.shortTitle ?? chart.title,
      ),
      html("span", { class: "save" }, save("svg"), save("png")),
      chart.caption && caption,
    ),
    html("div", { class: "plot" }, chart.underlay?.canvas, chart.svg),
    chart.legend && !chart.sharedLegend && createLegend(chart.legend),
  );
}
