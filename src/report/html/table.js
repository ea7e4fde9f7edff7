// The table: filters, sorting, and moving about with the keyboard.

/** Rows are drawn this many at a time as they are scrolled to, so that a large class stays quick. */
const BATCH = 80;

const naturalOrder = new Intl.Collator(undefined, { numeric: true }).compare;

class ResultsTable {
  element = /** @type {HTMLTableElement} */ (byId("table"));
  search = /** @type {HTMLInputElement} */ (byId("search"));
  problem = /** @type {HTMLSelectElement} */ (byId("problem"));
  verdict = /** @type {HTMLSelectElement} */ (byId("verdict"));
  /** @type {{name: string, failed: Set<number>} | undefined} */
  failing;
  isReversed = false;
  /** @type {(() => HTMLElement)[]} The rows that match and are not drawn yet. */
  waiting = [];

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.sortedBy = view.columns[0];
    for (const control of [this.search, this.problem, this.verdict]) {
      control.addEventListener("input", () => this.draw());
    }
    byId("failing").addEventListener("click", () => {
      this.showFailing();
      this.search.focus();
    });
    const scroller = byId("scroller");
    scroller.addEventListener("scroll", () => {
      if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight)
        this.drawMore(BATCH);
    });
    addEventListener("beforeprint", () => this.drawMore(Infinity));
    this.element.addEventListener("keydown", (event) => this.move(event));
    this.element.addEventListener("focusin", ({ target }) => {
      if (target instanceof HTMLButtonElement) this.setTabStop(target);
    });
  }

  /** @param {View} view */
  show(view) {
    this.view = view;
    this.sortedBy = view.columns[0];
    this.isReversed = false;
    this.draw();
  }

  /**
   * Keeps only those who fail a case, or with no arguments everyone again.
   * @param {Problem} [problem]
   * @param {HardCase} [hard]
   */
  showFailing(problem, hard) {
    this.failing = hard && { name: hard.name, failed: new Set(hard.failed) };
    fill(byId("failing"), [`Failing ${problem?.name}: ${hard?.name} ✕`]).hidden = !hard;
    this.search.value = this.problem.value = this.verdict.value = "";
    this.draw();
  }

  /** @param {Column} column */
  sortBy(column) {
    this.isReversed = column === this.sortedBy && !this.isReversed;
    this.sortedBy = column;
    this.draw();
    this.element.querySelector("[aria-sort]")?.querySelector("button")?.focus();
  }

  matchingRows() {
    /** @param {string} text */
    const plain = (text) => text.normalize("NFC").toLowerCase();
    const words = plain(this.search.value).split(/\s+/);
    const [problem, verdict] = [this.problem.value, this.verdict.value];
    /** @param {Submission} it */
    const matches = (it) =>
      (!problem || it.problem === problem) &&
      (!verdict || (verdict === "failed" ? !it.solved : it.verdict === verdict)) &&
      (this.failing?.failed.has(it.id) ?? true) &&
      words.every((word) => plain(`${it.path} ${it.problem}`).includes(word));
    return this.view.rows.filter((row) => this.view.shown(row).some(matches));
  }

  /** @param {Row[]} rows */
  sorted(rows) {
    const sign = this.isReversed ? -1 : 1;
    return rows
      .map((row) => ({ row, key: this.sortedBy.key(row) }))
      .sort(({ key: a }, { key: b }) => {
        if (typeof a === "number" && typeof b === "number") return sign * (b - a);
        return sign * naturalOrder(String(a), String(b));
      })
      .map(({ row }) => row);
  }

  draw() {
    const { view } = this;
    const problem = this.problem.value;
    const columns = view.columns.filter((it) => !problem || (it.problem ?? problem) === problem);
    if (!columns.includes(this.sortedBy)) this.sortedBy = columns[0];
    const rows = this.sorted(this.matchingRows());

    /** @type {Open} */
    const open = (title, submissions) => {
      const wanted = this.failing?.failed.has(submissions[0].id) ? this.failing.name : undefined;
      openDrawer(title, submissions, wanted);
    };
    /** @param {Row} row */
    const line = (row) =>
      make(
        "tr",
        "",
        ...columns.map((it, at) => make(at ? "td" : "th", it.classes, it.cell(row, open))),
      );
    fill(this.element, [
      make("thead", "", make("tr", "", ...columns.map((column) => this.heading(column)))),
      make("tbody", ""),
    ]);
    this.element.querySelectorAll("button").forEach((it, at) => (it.tabIndex = at ? -1 : 0));
    this.waiting = rows.map((row) => () => line(row));
    this.drawMore(BATCH);
    byId("scroller").scrollTop = 0;

    byId("empty").hidden = rows.length > 0;
    const part = rows.length < view.rows.length ? `${rows.length} of ` : "";
    fill(byId("shown"), [part, count(view.rows.length, ...view.noun)]);
  }

  /** @param {number} rows */
  drawMore(rows) {
    for (const line of this.waiting.splice(0, rows)) this.element.tBodies[0].append(line());
  }

  /** @param {Column} column */
  heading(column) {
    const label = [
      make("span", "title", column.title),
      column.note && make("small", "muted", column.note),
    ];
    const cell = make(
      "th",
      column.classes,
      button("sort", () => this.sortBy(column), ...label),
    );
    cell.scope = "col";
    if (column === this.sortedBy) {
      const isText = this.view.rows.slice(0, 1).some((row) => typeof column.key(row) === "string");
      cell.setAttribute("aria-sort", isText === this.isReversed ? "descending" : "ascending");
    }
    return cell;
  }

  /**
   * The whole table is one stop for Tab, and the arrows move within it.
   * @param {HTMLElement} stop
   */
  setTabStop(stop) {
    this.element.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    stop.tabIndex = 0;
  }

  /** @param {KeyboardEvent} event */
  move(event) {
    const cell = event.target instanceof Element ? event.target.closest("td, th") : null;
    const row = cell?.closest("tr");
    if (!row || !(cell instanceof HTMLTableCellElement) || event.altKey || event.metaKey) return;
    const isNearEnd = row.rowIndex + BATCH > this.element.rows.length;
    if (event.key === "End") this.drawMore(Infinity);
    else if (event.key === "ArrowDown" && isNearEnd) this.drawMore(BATCH);
    const across = [...row.cells];
    const down = [...this.element.rows].map((it) => it.cells[cell.cellIndex]);
    // Below the heading of a column of plain text, the way leads to the first row's first button.
    const firstRow = row.rowIndex === 0 ? [...(this.element.rows[1]?.cells ?? [])] : [];
    /** @type {Record<string, HTMLElement[] | undefined>} */
    const ways = {
      ArrowLeft: across.slice(0, cell.cellIndex).reverse(),
      ArrowRight: across.slice(cell.cellIndex + 1),
      ArrowUp: down.slice(0, row.rowIndex).reverse(),
      ArrowDown: [...down.slice(row.rowIndex + 1), ...firstRow],
      Home: down,
      End: [...down].reverse(),
    };
    const way = ways[event.key];
    if (!way) return;
    event.preventDefault();
    way
      .find((it) => it.querySelector("button"))
      ?.querySelector("button")
      ?.focus();
  }
}
