// Small parts of the page. Text enters the document through `make` and `fill` alone.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Spells out the characters that hide or reorder the text around them.
 * @param {string} text
 */
function visible(text) {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    if (character === "\r") return "\\r";
    return code < 0x80 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u{${code.toString(16)}}`;
  });
}

/**
 * @template {HTMLElement} E
 * @param {E} element
 * @param {Child[]} children
 */
function fill(element, children) {
  element.replaceChildren();
  for (const child of children) {
    if (child) element.append(typeof child === "string" ? visible(child) : child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 */
function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  return fill(element, children);
}

/**
 * @param {string} classes
 * @param {() => void} action
 * @param {Child[]} children
 */
function button(classes, action, ...children) {
  const element = make("button", classes, ...children);
  element.type = "button";
  element.addEventListener("click", action);
  return element;
}

/** @param {Verdict} verdict */
function badge(verdict) {
  const element = make("span", `badge ${verdict}`, verdict);
  element.title = VERDICTS[verdict];
  return element;
}

/**
 * A bar whose whole length is `whole`.
 * @param {number} part
 * @param {number} whole
 * @param {string} classes
 */
function bar(part, whole, classes) {
  const filled = make("span", "");
  filled.style.width = `${Math.min(100, (100 * part) / whole)}%`;
  return make("span", `bar ${classes}`, part > 0 && filled);
}

/**
 * @param {number} number
 * @param {string} one
 * @param {string} [many]
 */
function count(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

/** @param {number} ms */
function showTime(ms) {
  if (ms < 0.95) return `${ms.toFixed(1)} ms`;
  return ms < 999.5 ? `${ms.toFixed(0)} ms` : `${Math.round(ms / 10) / 100} s`;
}

/**
 * To two decimals, unless that would make it look whole.
 * @param {number} points
 */
function showPoints(points) {
  const short = Number(points.toFixed(2));
  return String(Number.isInteger(short) ? Number(points.toFixed(6)) : short);
}

/** @param {number} bytes */
function showSize(bytes) {
  const power = bytes < 2 ** 10 ? 0 : bytes < 2 ** 20 ? 1 : 2;
  return `${Math.round((10 * bytes) / 1024 ** power) / 10} ${["B", "KiB", "MiB"][power]}`;
}

/** @param {number} kib */
function showMemory(kib) {
  return showSize(kib * 1024);
}
