// Puts the page together: the headline, what went wrong with the run, and the hardest cases.

/** The submissions by verdict, in the order of VERDICTS. */
const byVerdict = [...groupBy(run.submissions, (it) => it.verdict)].sort(
  ([a], [b]) => Object.keys(VERDICTS).indexOf(a) - Object.keys(VERDICTS).indexOf(b),
);

function drawHeader() {
  const { submissions, summary } = run;
  const status = ["Passed", "Failed", "Not fully graded"][run.status];
  const passed = submissions.filter((it) => it.solved).length.toLocaleString("en");
  const score = `${passed} of ${count(submissions.length, "submission")} passed`;
  document.title = `${status}: ${score}`;
  fill(byId("status"), [status]).className = `badge ${["AC", "WA", "JE"][run.status]}`;
  fill(byId("score"), [score]);

  const absent = run.people.filter((it) =>
    it.cells.every(({ state }) => state === "not_handed_in"),
  );
  const late = run.people.filter((it) => it.late);
  const reused = submissions.filter((it) => it.reused).length;
  const facts = [
    run.is_class && count(run.people.length, "person", "people"),
    run.is_class && absent.length > 0 && `${absent.length} handed in nothing`,
    late.length > 0 && `${late.length} late`,
    count(run.problems.length, "problem"),
    reused > 0 && `${reused} reused`,
    summary.shard && `shard ${summary.shard.index}/${summary.shard.count} only`,
    `graded in ${showTime(summary.elapsed_ms)}`,
  ];
  fill(byId("facts"), [facts.filter(Boolean).join(" · ")]);

  for (const [verdict, { length }] of byVerdict) {
    const share = make("span", verdict);
    share.style.flexGrow = String(length);
    byId("spread").append(share);
    const number = make("strong", "", length.toLocaleString("en"));
    byId("legend").append(make("li", "", badge(verdict), number, VERDICTS[verdict]));
  }
}

function drawAlerts() {
  const { complete, errors = [], notes = [], skipped, skip_unmatched } = run.summary;
  /**
   * @param {string} classes
   * @param {string} title
   * @param {string[]} items
   */
  const alert = (classes, title, items) => {
    const list = fill(
      make("ul", ""),
      items.map((item) => make("li", "", item)),
    );
    const section = make("section", `alert ${classes}`, make("h2", "", title), list);
    return items.length > 0 && section;
  };
  const broken = run.submissions.filter((it) => it.fault !== null);
  const faults = [...groupBy(broken, (it) => it.fault)].map(([fault, [first, ...rest]]) => {
    const others = rest.length > 0 ? ` and ${rest.length} more` : "";
    return `${first.path}${others}: ${fault}`;
  });
  const alerts = [
    alert("error", "The run did not finish", complete ? [] : ["Some results are missing below."]),
    alert("error", count(errors.length, "error"), errors),
    alert("error", `The judge failed on ${count(broken.length, "submission")}`, faults),
    alert(
      skip_unmatched ? "warning" : "error",
      `${count(skipped.length, "program was", "programs were")} not graded`,
      skipped.map(({ path, reason }) => `${path}: ${reason}`),
    ),
    alert("warning", "The roster and the work differ", run.roster_notes),
    alert("warning", count(notes.length, "note"), notes),
    alert(
      "warning",
      "The sandbox was off or incomplete",
      run.unprotected.length > 0 ? [`A submission could ${run.unprotected.join("; ")}.`] : [],
    ),
  ].filter((it) => it !== false);
  if (alerts.length === 0) return;

  // On a phone they are folded into one line, so that the first screen has rows.
  const titles = alerts.map((it) => it.querySelector("h2")?.textContent).join(" · ");
  const tone = alerts.some((it) => it.classList.contains("error")) ? "error" : "warning";
  const toggle = button(
    `unfold ${tone}`,
    () => {
      toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
    },
    titles,
  );
  toggle.ariaExpanded = String(run.submissions.length === 0);
  fill(byId("alerts"), [toggle, ...alerts]);
}

/** @param {Filters} filters */
function drawHardest(filters) {
  fill(byId("hardest-title"), [`Cases that fail most ${run.is_class ? "people" : "submissions"}`]);
  /**
   * @param {Problem} problem
   * @param {HardCase} hard
   */
  const line = (problem, hard) => {
    const choose = () => {
      filters.set({ ...NO_FILTERS, failing: { problem: problem.name, name: hard.name } });
      byId("failing").focus();
    };
    const element = button(
      "hard",
      choose,
      make("span", "name", hard.name, hard.hidden && make("span", "tag", "hidden")),
      bar(hard.failed.length, problem.attempted, "over"),
      make("span", "number", String(hard.failed.length)),
    );
    element.title = `${hard.failed.length} of ${problem.attempted} fail this case: show them`;
    return element;
  };
  const cards = run.problems.map((problem) =>
    make(
      "section",
      "card problem",
      make(
        "h3",
        "",
        problem.name,
        make("small", "muted", `${problem.solved} of ${problem.attempted} solved`),
      ),
      ...problem.hardest.map((hard) => line(problem, hard)),
      problem.tied > 0 &&
        make(
          "p",
          "muted tied",
          `${count(problem.tied, "more case ties", "more cases tie")} with the last; these come first by name.`,
        ),
      problem.hardest.length === 0 &&
        make("p", "muted", problem.attempted > 0 ? "No case was failed." : "Nothing was graded."),
    ),
  );
  fill(byId("problems"), cards);
  byId("hardest").hidden = run.submissions.length < 2;
}

/** @param {ResultsTable} table */
function drawToolbar(table) {
  const { filters, views } = table;
  for (const { name } of run.problems) filters.problem.add(new Option(visible(name), name));
  for (const [state, words] of run.is_class ? Object.entries(ABSENCES) : []) {
    filters.verdict.add(new Option(words, state));
  }
  for (const [verdict] of byVerdict) {
    filters.verdict.add(new Option(`${verdict}: ${VERDICTS[verdict]}`, verdict));
  }
  const buttons = views.map((view) => button("plain", () => table.show(view), view.title));
  table.addEventListener("draw", () => {
    buttons.forEach((it, at) => (it.ariaPressed = String(views[at] === table.view)));
  });
  fill(byId("views"), buttons).hidden = views.length < 2;
}

/** @param {Filters} filters */
function listen({ search }) {
  byId("close").addEventListener("click", () => drawer.close());
  drawer.addEventListener("mousedown", (event) => {
    if (event.clientX < drawer.getBoundingClientRect().left) drawer.close();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || drawer.open) return;
    event.preventDefault();
    search.focus();
  });
}

/** Follows the system until the button is pressed. */
function offerThemes() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : system.matches);
  const mark = () => byId("theme").setAttribute("aria-pressed", String(isDark()));
  byId("theme").addEventListener("click", () => {
    dataset.theme = isDark() ? "light" : "dark";
    mark();
  });
  system.addEventListener("change", mark);
  mark();
}

{
  const views = run.is_class ? [peopleView(), submissionsView()] : [submissionsView()];
  const filters = new Filters();
  const table = new ResultsTable(views, filters);
  drawHeader();
  drawAlerts();
  drawHardest(filters);
  drawToolbar(table);
  table.draw();
  listen(filters);
  followHistory(table);
  preparePrinting(table);
  offerThemes();
  byId("results").hidden = table.view.rows.length === 0;
}
