/** Building elements. Strings always become text, never markup. */

export type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  setChildren(element, ...children);
  return element;
}

export function setChildren(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** `html("button", { class: "button", onclick: save }, "Save")` */
export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const SUFFIX_LENGTH = 5;

/** A level's name, clipped in the middle if it overflows, since such names tend to end in a serial number. */
export function createClippedName(name: string, title = name): HTMLElement {
  const characters = [...name];
  const suffix = characters.length > 3 * SUFFIX_LENGTH ? characters.splice(-SUFFIX_LENGTH) : [];
  const part = (text: string[]) => html("span", {}, text.join(""));
  return html("span", { class: "clipped", title }, part(characters), part(suffix));
}

/** A canvas's context in main memory. One on the graphics card takes longer to set up than ours take to fill. */
export function getContext2d(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  return canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
}

export interface TableColumn<Row> {
  title: string;
  /** Explains the column when the pointer rests on its title. */
  hint?: string;
  numeric?: boolean;
  cell: (row: Row) => Child;
}

/** A table that scrolls sideways in a narrow window. Its first column heads the rows. */
export function createTable<Row>(
  label: string,
  columns: TableColumn<Row>[],
  rows: readonly Row[],
): HTMLElement {
  const style = (column: TableColumn<Row>) => (column.numeric ? "number" : undefined);
  const head = columns.map((c) => html("th", { scope: "col", class: style(c), title: c.hint }, c.title));
  const cells = (row: Row) =>
    columns.map((c, index) =>
      index === 0 ? html("th", { scope: "row" }, c.cell(row)) : html("td", { class: style(c) }, c.cell(row)),
    );
  return html(
    "div",
    { class: "scroll", tabindex: 0, role: "group", "aria-label": label },
    html(
      "table",
      {},
      html("thead", {}, html("tr", {}, ...head)),
      html("tbody", {}, ...rows.map((row) => html("tr", {}, ...cells(row)))),
    ),
  );
}
