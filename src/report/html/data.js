"use strict";
// The data that html.rs puts in the page. These files are joined into one script, this one first.

/**
 * @typedef {keyof typeof VERDICTS} Verdict
 *
 * @typedef {object} Overview As in overview.rs.
 * @property {0 | 1 | 2} status
 * @property {Summary} summary
 * @property {string[]} unprotected
 * @property {boolean} is_class
 * @property {boolean} has_points
 * @property {string[]} roster_notes
 * @property {Person[]} people
 * @property {Problem[]} problems
 * @property {Submission[]} submissions
 *
 * @typedef {object} Summary
 * @property {boolean} complete
 * @property {{path: string, reason: string}[]} skipped
 * @property {boolean} skip_unmatched
 * @property {string[]} [errors]
 * @property {string[]} [notes]
 * @property {{index: number, count: number}} [shard]
 * @property {number} elapsed_ms
 *
 * @typedef {object} Person
 * @property {string} name
 * @property {boolean} late
 * @property {boolean} is_off_roster
 * @property {?number} total
 * @property {{state: State, attempts: number[], ungraded: Ungraded[]}[]} cells
 *
 * @typedef {"passed" | "failed" | "not_graded" | "not_handed_in"} State
 * @typedef {{path: ?string, reason: string}} Ungraded
 *
 * @typedef {object} Problem
 * @property {string} name
 * @property {number} attempted
 * @property {number} solved
 * @property {HardCase[]} hardest
 * @property {number} tied
 *
 * @typedef {{name: string, hidden: boolean, failed: number[]}} HardCase
 *
 * @typedef {object} Submission
 * @property {number} id
 * @property {string} path
 * @property {?string} person
 * @property {string} problem
 * @property {Verdict} verdict
 * @property {boolean} solved
 * @property {?string} score
 * @property {?number} points
 * @property {number} passed
 * @property {number} cases
 * @property {number} time_ms
 * @property {number} memory_kib
 * @property {boolean} reused
 * @property {?string} remark
 * @property {?string} fault
 * @property {?string} featured
 * @property {?string} why_skipped
 */

/**
 * @typedef {object} Result A submission as in the JSON report.
 * @property {string} language
 * @property {string} command
 * @property {string} [shrink_command]
 * @property {string} [message]
 * @property {Limits} [limits]
 * @property {Subtask[]} [subtasks]
 * @property {Case[]} cases
 *
 * @typedef {object} Subtask
 * @property {string} name
 * @property {number} score
 * @property {?number} max_score
 * @property {Verdict} verdict
 * @property {string} [case]
 * @property {string} [needs]
 *
 * @typedef {{time_ms: number, memory_kib: number}} Limits
 *
 * @typedef {object} Case
 * @property {string} name
 * @property {Verdict} verdict
 * @property {number} cpu_ms
 * @property {number} wall_ms
 * @property {number} memory_kib
 * @property {boolean} [hidden]
 * @property {string} [message]
 * @property {string} [hint]
 * @property {string} [reference]
 * @property {Detail} [detail]
 *
 * @typedef {object} Detail
 * @property {Preview} input
 * @property {DiffLine[]} [diff]
 * @property {Preview} [output]
 * @property {string} [stderr]
 * @property {string} [debug]
 * @property {string} [conversation]
 * @property {Diagnostic} [crash]
 * @property {boolean} [crash_from_debug_build]
 * @property {Diagnostic[]} [warnings]
 *
 * @typedef {{message: string, file: string, line: number, code: string}} Diagnostic
 *
 * @typedef {{text: string, bytes: number, cut?: boolean}} Preview
 *
 * @typedef {object} DiffLine
 * @property {"same" | "expected" | "got" | "note"} change
 * @property {number} [expected_line]
 * @property {number} [got_line]
 * @property {string} text
 * @property {[number, number]} [emphasis] A range of UTF-8 bytes.
 */

const VERDICTS = {
  AC: "accepted",
  PA: "partly accepted",
  WA: "wrong answer",
  TLE: "time limit exceeded",
  MLE: "memory limit exceeded",
  OLE: "output limit exceeded",
  RE: "runtime error",
  CE: "compile error",
  JE: "judge error",
  SKIP: "skipped",
};

/** @param {string} id */
function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @type {Overview} */
const run = JSON.parse(byId("overview").textContent);

/**
 * @param {Submission} submission
 * @returns {Result}
 */
function resultOf(submission) {
  return JSON.parse(byId(`result-${submission.id}`).textContent);
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
