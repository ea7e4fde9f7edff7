// The controls that choose rows, and what they keep.

/**
 * @typedef {object} Choice What the controls are set to.
 * @property {string} search
 * @property {string} problem
 * @property {string} verdict
 * @property {{problem: string, name: string}} [failing] A case. Those who fail it are kept.
 */

/** @type {Choice} */
const NO_FILTERS = { search: "", problem: "", verdict: "" };

class Filters extends EventTarget {
  search = /** @type {HTMLInputElement} */ (byId("search"));
  problem = /** @type {HTMLSelectElement} */ (byId("problem"));
  verdict = /** @type {HTMLSelectElement} */ (byId("verdict"));
  /** @type {Choice["failing"]} */
  failing;

  constructor() {
    super();
    for (const control of [this.search, this.problem, this.verdict]) {
      control.addEventListener("input", () => this.announce());
    }
    byId("failing").addEventListener("click", () => {
      this.set({ ...this.choice(), failing: undefined });
      this.search.focus();
    });
    byId("clear").addEventListener("click", () => {
      this.set(NO_FILTERS);
      this.problem.focus();
    });
  }

  /** @returns {Choice} */
  choice() {
    const { search, problem, verdict, failing } = this;
    return { search: search.value, problem: problem.value, verdict: verdict.value, failing };
  }

  /** @param {Choice} choice */
  set({ search, problem, verdict, failing }) {
    this.search.value = search;
    this.problem.value = problem;
    this.verdict.value = verdict;
    // The file may have been written anew since the choice was kept.
    this.failing = whoFails(failing) ? failing : undefined;
    for (const list of [this.problem, this.verdict]) {
      list.selectedIndex = Math.max(list.selectedIndex, 0);
    }
    this.announce();
  }

  announce() {
    const { failing } = this;
    fill(byId("failing"), [`Failing ${failing?.problem}: ${failing?.name} ✕`]).hidden = !failing;
    byId("clear").hidden = this.inWords().length === 0;
    this.dispatchEvent(new Event("change"));
  }

  /** A phrase for each that is in force. */
  inWords() {
    const { search, problem, verdict, failing } = this.choice();
    const phrases = [
      search.trim() && `matching “${search.trim()}”`,
      problem && `problem ${problem}`,
      verdict && this.verdict.selectedOptions[0].text,
      failing && `failing case ${failing.name} of ${failing.problem}`,
    ];
    return phrases.filter(Boolean);
  }

  /** @param {Row[]} rows */
  apply(rows) {
    const { search, problem, verdict, failing } = this.choice();
    const failed = failing && new Set(whoFails(failing));
    /** @param {Slot} slot */
    const isKept = ({ problem: its, state, attempts: [best] }) =>
      (!problem || its === problem) &&
      (!verdict || state === verdict || best?.verdict === verdict) &&
      (failed?.has(best?.id) ?? true);
    const isAnyKept = !problem && !verdict && !failed;
    return found(rows, search).filter((row) => isAnyKept || row.slots.some(isKept));
  }

  /**
   * The case that was chosen, if this is one of the submissions that fail it.
   * @param {Slot} slot
   */
  caseFailedIn({ attempts: [best] }) {
    return whoFails(this.failing)?.includes(best?.id) ? this.failing?.name : undefined;
  }
}

/**
 * The ids of the submissions that fail a case, if it is among this report's hardest.
 * @param {Choice["failing"]} failing
 */
function whoFails(failing) {
  const problem = run.problems.find((it) => it.name === failing?.problem);
  return problem?.hardest.find((it) => it.name === failing?.name)?.failed;
}

/**
 * The rows that `typed` fits best. A name beats a path, in which "Lance" is in "surveillance".
 * @param {Row[]} rows
 * @param {string} typed
 */
function found(rows, typed) {
  /** @param {string} text */
  const plain = (text) => text.normalize("NFC").toLowerCase();
  /** @param {string} text */
  const wordsIn = (text) => plain(text).match(/[\p{L}\p{N}]+/gu) ?? [];
  /** @param {Row} row */
  const pathsOf = (row) =>
    row.slots.flatMap((slot) =>
      slot.attempts.map((it) => `${typed.includes("/") ? it.path : shortPath(it)} ${it.problem}`),
    );
  const [words, pieces] = [wordsIn(typed), plain(typed).split(/\s+/).filter(Boolean)];
  if (pieces.length === 0) return rows;

  const named = rows.map((row) => ({ row, ownWords: wordsIn(row.name) }));
  /**
   * @param {string[]} ownWords
   * @param {(own: string, word: string) => boolean} fits
   */
  const hasWords = (ownWords, fits) =>
    words.length > 0 && words.every((word) => ownWords.some((own) => fits(own, word)));
  /** @param {string} text */
  const hasPieces = (text) => pieces.every((piece) => plain(text).includes(piece));
  /** @type {((it: {row: Row, ownWords: string[]}) => boolean)[]} */
  const tests = [
    ({ ownWords }) => hasWords(ownWords, (own, word) => own === word),
    ({ ownWords }) => hasWords(ownWords, (own, word) => own.startsWith(word)),
    ({ row }) => hasPieces(row.name),
    ({ row }) => pathsOf(row).some((path) => hasPieces(`${row.name} ${path}`)),
  ];
  for (const test of tests) {
    const fitting = named.filter(test);
    if (fitting.length > 0) return fitting.map((it) => it.row);
  }
  return [];
}
