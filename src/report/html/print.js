// Paper gets tables of its own: every row, headings that repeat, and no more columns than fit.

const PROBLEMS_ACROSS = 6;

/** @param {ResultsTable} table */
function preparePrinting(table) {
  const draw = () => fill(byId("printed"), printedParts(table));
  const clear = () => fill(byId("printed"), []);
  addEventListener("beforeprint", draw);
  addEventListener("afterprint", clear);
  matchMedia("print").addEventListener("change", ({ matches }) => (matches ? draw() : clear()));
}

/**
 * @param {ResultsTable} table
 * @returns {Child[]}
 */
function printedParts(table) {
  if (table.view.rows.length === 0) return [];
  const [rows, columns, filters] = [table.rows(), table.columns(), table.filters.inWords()];
  const everywhere = columns.filter((it) => it.problem === undefined);
  const ofProblems = columns.filter((it) => it.problem !== undefined);
  const parts = Math.max(1, Math.ceil(ofProblems.length / PROBLEMS_ACROSS));
  const across = Math.ceil(ofProblems.length / parts);

  /** @param {Column} column */
  const heading = ({ classes, title, note }) =>
    make("th", classes, title, note && make("small", "muted", note));
  /** @param {Column[]} some */
  const part = (some) => {
    const lines = rows.map((row) => table.line(row, some));
    const head = make("thead", "", make("tr", "", ...some.map(heading)));
    return make("table", "", head, fill(make("tbody", ""), lines));
  };
  const scope = filters.length > 0 ? `Filtered: ${filters.join("; ")}. ` : "";
  const hasAbsent = rows.some((row) => row.slots.some((it) => it.state === "not_handed_in"));
  return [
    make(
      "p",
      "",
      make("strong", "", scope),
      `${table.view.tally(rows)}.`,
      hasAbsent && " A dash means not handed in.",
    ),
    ...Array.from({ length: parts }, (_, at) =>
      part([...everywhere, ...ofProblems.slice(at * across, (at + 1) * across)]),
    ),
  ];
}
