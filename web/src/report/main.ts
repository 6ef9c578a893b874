/** The report: puts the sections together and keeps them in step with the URL. */

import "../shared/theme.css";
import "../shared/route.css";
import "./styles/top.css";
import "./styles/charts.css";
import "./styles/layout.css";
import "./styles/levels.css";

import { readPageData } from "../shared/data";
import { html } from "../shared/dom";
import { hideTooltip, tooltip } from "./charts/tooltip";
import type { ReportData } from "./data";
import { LevelDialog } from "./detail/dialog";
import { Explorer } from "./explorer";
import { Model } from "./model";
import { createAboutSection } from "./sections/about";
import { createCopyingSection } from "./sections/copying";
import { createCornerCard } from "./sections/corner";
import { createDifficultySection } from "./sections/difficulty";
import { createDiversitySection } from "./sections/diversity";
import { createGallery } from "./sections/gallery";
import { createMetricsSection } from "./sections/metrics";
import { createPairsSection } from "./sections/pairs";
import { createPlayabilitySection } from "./sections/playability";
import { createRangeSection } from "./sections/range";
import { createReferenceSection } from "./sections/reference";
import { createFindingsSection, jumpTo, createSelectionBar, createTopBar } from "./sections/top";
import { RenderScheduler } from "./scheduler";

const model = new Model(readPageData<ReportData>());
const explorer = new Explorer(model);
const scheduler = new RenderScheduler(explorer);
const dialog = new LevelDialog(explorer);

const hasReference = model.sets.some((set) => set.isReference) && model.sets.some((set) => !set.isReference);
const sections = Object.entries({
  Findings: createFindingsSection(scheduler),
  Range: createRangeSection(scheduler),
  Levels: createGallery(scheduler),
  Playability: createPlayabilitySection(scheduler),
  Difficulty: createDifficultySection(scheduler),
  Diversity: createDiversitySection(scheduler),
  Reference: hasReference ? createReferenceSection(scheduler) : undefined,
  Copying: hasReference ? createCopyingSection(scheduler) : undefined,
  Pairs: createPairsSection(scheduler, createCornerCard(scheduler)),
  Metrics: createMetricsSection(scheduler),
  About: createAboutSection(model.data),
}).flatMap(([name, element]) => (element ? [{ name, element }] : []));

document.body.append(
  createTopBar(
    scheduler,
    sections.map(({ name, element }) => [element.id, name]),
  ),
  html("main", {}, ...sections.map(({ element }) => element)),
  createSelectionBar(scheduler),
  dialog.element,
  tooltip,
);
scheduler.start();
dialog.start();
jumpTo(scheduler, explorer.state.at);

explorer.onUrlEdit = () => jumpTo(scheduler, explorer.state.at);
addEventListener(
  "keydown",
  (event) => event.key === "Escape" && !dialog.element.open && explorer.setSelection([]),
);
addEventListener("wheel", hideTooltip, { passive: true });
