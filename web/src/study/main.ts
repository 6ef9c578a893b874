/** The page of `levelscope study score --page` and `study test --page`. */

import "../shared/theme.css";
import "./study.css";

import { group } from "d3-array";
import { readPageData } from "../shared/data";
import { type Child, html, setChildren, createTable, type TableColumn } from "../shared/dom";
import { downloadCsv } from "../shared/export";
import { type Chart, showChart } from "../shared/figure";
import { formatCount, formatNumber } from "../shared/format";
import { createAgreementChart, createElbowChart, createScoreChart, getSharedDomain } from "./charts";
import type { Agreement, Condition, Score, Study, Test } from "./data";
import { createDimensionCards } from "./dimensions";

const study = readPageData<Study>();

function createSection(id: string, title: string, lead: string, ...children: Child[]): HTMLElement {
  return html("section", { id }, html("h2", {}, title), html("p", { class: "muted" }, lead), ...children);
}

function createChartCards(charts: Chart[]): HTMLElement[] {
  return charts.map((chart) => {
    const figure = html("figure", { class: "card" });
    showChart(figure, chart);
    return figure;
  });
}

function createGrid(children: HTMLElement[] = []): HTMLElement {
  return html("div", { class: "grid" }, ...children);
}

function createCheckbox(label: string, onChange: (checked: boolean) => void, checked = false): HTMLElement {
  const box = html("input", { type: "checkbox", checked, onchange: () => onChange(box.checked) });
  onChange(checked);
  return html("p", { class: "control" }, html("label", {}, box, ` ${label}`));
}

function createDetails<Row>(summary: string, columns: TableColumn<Row>[], rows: Row[]): Child {
  return (
    rows.length > 0 &&
    html("details", { class: "card" }, html("summary", {}, summary), createTable(summary, columns, rows))
  );
}

function createScoreCharts(figure: "mse" | "kappa"): HTMLElement {
  const scores = study.conditions.flatMap((condition) => condition.scores);
  const domain = getSharedDomain(scores.flatMap((s) => [s[figure], s[`${figure}_low`], s[`${figure}_high`]]));
  return createGrid(
    createChartCards(study.conditions.map((condition) => createScoreChart(condition, figure, domain))),
  );
}

function createScoreTable({ name, scores }: Condition): Child {
  const figures = ["mse", "kappa", "kappa_max", "unachieved", "quantity", "allocation"] as const;
  const columns = figures.map((title) => ({
    title,
    numeric: true,
    cell: (score: Score) => formatNumber(score[title]),
  }));
  return createDetails(
    `All figures of ${name}`,
    [{ title: "metric", cell: (score) => score.metric }, ...columns],
    scores,
  );
}

function createParticipantCharts({ figure, groups }: Agreement): HTMLElement[] {
  const charts = createGrid();
  const domain = getSharedDomain(groups.flatMap((entry) => getSharedDomain(entry.values)));
  const conditions = [...group(groups, (entry) => entry.condition).values()];
  const draw = (asRaincloud: boolean) =>
    setChildren(
      charts,
      ...createChartCards(
        conditions.map((own) => createAgreementChart(own, `${figure}, by participant`, domain, asRaincloud)),
      ),
    );
  return [createCheckbox("Show every participant, as rainclouds", draw), charts];
}

function createTestTables({ tests }: Agreement): Child[] {
  const of = (kind: Test["test"]) => tests.filter((test) => test.test === kind);
  const columns = (within: string, statistic: string, hasPair: boolean): TableColumn<Test>[] => [
    { title: within, cell: (test) => test.within },
    ...(hasPair ? [{ title: "Between", cell: (test: Test) => `${test.a} and ${test.b}` }] : []),
    { title: statistic, numeric: true, cell: (test) => formatNumber(test.statistic) },
    { title: "p", numeric: true, cell: (test) => (test.p === 0 ? "< 1e-300" : formatNumber(test.p)) },
  ];
  return [
    createDetails("Do the metrics differ? One-way ANOVA", columns("Condition", "F", false), of("anova")),
    createDetails("Which do? Paired t-tests, uncorrected", columns("Condition", "t", true), of("paired_t")),
    createDetails(
      "Do the conditions differ? t-tests, Benjamini-Hochberg corrected",
      columns("Metric", "t", true),
      of("independent_t_bh"),
    ),
  ];
}

function createAgreementSection(): HTMLElement {
  const lead = "How often a metric makes the same choice as people: kappa is 0 by chance, and 1 for always.";
  const parts = [
    study.conditions.length > 0 && createScoreCharts("kappa"),
    ...(study.agreement
      ? [...createParticipantCharts(study.agreement), ...createTestTables(study.agreement)]
      : []),
  ];
  return createSection(
    "agreement",
    "Agreement with people",
    lead,
    ...parts,
    ...study.conditions.map(createScoreTable),
  );
}

function createDimensionsSection(): HTMLElement {
  const cards = html("div", { class: "stack" }, ...study.conditions.flatMap(createDimensionCards));
  const saveLabels = () => {
    const rows = [...cards.querySelectorAll("input")].map(({ dataset, value }) => [
      dataset.condition ?? "",
      dataset.dimension ?? "",
      value,
    ]);
    downloadCsv("labels.csv", [["condition", "dimension", "label"], ...rows]);
  };
  return createSection(
    "dimensions",
    "What people see",
    "The levels along each dimension of the perceptual space. What changes from left to right?",
    createCheckbox(
      "Show the metrics that best explain each; hide them from a focus group",
      (show) => cards.classList.toggle("unhinted", !show),
      true,
    ),
    cards,
    html(
      "p",
      { class: "control" },
      html("button", { class: "button", onclick: saveLabels }, "Save the labels"),
    ),
  );
}

function createChecksSection(): HTMLElement {
  const failing = study.checks.filter((row) => row.failed > 0);
  const columns: TableColumn<(typeof failing)[number]>[] = [
    { title: "Participant", cell: (row) => row.participant },
    { title: "Failed", numeric: true, cell: (row) => `${row.failed} of ${row.checks}` },
    { title: "Answers", cell: (row) => (row.excluded ? "left out" : "kept") },
  ];
  const lead = `${failing.length} of ${formatCount(study.checks.length, "participant")} missed an option that was the reference itself.`;
  return createSection("checks", "Check questions", lead, createDetails("Who failed", columns, failing));
}

function createSummary({ name, judgements, participants, stimuli }: Condition): HTMLElement {
  const by = participants > 0 ? ` by ${formatCount(participants, "participant")}` : "";
  return html(
    "p",
    { class: "muted" },
    `${name}: ${formatCount(judgements, "judgement")} of ${formatCount(stimuli.length, "level")}${by}`,
  );
}

const hasScores = study.conditions.length > 0;
const withElbow = study.conditions.filter((condition) => condition.elbow.length > 0);
const errorLead = "How far each metric's similarities lie from those of the space that the judgements span.";
const elbowLead = "More dimensions fit the judgements better. Keep no more than help on those held out.";
document.body.append(
  html(
    "main",
    {},
    html("header", {}, html("h1", {}, "Similarity study"), ...study.conditions.map(createSummary)),
    hasScores &&
      createSection("errors", "Error against the perceptual space", errorLead, createScoreCharts("mse")),
    createAgreementSection(),
    withElbow.length > 0 &&
      createSection(
        "elbow",
        "How many dimensions",
        elbowLead,
        createGrid(createChartCards(withElbow.map(createElbowChart))),
      ),
    hasScores && createDimensionsSection(),
    study.checks.length > 0 && createChecksSection(),
  ),
);
