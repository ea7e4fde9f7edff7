// What the table can list: people against problems, or single submissions.

/**
 * @typedef {object} Row
 * @property {string} name What is typed to find it.
 * @property {Slot[]} slots
 * @property {Person} [person]
 *
 * @typedef {object} Slot What a row has for one problem.
 * @property {string} problem
 * @property {State} state
 * @property {Submission[]} attempts The one that counts comes first.
 * @property {Ungraded[]} ungraded
 *
 * @typedef {object} Column
 * @property {string} title
 * @property {string} classes
 * @property {string} [note]
 * @property {string} [problem] Set when the column is about one problem.
 * @property {(row: Row) => string | number} key Text sorts upward first, and numbers downward.
 * @property {(row: Row, open: Open) => Child} cell
 *
 * @typedef {(title: string, slot: Slot) => void} Open
 *
 * @typedef {object} View
 * @property {string} title
 * @property {Row[]} rows
 * @property {Column[]} columns
 * @property {(rows: Row[]) => string} tally How many of its rows these are, in words.
 */

/** @type {Record<string, string>} */
const ABSENCES = { not_handed_in: "Not handed in", not_graded: "Not graded" };

/**
 * The folder that the paths of `submissions` share.
 * @param {Submission[]} submissions
 */
function sharedFolder(submissions) {
  let shared = submissions[0]?.path.replace(/[^/]*$/, "") ?? "";
  for (const { path } of submissions) {
    while (!path.startsWith(shared)) shared = shared.replace(/[^/]*\/$/, "");
  }
  return shared;
}

const SHARED_FOLDER = sharedFolder(run.submissions);

/** @param {Submission} submission */
function shortPath({ path }) {
  return path.slice(SHARED_FOLDER.length);
}

/**
 * @param {Submission} it
 * @returns {Row}
 */
function rowOfSubmission(it) {
  const state = it.solved ? "passed" : it.fault === null ? "failed" : "not_graded";
  return {
    name: it.person ?? shortPath(it),
    slots: [{ problem: it.problem, state, attempts: [it], ungraded: [] }],
  };
}

/**
 * @param {Person} person
 * @returns {Row}
 */
function rowOfPerson(person) {
  const slots = person.cells.map((cell, at) => ({
    ...cell,
    problem: run.problems[at].name,
    attempts: cell.attempts.map((id) => run.submissions[id]),
  }));
  return { name: person.name, slots, person };
}

/**
 * @param {number} part
 * @param {number} whole
 * @param {string} one
 * @param {string} [many]
 */
function partOf(part, whole, one, many) {
  return `${part < whole ? `${part} of ` : ""}${count(whole, one, many)}`;
}

/** @returns {View} */
function peopleView() {
  /** @param {Row} row */
  const solved = (row) => row.slots.filter((it) => it.state === "passed").length;
  const total = run.problems.length;
  const ownerless = run.submissions.filter((it) => it.person === null).map(rowOfSubmission);
  return {
    title: "People",
    rows: [...run.people.map(rowOfPerson), ...ownerless],
    tally: (rows) => {
      const people = rows.filter((row) => row.person).length;
      const files = partOf(rows.length - people, ownerless.length, "submission");
      const others = ownerless.length > 0 ? `, and ${files} in no folder` : "";
      return partOf(people, run.people.length, "person", "people") + others;
    },
    columns: [
      { title: "Person", classes: "name", key: (row) => row.name, cell: nameCell },
      {
        title: "Solved",
        classes: "total",
        key: solved,
        cell: (row) =>
          row.person &&
          make("span", "gauge", bar(solved(row), total, "good"), `${solved(row)}/${total}`),
      },
      ...(run.has_points ? [pointsColumn()] : []),
      ...run.problems.map(problemColumn),
    ],
  };
}

/** @param {Row} row */
function nameCell({ name, person }) {
  const remarks = [
    !person && "in no folder",
    person?.late && "late",
    person?.is_off_roster && "not on the roster",
  ];
  const tags = remarks.flatMap((remark) => (remark ? [" ", make("span", "tag", remark)] : []));
  return make("span", "", name, ...tags);
}

/** @returns {Column} */
function pointsColumn() {
  return {
    title: "Points",
    classes: "number",
    key: (row) => row.person?.total ?? -1,
    cell: ({ person }) => person && person.total !== null && showPoints(person.total),
  };
}

/**
 * @param {Problem} problem
 * @returns {Column}
 */
function problemColumn({ name, solved, attempted }) {
  /** @param {Row} row */
  const slotOf = (row) => row.slots.find((it) => it.problem === name);
  return {
    title: name,
    classes: "outcome",
    note: `${solved}/${attempted} solved`,
    problem: name,
    key: (row) => {
      const slot = slotOf(row);
      if (slot?.state === "not_graded") return -1;
      return slot?.attempts[0] ? scoreOf(slot.attempts[0]) : -2;
    },
    cell: (row, open) => {
      const slot = slotOf(row);
      return slot && slotCell(`${row.name} · ${name}`, slot, open);
    },
  };
}

/**
 * @param {string} title
 * @param {Slot} slot
 * @param {Open} open
 */
function slotCell(title, slot, open) {
  if (slot.state === "not_handed_in") {
    const dash = make("span", "muted", "–");
    dash.title = dash.ariaLabel = ABSENCES.not_handed_in;
    dash.role = "img";
    return dash;
  }
  const isJudgeError = slot.attempts[0]?.verdict === "JE";
  if (slot.state !== "not_graded" || isJudgeError) return verdictButton(title, slot, open);
  const element = button("cell ungraded", () => open(title, slot), "not graded");
  element.tabIndex = -1;
  return element;
}

/** @returns {View} */
function submissionsView() {
  /**
   * @param {string} title
   * @param {string} classes
   * @param {(it: Submission) => string | number} key
   * @param {(it: Submission) => Child} cell
   * @returns {Column}
   */
  const column = (title, classes, key, cell) => ({
    title,
    classes,
    key: (row) => key(row.slots[0].attempts[0]),
    cell: (row) => cell(row.slots[0].attempts[0]),
  });
  return {
    title: "Submissions",
    rows: run.submissions.map(rowOfSubmission),
    tally: (rows) => partOf(rows.length, run.submissions.length, "submission"),
    columns: [
      column("Submission", "name", shortPath, shortPath),
      column(
        "Problem",
        "",
        (it) => it.problem,
        (it) => it.problem,
      ),
      {
        title: "Verdict",
        classes: "outcome",
        key: (row) => scoreOf(row.slots[0].attempts[0]),
        cell: ({ slots: [slot] }, open) => verdictButton(slot.problem, slot, open),
      },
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
 * @param {Slot} slot
 * @param {Open} open
 */
function verdictButton(title, slot, open) {
  const { attempts } = slot;
  const [{ verdict, score, points, passed, cases, remark }] = attempts;
  const isOneOfMany = attempts.length > 1;
  const element = button(
    `cell ${verdict}`,
    () => open(title, slot),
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
