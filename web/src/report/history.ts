/** The browser's history, with an entry for each step of the reader. */

/** Browsers limit how often a page may rewrite its URL. */
const REPLACE_DELAY_MS = 120;
/** The `history.state` of entries that this page has shown. */
const VISITED = "visited";

export class ViewHistory {
  /** That of the current entry. */
  private gesture?: unknown;
  private replaceTimer = 0;
  /** While an asynchronous `history.back()` is pending, the calls of `record` that wait for it. */
  private deferredCalls?: (() => void)[];
  /** A page inside a notebook's frame has no URL of its own. */
  private readonly isAvailable = location.protocol !== "about:";

  /** `restore` is called after Back, Forward or an edit of the URL. It returns the canonical fragment. */
  constructor(
    private hash: string,
    restore: (isNewEntry: boolean) => string,
  ) {
    if (this.isAvailable) history.replaceState(VISITED, "");
    addEventListener("popstate", ({ state }) => {
      const calls = this.deferredCalls;
      this.cancelReplace();
      this.gesture = this.deferredCalls = undefined;
      if (calls) return calls.forEach((call) => call());
      if (this.isAvailable) history.replaceState(VISITED, "");
      this.hash = restore(state !== VISITED);
    });
  }

  /** Consecutive calls with the same defined `gesture`, such as the steps of a drag, share one entry. */
  record(hash: string, gesture?: unknown): void {
    if (this.deferredCalls) return void this.deferredCalls.push(() => this.record(hash, gesture));
    if (!this.isAvailable || hash === this.hash) return;
    const replace = () => {
      this.cancelReplace();
      history.replaceState(VISITED, "", this.getUrl());
    };
    if (gesture !== undefined && gesture === this.gesture) {
      this.cancelReplace();
      this.hash = hash;
      this.replaceTimer = setTimeout(replace, REPLACE_DELAY_MS);
      return;
    }
    if (this.replaceTimer) replace();
    [this.hash, this.gesture] = [hash, gesture];
    history.pushState(VISITED, "", this.getUrl());
  }

  /** Returns to `hash`: by leaving the current entry if `gesture` made it, and else by a new entry. */
  undo(hash: string, gesture: unknown): void {
    if (this.deferredCalls) return void this.deferredCalls.push(() => this.undo(hash, gesture));
    if (gesture !== this.gesture) return this.record(hash);
    this.cancelReplace();
    [this.hash, this.deferredCalls] = [hash, []];
    history.back();
  }

  private cancelReplace(): void {
    clearTimeout(this.replaceTimer);
    this.replaceTimer = 0;
  }

  private getUrl(): string {
    return location.href.split("#")[0] + this.hash;
  }
}
