// The drawer that a cell opens: submissions, their cases, and what went wrong in each.

/** From this share of a limit on, a bar warns. */
const CLOSE_TO_LIMIT = 0.75;

const drawer = /** @type {HTMLDialogElement} */ (byId("drawer"));

/**
 * @param {string} title
 * @param {Slot} slot
 * @param {string} [wanted] The case to open instead of the smallest failure.
 */
function openDrawer(title, { attempts, ungraded }, wanted) {
  const reasons = ungraded.map(({ path, reason }) => make("li", "", path && `${path}: `, reason));
  fill(byId("drawer-title"), [title]);
  fill(byId("drawer-body"), [
    reasons.length > 0 &&
      make(
        "section",
        "alert warning",
        make("h2", "", "Not graded, so the mark is empty"),
        make("ul", "", ...reasons),
      ),
    ...attempts.map((it, index) =>
      fold("submission", submissionHead(it), index === 0, () => submissionBody(it, wanted)),
    ),
  ]);
  drawer.showModal();
  drawer.dispatchEvent(new Event("open"));
  drawer.scrollTop = 0;
  drawer.querySelector(".case[open]")?.scrollIntoView({ block: "nearest" });
}

/**
 * A section whose content is made when it is first opened.
 * @param {string} classes
 * @param {Child[]} head
 * @param {boolean} isOpen
 * @param {() => Child[]} content
 */
function fold(classes, head, isOpen, content) {
  const details = make("details", classes, make("summary", "", ...head));
  const build = () => details.append(make("div", "content", ...content()));
  details.open = isOpen;
  if (isOpen) build();
  else details.addEventListener("toggle", build, { once: true });
  return details;
}

/** @param {Submission} submission */
function submissionHead({ verdict, path, passed, cases, score, reused, remark }) {
  return [
    badge(verdict),
    make("span", "path", path),
    remark && make("span", "tag", remark),
    reused && make("span", "tag", "reused"),
    score && make("strong", "number", score),
    make("span", "muted number", `${passed}/${cases}${score ? " cases" : ""}`),
  ];
}

/**
 * @param {Submission} submission
 * @param {string} [wanted]
 * @returns {Child[]}
 */
function submissionBody(submission, wanted) {
  const result = resultOf(submission);
  const { limits, cases } = result;
  const about = make("p", "muted", `${VERDICTS[submission.verdict]} · ${result.language}`);
  if (!limits) return [about, block("Message", result.message)];

  const first = wanted ?? submission.featured;
  /** @param {Case[]} some */
  const list = (some) =>
    make(
      "div",
      "cases",
      make(
        "div",
        "case heading muted",
        make("span", ""),
        make("span", "", "Case"),
        make("span", "", `CPU time, of ${showTime(limits.time_ms)}`),
        make("span", "", `Memory, of ${showMemory(limits.memory_kib)}`),
      ),
      ...some.map((it) => caseRow(it, result, limits, it.name === first)),
    );
  const groups = groupBy(cases, ({ verdict }) =>
    verdict === "AC" ? "Passed" : verdict === "SKIP" ? "Skipped" : "Failed",
  );
  const sections = /** @type {const} */ (["Failed", "Passed", "Skipped"]).flatMap((name) => {
    const some = groups.get(name);
    if (!some) return [];
    const why = name === "Skipped" && `, ${submission.why_skipped}`;
    return [make("h3", "", `${name}: ${count(some.length, "case")}`, why), list(some)];
  });
  const isUnscored = submission.verdict === "JE" && !submission.featured;
  const fault = isUnscored && block("Message", result.message);
  return [about, fault, ...subtaskList(result.subtasks), ...sections];
}

/**
 * @param {Subtask[]} [subtasks]
 * @returns {Child[]}
 */
function subtaskList(subtasks) {
  if (!subtasks?.length) return [];
  const rows = subtasks.map(({ name, score, max_score, verdict, case: failed, needs }) =>
    make(
      "div",
      "case subtask",
      badge(verdict),
      make("span", "name", name),
      make(
        "span",
        "gauge",
        !!max_score && bar(score, max_score, verdict === "AC" ? "good" : "close"),
        make(
          "span",
          "number",
          showPoints(score),
          max_score !== null && `/${showPoints(max_score)}`,
        ),
      ),
      make("span", "name muted", failed ? `on ${failed}` : needs && `needs ${needs}`),
    ),
  );
  return [make("h3", "", "Subtasks"), make("div", "cases", ...rows)];
}

/**
 * @param {Case} it
 * @param {Result} result
 * @param {Limits} limits
 * @param {boolean} isOpen
 */
function caseRow(it, result, limits, isOpen) {
  const hasRun = it.wall_ms > 0;
  const head = [
    badge(it.verdict),
    make("span", "name", it.name, it.hidden && make("span", "tag", "hidden")),
    hasRun && gauge(it.cpu_ms, limits.time_ms, showTime, it.verdict === "TLE"),
    it.memory_kib > 0 && gauge(it.memory_kib, limits.memory_kib, showMemory, it.verdict === "MLE"),
  ];
  if (it.verdict === "AC" || it.verdict === "SKIP") return make("div", "case", ...head);
  return fold("case", head, isOpen, () => failure(it, result));
}

/**
 * @param {number} used
 * @param {number} limit
 * @param {(amount: number) => string} show
 * @param {boolean} isExceeded
 */
function gauge(used, limit, show, isExceeded) {
  const level = isExceeded ? "over" : used >= CLOSE_TO_LIMIT * limit ? "close" : "";
  const element = make(
    "span",
    "gauge",
    bar(used, limit, level),
    make("span", "number", show(used)),
  );
  element.title = `${Math.round((100 * used) / limit)}% of the limit`;
  return element;
}

/**
 * @param {Case} it
 * @param {Result} result
 * @returns {Child[]}
 */
function failure({ name, verdict, hidden, message, hint, reference, detail }, result) {
  const onCase = ` --case ${shellWord(name)}`;
  const shrink = verdict !== "JE" && result.shrink_command;
  const isTrimmed = !detail && !hidden && verdict !== "JE";
  return [
    make("p", "message", message),
    hint && make("p", "hint", make("strong", "", "Hint: "), hint),
    isTrimmed && make("p", "muted", "Input and output are kept for the smallest failures only."),
    preview("Input", detail?.input),
    detail?.diff && diff(detail.diff),
    reference && make("p", "muted", `Expected by ${reference}, which could be wrong too.`),
    preview("Output", detail?.output),
    block("Conversation (> program, < interactor)", detail?.conversation),
    block("Debug output", detail?.debug),
    block("Standard error", detail?.stderr),
    detail?.crash &&
      diagnostic(detail.crash_from_debug_build ? "Crash, in a debug build" : "Crash", detail.crash),
    ...(detail?.warnings ?? []).map((warning) => diagnostic("Warning", warning)),
    block("Run it again", result.command && result.command + onCase, "command"),
    block("Shrink it", shrink ? shrink + onCase : undefined, "command"),
  ];
}

/**
 * @param {string} title
 * @param {Diagnostic} it
 */
function diagnostic(title, { message, file, line, code }) {
  return block(title, `${message}\n${file}:${line} | ${code}`);
}

/** @param {string} word */
function shellWord(word) {
  return /^[\p{L}\p{N}/._+=:,@%-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * @param {string} title
 * @param {string} [text]
 */
function block(title, text, classes = "") {
  return text && make("figure", "", make("figcaption", "", title), make("pre", classes, text));
}

/**
 * @param {string} title
 * @param {Preview} [it]
 */
function preview(title, it) {
  return it && block(it.cut ? `${title} (the start of ${showSize(it.bytes)})` : title, it.text);
}

/** @param {DiffLine[]} lines */
function diff(lines) {
  const signs = { same: "", expected: "−", got: "+", note: "" };
  const rows = lines.map((line) => {
    const [before, emphasis, after] = partsOf(line);
    return make(
      "tr",
      line.change,
      make("td", "gutter", line.expected_line?.toString()),
      make("td", "gutter", line.got_line?.toString()),
      make("td", "sign", signs[line.change]),
      make("td", "line", before, emphasis && make("mark", "", emphasis), after),
    );
  });
  const caption = [make("span", "expected", "− expected"), " ", make("span", "got", "+ got")];
  const table = make("div", "diff", make("table", "", ...rows));
  return make("figure", "", make("figcaption", "", ...caption), table);
}

/**
 * The text before, in and after the emphasis.
 * @param {DiffLine} line
 */
function partsOf({ text, emphasis: [start, end] = [0, 0] }) {
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const parts = [bytes.subarray(0, start), bytes.subarray(start, end), bytes.subarray(end)];
  return parts.map((part) => decoder.decode(part));
}
