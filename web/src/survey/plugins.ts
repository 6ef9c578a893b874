/** The survey's two kinds of trial, as jsPsych plugins. They build elements, so that names stay text. */

import { type JsPsych, type JsPsychPlugin, ParameterType, type TrialType } from "jspsych";
import { html, setChildren } from "../shared/dom";
import type { Answer, Question } from "./session";

const messageInfo = {
  name: "message",
  version: "1",
  parameters: {
    heading: { type: ParameterType.STRING, default: "" },
    paragraphs: { type: ParameterType.STRING, array: true, default: [] },
    button: { type: ParameterType.STRING, default: "Continue" },
  },
  data: {},
} as const;

export class MessagePlugin implements JsPsychPlugin<typeof messageInfo> {
  static info = messageInfo;

  constructor(private readonly jsPsych: JsPsych) {}

  trial(display: HTMLElement, trial: TrialType<typeof messageInfo>): void {
    const button = html(
      "button",
      { class: "primary", onclick: () => this.jsPsych.finishTrial({}) },
      trial.button,
    );
    const paragraphs = (trial.paragraphs ?? []).map((text) => html("p", {}, text));
    setChildren(
      display,
      html("div", { class: "card message" }, html("h1", {}, trial.heading), ...paragraphs, button),
    );
    button.focus({ preventScroll: true });
  }
}

const tripletInfo = {
  name: "triplet",
  version: "1",
  parameters: {
    /** Data URLs of the reference, the left option and the right one. */
    images: { type: ParameterType.STRING, array: true, default: undefined },
    position: { type: ParameterType.INT, default: undefined },
    total: { type: ParameterType.INT, default: undefined },
  },
  data: { side: { type: ParameterType.STRING }, milliseconds: { type: ParameterType.INT } },
} as const;

export function listImages({ condition, triplet }: Question): string[] {
  return triplet.map((level) => `data:image/png;base64,${condition.images[level]}`);
}

/** Past this ratio of width to height, the options are stacked so that they stay readable. */
const MAX_SIDE_BY_SIDE_ASPECT = 3;

export class TripletPlugin implements JsPsychPlugin<typeof tripletInfo> {
  static info = tripletInfo;

  async trial(display: HTMLElement, trial: TrialType<typeof tripletInfo>): Promise<Answer> {
    const names = ["The reference", "The first option", "The second option"];
    const images = names.map((alt, index) =>
      html("img", { alt, src: trial.images?.[index], draggable: "false" }),
    );
    await Promise.all(images.map((image) => image.decode()));
    const isWide = images.some((image) => image.naturalWidth > MAX_SIDE_BY_SIDE_ASPECT * image.naturalHeight);

    return new Promise((resolve) => {
      const start = performance.now();
      const choose = (side: Answer["side"]) => {
        removeEventListener("keydown", handleKey);
        resolve({ side, milliseconds: Math.round(performance.now() - start) });
      };
      const option = (side: Answer["side"], image: HTMLElement) =>
        // The second click of a double click would answer the next question unseen.
        html(
          "button",
          { "data-side": side, onclick: (click: MouseEvent) => click.detail < 2 && choose(side) },
          image,
        );
      const [firstKey, secondKey] = isWide ? ["Up", "Down"] : ["Left", "Right"];
      const handleKey = (event: KeyboardEvent) => {
        // With a modifier the key is the browser's: Alt+Left is Back.
        if (event.repeat || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
        if (event.key !== `Arrow${firstKey}` && event.key !== `Arrow${secondKey}`) return;
        event.preventDefault();
        choose(event.key === `Arrow${firstKey}` ? "left" : "right");
      };
      addEventListener("keydown", handleKey);
      setChildren(
        display,
        html(
          "div",
          { class: isWide ? "triplet wide" : "triplet", "data-position": trial.position },
          html("progress", { max: trial.total, value: (trial.position ?? 1) - 1, "aria-label": "Progress" }),
          html("p", { class: "muted" }, `Question ${trial.position} of ${trial.total}`),
          html("div", { class: "reference" }, images[0]),
          html("h2", {}, "Which of the two images below is more similar to the one above?"),
          html("div", { class: "options" }, option("left", images[1]), option("right", images[2])),
          html(
            "p",
            { class: "muted keys" },
            `Click one, or press the ${firstKey} or ${secondKey} arrow key.`,
          ),
        ),
      );
    });
  }
}
