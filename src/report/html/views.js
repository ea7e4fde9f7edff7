// What the table can list: people against problems, or single submissions.

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {Submission[]} submissions
 *
 * @typedef {object} Column
 * @property {string} title
 * @property {string} classes
 * @property {string} [note]
 * @property {string} [problem] Set when the column is about one problem.
 * @property {(row: Row) => string | number} key Text sorts upward first, and numbers downward.
 * @property {(row: Row, open: Open) => Child} cell
 *
 * @typedef {(title: string, submissions: Submission[]) => void} Open
 *
 * @typedef {object} View
 * @property {string} title
 * @property {[string, string]} noun
 * @property {Row[]} rows
 * @property {Column[]} columns
 * @property {(row: Row) => Submission[]} shown The submissions whose verdicts a row shows.
 */

/** @returns {View} */
function peopleView() {
  const people = groupBy(run.submissions, (it) => it.person ?? "(in no folder)");
  /** @param {Row} row */
  const shown = (row) => row.submissions.filter((it) => it.counts);
  /** @param {Row} row */
  const solved = (row) => shown(row).filter((it) => it.solved).length;
  const total = run.problems.length;
  return {
    title: "People",
    noun: ["person", "people"],
    rows: [...people].map(([name, submissions]) => ({ name, submissions })),
    shown,
    columns: [
      { title: "Person", classes: "name", key: (row) => row.name, cell: (row) => row.name },
      {
        title: "Solved",
        classes: "total",
        key: solved,
        cell: (row) =>
          make("span", "gauge", bar(solved(row), total, "good"), `${solved(row)}/${total}`),
      },
      ...(run.submissions.some((it) => it.score) ? [pointsColumn(shown)] : []),
      ...run.problems.map(problemColumn),
    ],
  };
}

/**
 * @param {View["shown"]} shown
 * @returns {Column}
 */
function pointsColumn(shown) {
  /** @param {Row} row */
  const key = (row) => shown(row).reduce((sum, it) => sum + (it.points ?? 0), 0);
  return { title: "Points", classes: "number", key, cell: (row) => showPoints(key(row)) };
}

/**
 * @param {Problem} problem
 * @returns {Column}
 */
function problemColumn({ name, solved, attempted }) {
  /** @param {Row} row */
  const attempts = (row) =>
    row.submissions
      .filter((it) => it.problem === name)
      .sort((a, b) => Number(b.counts) - Number(a.counts));
  return {
    title: name,
    classes: "outcome",
    note: `${solved}/${attempted} solved`,
    problem: name,
    key: (row) => {
      const [best] = attempts(row);
      return best ? scoreOf(best) : -1;
    },
    cell: (row, open) => {
      const all = attempts(row);
      return all.length
        ? verdictButton(`${row.name} · ${name}`, all, open)
        : make("span", "muted", "–");
    },
  };
}

/** @returns {View} */
function submissionsView() {
  /**
   * @param {string} title
   * @param {string} classes
   * @param {(it: Submission) => string | number} key
   * @param {(it: Submission, open: Open) => Child} cell
   * @returns {Column}
   */
  const column = (title, classes, key, cell) => ({
    title,
    classes,
    key: (row) => key(row.submissions[0]),
    cell: (row, open) => cell(row.submissions[0], open),
  });
  return {
    title: "Submissions",
    noun: ["submission", "submissions"],
    rows: run.submissions.map((it) => ({ name: it.path, submissions: [it] })),
    shown: (row) => row.submissions,
    columns: [
      column(
        "Submission",
        "name",
        (it) => it.path,
        (it) => it.path.replace(/^submissions\//, ""),
      ),
      column(
        "Problem",
        "",
        (it) => it.problem,
        (it) => it.problem,
      ),
      column("Verdict", "outcome", scoreOf, (it, open) => verdictButton(it.problem, [it], open)),
      column(
        "Time",
        "number",
        (it) => it.time_ms,
        (it) => it.time_ms > 0 && showTime(it.time_ms),
      ),
      column(
        "Memory",
        "number",
        (it) => it.memory_kib,
        (it) => it.memory_kib > 0 && showMemory(it.memory_kib),
      ),
    ],
  };
}

/** @param {Submission} submission */
function scoreOf({ points, passed, cases }) {
  return points ?? (cases ? passed / cases : 0);
}

/**
 * @param {string} title
 * @param {Submission[]} attempts The one that counts comes first.
 * @param {Open} open
 */
function verdictButton(title, attempts, open) {
  const [{ verdict, score, points, passed, cases, remark }] = attempts;
  const isOneOfMany = attempts.length > 1;
  const element = button(
    `cell ${verdict}`,
    () => open(title, attempts),
    make("strong", "", verdict),
    points !== null ? ` ${showPoints(points)} pts` : cases > 0 && ` ${passed}/${cases}`,
    remark && make("small", "remark", remark),
    isOneOfMany && make("small", "", ` ×${attempts.length}`),
  );
  element.tabIndex = -1;
  const among = isOneOfMany ? `, best of ${attempts.length}` : "";
  const earned = `${score ? `${score}, ` : ""}${passed} of ${cases} cases`;
  element.title = visible(`${title}: ${VERDICTS[verdict]}, ${earned}${among}`);
  return element;
}
