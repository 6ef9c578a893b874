/** How the report was made, and how to use it by keyboard. */

import { html } from "../../shared/dom";
import type { ReportData } from "../data";
import { createCard, createSection } from "../widgets";

const KEYS =
  "In a chart, the arrow keys move a cursor, Shift with them widens it, and Enter selects. " +
  "Hold Shift when you drag or press Enter to narrow the current selection. Escape clears it, and Back undoes a step. " +
  "By touch, start a drag sideways; the button Narrow stands in for Shift. " +
  "In an open level, the left and right arrow keys step through the selection.";

export function createAboutSection({ method, notes, version }: ReportData): HTMLElement {
  const entry = (subject: string, text: string, id?: string) => [
    html("dt", {}, subject),
    html("dd", { id }, text),
  ];
  const credits =
    "Observable Plot, D3, fflate and the Inter typeface, whose licences are in this page's source";
  return createSection(
    "about",
    "About this report",
    "The page's address holds the current view, so a link shows others what you see.",
    createCard(
      "",
      "",
      html(
        "dl",
        {},
        ...method.flatMap(({ subject, text }) => entry(subject, text)),
        ...(notes.length > 0 ? entry("Notes", notes.join(" ")) : []),
        ...entry("Keys", KEYS, "keys"),
        ...entry("Made by", `levelscope ${version}, with ${credits}.`),
      ),
    ),
  );
}
