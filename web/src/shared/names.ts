/** Abbreviating a list of names so that they still differ. */

/** Words with any number that follows, numbers, and single other characters. Long ones are split to fit. */
const TOKEN = /\p{L}{1,10}(?:\p{N}{1,4}(?:\.\p{N}{1,3})?)?|\p{N}{1,6}(?:\.\p{N}{1,4})?|[^]/gu;

const countCharacters = (text: string) => [...text].length;

/** The kept tokens, with an ellipsis for each run of the others. */
function joinTokens(tokens: string[], isKept: boolean[]): string {
  return tokens
    .map((token, index) => (isKept[index] ? token : (isKept[index - 1] ?? true) ? "…" : ""))
    .join("");
}

/** The names as a trie of tokens. */
class NameIndex {
  private readonly successors = new Map<string, Set<string | undefined>>();
  /** By first token: the tokens that all names with it have. */
  private readonly sharedTokens = new Map<string, string[]>();

  constructor(allTokens: string[][]) {
    for (const tokens of allTokens) {
      let prefix = "";
      for (const token of [...tokens, undefined]) {
        this.successors.set(
          prefix,
          (this.successors.get(prefix) ?? new Set<string | undefined>()).add(token),
        );
        prefix += token;
      }
      const shared = this.sharedTokens.get(tokens[0]) ?? tokens;
      this.sharedTokens.set(
        tokens[0],
        shared.filter((token) => tokens.includes(token)),
      );
    }
  }

  /** The indices at which a name first differs from another, the last first. */
  listBranchIndices(tokens: string[]): number[] {
    const isBranch = (index: number) => this.successors.get(tokens.slice(0, index).join(""))?.size !== 1;
    return [...tokens.keys()].filter(isBranch).reverse();
  }

  listSharedTokens(tokens: string[]): string[] {
    return this.sharedTokens.get(tokens[0]) ?? [];
  }
}

/** Keeps the tokens that distinguish the name, then as many of their neighbours as fit. */
function abbreviateName(tokens: string[], nameIndex: NameIndex, maxLength: number): string {
  const isKept = tokens.map(() => false);
  const tryToKeep = (...indices: number[]) => {
    const added = indices.filter((index) => isKept[index] === false);
    for (const index of added) isKept[index] = true;
    if (countCharacters(joinTokens(tokens, isKept)) <= maxLength) return true;
    for (const index of added) isKept[index] = false;
    return false;
  };
  const branches = nameIndex.listBranchIndices(tokens);
  const anchors = (branches.length > 0 ? branches : [0, tokens.length - 1]).filter((index) =>
    tryToKeep(index),
  );
  if (anchors.length === 0)
    return `${[...(tokens[branches[0]] ?? tokens[0])].slice(0, maxLength - 1).join("")}…`;

  // The word before a value usually names it, as in "temp_0.7".
  for (const index of anchors) {
    if (/^\p{N}/u.test(tokens[index]))
      tryToKeep(index - 1, /^\p{L}/u.test(tokens[index - 1]) ? index : index - 2);
  }
  const isShared = (token: string) => nameIndex.listSharedTokens(tokens).includes(token);
  tokens.forEach((token, index) => /^[\p{L}\p{N}]/u.test(token) && !isShared(token) && tryToKeep(index));
  tryToKeep(0);
  for (let hasGrown = true; hasGrown;) {
    const neighbours = tokens.flatMap((_, index) =>
      !isKept[index] && (isKept[index - 1] || isKept[index + 1]) ? [index] : [],
    );
    hasGrown = neighbours.filter((index) => tryToKeep(index)).length > 0;
  }
  return joinTokens(tokens, isKept).replace(/[ ,_-]*…[ ,_-]*/g, "…");
}

/**
 * Each name in at most `maxLength` characters, with what the names share left out first. Different names get
 * different results: where abbreviation alone cannot ensure that, their position in the list is appended.
 */
export function abbreviateNames(names: string[], maxLength: number): string[] {
  const allTokens = names.map((name) => [...(name.match(TOKEN) ?? [])]);
  const nameIndex = new NameIndex(allTokens);
  const abbreviateAt = (index: number, length: number) =>
    countCharacters(names[index]) <= length
      ? names[index]
      : abbreviateName(allTokens[index], nameIndex, length);
  const labels = names.map((_, index) => abbreviateAt(index, maxLength));
  const namesByLabel = Map.groupBy(names, (_, index) => labels[index]);
  return labels.map((label, index) => {
    if (new Set(namesByLabel.get(label)).size === 1) return label;
    const suffix = ` #${names.indexOf(names[index]) + 1}`;
    return abbreviateAt(index, Math.max(maxLength - suffix.length, 2)) + suffix;
  });
}

/** For a name that stands alone. */
export function abbreviateLabel(name: string, maxLength: number): string {
  return abbreviateNames([name], maxLength)[0];
}
