/** One participant's questions and answers, which outlast a reload. */

import type { CsvCell } from "../shared/export";
import { readStored, writeStored } from "../shared/storage";

/** Positions in `levels`. */
type Triplet = [reference: number, left: number, right: number];

export interface Survey {
  title: string;
  introduction: string;
  submitUrl: string;
  levels: string[];
  /** `images` are PNG files in Base64, by level; `trials` are by participant. */
  conditions: { name: string; images: string[]; trials: Triplet[][] }[];
}

export interface Question {
  condition: Survey["conditions"][number];
  triplet: Triplet;
}

export interface Answer {
  side: "left" | "right";
  milliseconds: number;
}

/** Where the browser forbids storage, answers stay in memory until the page closes. */
export class Session {
  readonly questions: Question[];
  readonly answers: Answer[];
  private readonly key: string;

  constructor(
    private readonly survey: Survey,
    readonly participant: number,
  ) {
    this.questions = survey.conditions.flatMap((condition) =>
      condition.trials[participant - 1].map((triplet) => ({ condition, triplet })),
    );
    // The key holds the questions and the images' last bytes, among which is a checksum of their pixels,
    // so that another study at the same address never inherits answers.
    const images = survey.conditions.map((condition) => condition.images.map((png) => png.slice(-32)));
    const asked = this.questions.map(({ condition, triplet }) => [condition.name, triplet]);
    this.key = JSON.stringify([
      "levelscope survey 1",
      participant,
      survey.title,
      survey.levels,
      images,
      asked,
    ]);
    this.answers = readStored<Answer[]>(this.key) ?? [];
  }

  /** Whether another tab has stored answers that this one lacks. */
  get isStale(): boolean {
    return (readStored<Answer[]>(this.key)?.length ?? 0) > this.answers.length;
  }

  /** Whether the server has confirmed the finished answers. */
  get isSubmitted(): boolean {
    return readStored<string>(`${this.key} submitted`) === this.survey.submitUrl;
  }

  markSubmitted(): void {
    writeStored(`${this.key} submitted`, this.survey.submitUrl);
  }

  /** The session must not be stale. Returns whether the answer would survive a reload. */
  recordAnswer(answer: Answer): boolean {
    this.answers.push(answer);
    return writeStored(this.key, this.answers);
  }

  /** The judgements file, with its header. */
  listRows(): CsvCell[][] {
    const rows = this.answers.map(({ side, milliseconds }, index) => {
      const { condition, triplet } = this.questions[index];
      const [reference, left, right] = triplet.map((level) => this.survey.levels[level]);
      const [chosen, other] = side === "left" ? [left, right] : [right, left];
      return [reference, chosen, other, this.participant, condition.name, index + 1, side, milliseconds];
    });
    return [
      ["reference", "chosen", "other", "participant", "condition", "trial", "side", "milliseconds"],
      ...rows,
    ];
  }
}
