// The table: sorting, and moving about with the keyboard.

/** Rows are drawn this many at a time as they are scrolled to, so that a large class stays quick. */
const BATCH = 80;

const naturalOrder = new Intl.Collator(undefined, { numeric: true }).compare;

class ResultsTable extends EventTarget {
  element = /** @type {HTMLTableElement} */ (byId("table"));
  isReversed = false;
  /** @type {Row[]} The rows that match and are not drawn yet. */
  waiting = [];

  /**
   * @param {View[]} views
   * @param {Filters} filters
   */
  constructor(views, filters) {
    super();
    this.views = views;
    this.view = views[0];
    this.filters = filters;
    this.sortedBy = this.view.columns[0];
    filters.addEventListener("change", () => {
      // Only people can have handed in nothing.
      if (filters.verdict.value === "not_handed_in" && this.view !== views[0]) this.show(views[0]);
      else this.draw();
    });
    const scroller = byId("scroller");
    scroller.addEventListener("scroll", () => {
      if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight)
        this.drawMore(BATCH);
    });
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

  /** @param {Column} column */
  sortBy(column) {
    this.isReversed = column === this.sortedBy && !this.isReversed;
    this.sortedBy = column;
    this.draw();
    this.element.querySelector("[aria-sort]")?.querySelector("button")?.focus();
  }

  /** Those that the filters keep, in order. */
  rows() {
    const sign = this.isReversed ? -1 : 1;
    return this.filters
      .apply(this.view.rows)
      .map((row) => ({ row, key: this.sortedBy.key(row) }))
      .sort(({ key: a }, { key: b }) => {
        if (typeof a === "number" && typeof b === "number") return sign * (b - a);
        return sign * naturalOrder(String(a), String(b));
      })
      .map(({ row }) => row);
  }

  columns() {
    const problem = this.filters.problem.value;
    return this.view.columns.filter((it) => !problem || (it.problem ?? problem) === problem);
  }

  draw() {
    const columns = this.columns();
    if (!columns.includes(this.sortedBy)) this.sortedBy = columns[0];
    const rows = this.rows();
    fill(this.element, [
      make("thead", "", make("tr", "", ...columns.map((column) => this.heading(column)))),
      make("tbody", ""),
    ]);
    this.element.querySelectorAll("button").forEach((it, at) => (it.tabIndex = at ? -1 : 0));
    byId("empty").hidden = rows.length > 0;
    fill(byId("shown"), [this.view.tally(rows)]);
    this.waiting = rows;
    this.drawMore(BATCH);
    byId("scroller").scrollTop = 0;
    this.dispatchEvent(new Event("draw"));
  }

  /** @param {number} rows */
  drawMore(rows) {
    const columns = this.columns();
    for (const row of this.waiting.splice(0, rows)) {
      this.element.tBodies[0].append(this.line(row, columns));
    }
  }

  /**
   * @param {Row} row
   * @param {Column[]} columns
   */
  line(row, columns) {
    /** @type {Open} */
    const open = (title, slot) => openDrawer(title, slot, this.filters.caseFailedIn(slot));
    const cells = columns.map((it, at) => make(at ? "td" : "th", it.classes, it.cell(row, open)));
    return make("tr", "", ...cells);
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
