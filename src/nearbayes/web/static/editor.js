// Makes a textarea a small Python editor: colours, line numbers, indentation and a marked line.
import { keepDrafts, savedCode } from "/static/drafts.js";

const INDENT = "    ";
const TOKENS = new RegExp(
  [
    /(?<comment>#.*)/,
    /(?<string>"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)/,
    /\b(?<keyword>and|as|assert|break|class|continue|def|del|elif|else|except|False|finally|for|from|global|if|import|in|is|lambda|None|not|or|pass|raise|return|True|try|while|with|yield)\b/,
    /\b(?<numeral>\d[\w.]*)/,
    /\b(?<name>\w+)(?=\()/,
  ].map((pattern) => pattern.source).join("|"),
  "g",
);

function coloured(code) {
  const pieces = new DocumentFragment();
  let done = 0;
  for (const { 0: textContent, index, groups } of code.matchAll(TOKENS)) {
    const className = Object.keys(groups).find((kind) => groups[kind]);
    const span = Object.assign(document.createElement("span"), { className, textContent });
    pieces.append(code.slice(done, index), span);
    done = index + textContent.length;
  }
  pieces.append(`${code.slice(done)} `);
  return pieces;
}

// Unlike setting the value, this keeps the undo history.
const type = (text) => document.execCommand(text ? "insertText" : "delete", false, text);
const lineStart = (area) => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

function shiftLines(area, outwards) {
  const { value, selectionStart, selectionEnd } = area;
  const start = lineStart(area);
  const last = Math.max(selectionStart, selectionEnd - 1);
  const end = `${value}\n`.indexOf("\n", last);
  const before = value.slice(start, end);
  const after = outwards ? before.replace(/^ {1,4}/gm, "") : before.replace(/^(?=.)/gm, INDENT);
  if (after === before) return;
  area.setSelectionRange(start, end);
  type(after);
  const caret = Math.max(start, selectionStart + after.length - before.length);
  if (selectionStart === selectionEnd) area.setSelectionRange(caret, caret);
  else area.setSelectionRange(start, start + after.length);
}

function edit(area, event) {
  const before = area.value.slice(lineStart(area), area.selectionStart);
  const selecting = area.selectionStart !== area.selectionEnd;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.querySelector("[data-run]")?.click();
  else if (event.key === "Enter") type(`\n${before.match(/^\s*/)[0]}${/^[^#]*[:([{]\s*(#.*)?$/.test(before) ? INDENT : ""}`);
  else if (event.key === "Tab" && (selecting || event.shiftKey)) shiftLines(area, event.shiftKey);
  else if (event.key === "Tab") type(INDENT.slice(before.length % 4));
  else if (event.key === "Backspace" && !selecting && /^( {4})+$/.test(before)) shiftLines(area, true);
  else return;
  event.preventDefault();
}

// The code may have been edited since `line` was reported. Find the nearest line with its text.
function lineNow(line, then, now) {
  const [wanted, lines] = [then.split("\n")[line - 1], now.split("\n")];
  const same = lines.flatMap((text, index) => (text === wanted ? [index + 1] : []));
  return same.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? Math.min(line, lines.length);
}

function markLine(editor, line) {
  const [gutter, , area] = editor.children;
  const height = parseFloat(getComputedStyle(gutter).lineHeight);
  editor.dataset.marked = line;
  editor.style.setProperty("--marked", line - 1);
  editor.scrollTo(0, line * height - editor.clientHeight / 2);
  editor.scrollIntoView({ block: "nearest" });
  if (!area) return;
  const lines = area.value.split("\n");
  const caret = lines.slice(0, line).join("\n").length - lines[line - 1].trimStart().length;
  area.setSelectionRange(caret, caret);
  if (matchMedia("(pointer: fine)").matches) area.focus({ preventScroll: true }); // no keyboard over the line
}

// Make each `data-line` under `selector` mark its line. `source` gives the code that it counts in.
export function linkLines(selector, source) {
  document.addEventListener("click", (event) => {
    const line = Number(event.target.closest(`${selector} [data-line]`)?.dataset.line);
    const editor = document.querySelector(".editor");
    if (!line || !editor) return;
    event.preventDefault();
    const area = editor.querySelector("textarea");
    markLine(editor, area ? lineNow(line, source(), area.value) : line);
  });
}

function makeEditable(editor, area, paint) {
  let leaving = false; // after Escape, Tab moves the focus on
  area.addEventListener("keydown", (event) => {
    // Safari ends a composition before its last key, which still has the code 229.
    if (event.isComposing || event.keyCode === 229 || event.key === "Shift") return;
    if (!(leaving && event.key === "Tab")) edit(area, event);
    leaving = event.key === "Escape";
  });
  area.addEventListener("compositionstart", () => editor.classList.add("composing"));
  area.addEventListener("compositionend", () => editor.classList.remove("composing"));
  area.addEventListener("input", () => {
    delete editor.dataset.marked;
    paint(area.value);
  });
  editor.classList.add("live");
  keepDrafts(area);
}

for (const editor of document.querySelectorAll(".editor")) {
  const [gutter, copy, area] = editor.children;
  const paint = (code) => {
    copy.replaceChildren(coloured(code));
    gutter.textContent = code.split("\n").map((_, n) => n + 1).join("\n");
  };
  if (area) makeEditable(editor, area, paint);
  else paint(copy.textContent);
}
linkLines("[data-feedback]", savedCode);

// Feedback is also written to files, where a place links to nothing. Here it becomes a link.
function wrapPlaces() {
  for (const place of document.querySelectorAll("[data-feedback] div[data-line]:not(:has(a))")) {
    const link = Object.assign(document.createElement("a"), { href: `#line-${place.dataset.line}` });
    link.append(...place.childNodes);
    place.append(link);
  }
}
document.addEventListener("swapped", wrapPlaces);
wrapPlaces();
