/** The state that links the views, and the selection that follows from it. */

import { type Criterion, encodeCriterion, intersectCriteria, createPredicate } from "./criteria";
import type { Field } from "./field";
import { ViewHistory } from "./history";
import type { LevelSet, Method, Metric, Model } from "./model";
import { type State, parseState, formatState } from "./state";

/** More sets than this are counted and drawn as points, but get no panel or row of their own. */
export const MAX_CHARTED_SETS = 48;
/** All levels that are opened in a row share one history entry, so that Back closes the dialog. */
const LEVEL_GESTURE = "level";

export class Explorer {
  state: State;
  /** The sets that are not hidden. */
  sets: LevelSet[] = [];
  /** Their rows, shuffled. */
  shown: number[] = [];
  /** Those of them that meet every criterion. */
  selected: number[] = [];
  /** Differs whenever `selected` may. */
  selectionKey?: string;
  /** If true, a brush narrows the selection, as it does with Shift. */
  isNarrowing = false;
  /** Called after the reader has edited the URL's fragment. */
  onUrlEdit?: () => void;

  private selectedBySet: number[][] = [];
  private readonly listeners: (() => void)[] = [];
  private readonly history: ViewHistory;

  constructor(readonly model: Model) {
    this.state = parseState(model, location.hash);
    this.select();
    this.history = new ViewHistory(this.hash, (isNewEntry) => {
      this.applyChange(parseState(model, location.hash));
      if (isNewEntry) this.onUrlEdit?.();
      return this.hash;
    });
  }

  private get hash(): string {
    return formatState(this.model, this.state);
  }

  get hasSelection(): boolean {
    return this.state.where.length > 0;
  }

  get chartedSets(): LevelSet[] {
    return this.sets.slice(0, MAX_CHARTED_SETS);
  }

  /** The methods with a set that is not hidden. */
  get methods(): Method[] {
    return [...new Set(this.sets.map((set) => set.method))];
  }

  get axes(): { x: Field; y: Field } {
    const field = (name: string) => (this.model.getMetric(name) as Metric).field;
    return { x: field(this.state.x), y: field(this.state.y) };
  }

  getSelectedRows(set: LevelSet): number[] {
    return this.selectedBySet[set.index];
  }

  /** Calls `listener` now and after every change. */
  watch(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  /** Consecutive changes with the same `gesture` are one step for the Back button. */
  update(change: Partial<State>, gesture?: unknown): void {
    this.applyChange(change);
    this.history.record(this.hash, gesture);
  }

  openLevel(row: number): void {
    this.update({ level: row }, LEVEL_GESTURE);
  }

  closeLevel(): void {
    if (this.state.level === undefined) return;
    this.applyChange({ level: undefined });
    this.history.undo(this.hash, LEVEL_GESTURE);
  }

  /** Selects the levels that meet all of `criteria`. */
  setSelection(criteria: Criterion[], gesture?: unknown): void {
    this.update({ where: intersectCriteria(criteria) }, gesture);
  }

  setNarrowing(isNarrowing: boolean): void {
    this.isNarrowing = isNarrowing;
    this.applyChange({});
  }

  private applyChange(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    this.isNarrowing &&= this.hasSelection;
    this.select();
    for (const listener of this.listeners) listener();
  }

  private select(): void {
    const { model, state } = this;
    const key = JSON.stringify([state.hidden, state.where.map(encodeCriterion)]);
    if (key === this.selectionKey) return;
    this.selectionKey = key;

    const isShown = model.sets.map((set) => !state.hidden.includes(set.name));
    this.sets = model.sets.filter((set) => isShown[set.index]);
    this.shown = model.shuffled.filter((row) => isShown[model.setIndex[row]]);
    this.selected = state.where.reduce(
      (rows, criterion) => rows.filter(createPredicate(model, criterion)),
      this.shown,
    );
    this.selectedBySet = model.sets.map(() => []);
    for (const row of this.selected) this.selectedBySet[model.setIndex[row]].push(row);
  }
}
