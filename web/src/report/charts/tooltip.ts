import { type Child, html, setChildren } from "../../shared/dom";

/** One for the page. It is a live region, so that screen readers hear what the keyboard's cursor is on. */
export const tooltip = html("div", { class: "tooltip", role: "status", hidden: true });

const OFFSET = 14;

export function showTooltip(x: number, y: number, lines: Child[]): void {
  setChildren(tooltip, ...lines.map((line) => line && html("div", {}, line)));
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const getOffset = (at: number, size: number, room: number) =>
    Math.max(4, at + OFFSET + size < room - 16 ? at + OFFSET : at - OFFSET - size);
  tooltip.style.translate = `${getOffset(x, width, innerWidth)}px ${getOffset(y, height, innerHeight)}px`;
}

export function hideTooltip(): void {
  tooltip.hidden = true;
}
