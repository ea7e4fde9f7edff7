// Back closes the drawer, and a return from another page finds the filters as they were.

/** @param {ResultsTable} table */
function followHistory(table) {
  const kept = history.state;
  if (kept?.choice) {
    table.show(table.views[kept.view] ?? table.views[0]);
    table.filters.set(kept.choice);
  }
  const state = () => ({ view: table.views.indexOf(table.view), choice: table.filters.choice() });
  const keep = () => history.replaceState(state(), "");
  table.addEventListener("draw", keep);
  // A browser may put back what the controls held, and tell nobody.
  addEventListener("pageshow", () => table.filters.announce());

  /** @type {"page" | "drawer" | "leaving"} The drawer has an entry of its own, which takes a while to leave. */
  let entry = "page";
  const catchUp = () => {
    if (entry === "page" && drawer.open) {
      entry = "drawer";
      history.pushState(state(), "");
    } else if (entry === "drawer" && !drawer.open) {
      entry = "leaving";
      history.back();
    }
  };
  drawer.addEventListener("open", catchUp);
  drawer.addEventListener("close", catchUp);
  addEventListener("popstate", () => {
    if (entry !== "leaving") drawer.close();
    entry = "page";
    keep();
    catchUp();
  });
}
