/** The corner plot (Summerville 2018): a few metrics, each against each, with their histograms. */

import { html, svg } from "../../shared/dom";
import { showChart } from "../../shared/figure";
import { formatCount } from "../../shared/format";
import { abbreviateLabel } from "../../shared/names";
import { addBrush } from "../charts/brush";
import { countOverflowingRows, describeView } from "../charts/notes";
import {
  type Area,
  createFieldScale,
  type Frame,
  createFrame,
  LETTER_WIDTH,
  OUTLINE,
  formatRectanglePath,
} from "../charts/plane";
import { type Panel, createPointBrush, Points } from "../charts/points";
import type { Explorer } from "../explorer";
import type { Field } from "../field";
import type { Follow, RenderScheduler } from "../scheduler";
import { createCard, createMetricSelect } from "../widgets";
import { createSetLegend } from "./range";

const [LEFT, BOTTOM, GAP] = [60, 36, 14];

function formatHistogramPath(
  field: Field,
  rows: number[],
  area: Area,
  maxCount?: number,
): [d: string, tallest: number] {
  const counts = new Array<number>(field.cellCount).fill(0);
  const binOf = field.cells;
  for (const row of rows) if (binOf[row] >= 0) counts[binOf[row]]++;
  const top = maxCount ?? Math.max(1, ...counts);
  const step = area.width / field.cellCount;
  const bars = counts.map((count, bin) => {
    const height = count === 0 ? 0 : Math.max((count / top) * (area.height - 18), 1);
    return formatRectanglePath(
      area.left + bin * step + 0.4,
      area.top + area.height - height,
      Math.max(step - 0.8, 0.4),
      height,
    );
  });
  return [bars.join(""), top];
}

function addHistogram(explorer: Explorer, chart: Frame, field: Field): Follow {
  const [d, maxCount] = formatHistogramPath(field, explorer.shown, chart.area);
  const selection = svg("path", { fill: "var(--muted)", "fill-opacity": 0.6 });
  const { left, top, width } = chart.area;
  const name = svg(
    "text",
    { x: left + 5, y: top + 12, "text-anchor": "start" },
    abbreviateLabel(field.name, Math.floor(width / LETTER_WIDTH) - 1),
  );
  chart.svg.append(svg("path", { d, fill: "var(--elsewhere)" }), selection, name);
  const followBrush = addBrush(explorer, chart, {
    label: `Histogram of ${field.name}`,
    x: field,
    snapsToCells: true,
  });
  return () => {
    selection.setAttribute("d", formatHistogramPath(field, explorer.selected, chart.area, maxCount)[0]);
    followBrush();
  };
}

function drawCorner(explorer: Explorer, figure: HTMLElement, width: number): Follow {
  const fields = explorer.state.corner.flatMap((name) => explorer.model.getField(name) ?? []);
  const cell = { width: (width - LEFT) / fields.length - GAP, height: 0 };
  cell.height = Math.min(cell.width, 150);
  const height = fields.length * (cell.height + GAP) + BOTTOM;
  const whole = createFrame(width, height, [0, 0, 0, 0], {});
  const panels: Panel[] = [];
  const follows: Follow[] = [];

  fields.forEach((y, line) => {
    fields.slice(0, line + 1).forEach((x, column) => {
      const area = {
        left: LEFT + column * (cell.width + GAP),
        top: GAP / 2 + line * (cell.height + GAP),
        ...cell,
      };
      // Each panel is a plot as large as the whole, whose margins position it.
      const margins = [
        area.top,
        width - area.left - cell.width,
        height - area.top - cell.height,
        area.left,
      ] as const;
      const { svg: axes } = createFrame(width, height, [...margins], {
        x: {
          ...createFieldScale(x, cell.width),
          axis: line === fields.length - 1 ? "bottom" : null,
          labelOffset: BOTTOM - 3,
        },
        y: {
          ...createFieldScale(y, cell.height),
          axis: column === 0 && line > 0 ? "left" : null,
          labelOffset: LEFT - 3,
        },
        marks: [OUTLINE()],
      });
      whole.svg.append(...axes.querySelectorAll(":scope > :not(style)"));
      const chart = { svg: whole.svg, area };
      if (column === line) return void follows.push(addHistogram(explorer, chart, x));
      panels.push({ x, y, area });
      follows.push(
        addBrush(explorer, chart, createPointBrush(explorer, { x, y, area }, `${x.name} against ${y.name}`)),
      );
    });
  });
  const points = new Points(explorer, panels, width, height);
  const overflowCount = countOverflowingRows(explorer.shown, fields);
  showChart(figure, {
    title: "Corner plot",
    caption:
      "The metrics of the best pairs, or others of your choice, each against each." +
      (overflowCount > 0
        ? ` Beyond an axis, drawn as arrows and counted in the outer bars: ${formatCount(overflowCount, "level")}.`
        : ""),
    listNotes: () => [
      `Metrics: ${fields.map((field) => field.label).join(", ")}.`,
      ...describeView(explorer),
    ],
    svg: whole.svg,
    underlay: points,
    legend: createSetLegend(explorer),
  });
  return () => {
    points.follow();
    for (const follow of follows) follow();
  };
}

export function createCornerCard(scheduler: RenderScheduler): HTMLElement | undefined {
  const { explorer } = scheduler;
  if (explorer.state.corner.length < 2) return undefined;
  const selects = explorer.state.corner.map((_, slot) =>
    createMetricSelect(explorer.model, `Corner plot metric ${slot + 1}`, (name) =>
      explorer.update({ corner: explorer.state.corner.map((old, index) => (index === slot ? name : old)) }),
    ),
  );
  explorer.watch(() => selects.forEach((select, slot) => (select.value = explorer.state.corner[slot])));
  const figure = html("figure");
  scheduler.add(
    figure,
    (width) => drawCorner(explorer, figure, width),
    () => explorer.state.corner,
  );
  return createCard("", "", figure, html("div", { class: "row corner-metrics" }, ...selects));
}
