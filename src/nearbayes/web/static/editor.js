// Makes a textarea a small Python editor: colours, line numbers, indentation and a saved draft.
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
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.requestSubmit();
  else if (event.key === "Enter") type(`\n${before.match(/^\s*/)[0]}${/^[^#]*[:([{]\s*(#.*)?$/.test(before) ? INDENT : ""}`);
  else if (event.key === "Tab" && (selecting || event.shiftKey)) shiftLines(area, event.shiftKey);
  else if (event.key === "Tab") type(INDENT.slice(before.length % 4));
  else if (event.key === "Backspace" && !selecting && /^( {4})+$/.test(before)) shiftLines(area, true);
  else return;
  event.preventDefault();
}

// What differs from the server's text is a draft. Without one, the editor follows the server.
function keepDraft(area) {
  const key = `nearbayes/${area.dataset.draft}`;
  const notice = area.form.querySelector("[data-drafted]");
  const onServer = () => document.querySelector("#sent input")?.value ?? area.defaultValue;
  let known = onServer();
  area.value = localStorage.getItem(key) ?? area.value;
  area.addEventListener("input", () => {
    notice.hidden = area.value === known;
    if (notice.hidden) localStorage.removeItem(key);
    else localStorage.setItem(key, area.value);
  });
  document.addEventListener("swapped", () => {
    if (area.value === known && known !== onServer()) area.value = onServer();
    known = onServer();
    area.dispatchEvent(new Event("input"));
  });
  notice.querySelector("button").addEventListener("click", () => {
    area.focus();
    area.select();
    type(known);
  });
}

for (const editor of document.querySelectorAll(".editor")) {
  const [gutter, copy, area] = editor.children;
  const paint = (code) => {
    copy.replaceChildren(coloured(code));
    gutter.textContent = code.split("\n").map((_, n) => n + 1).join("\n");
  };
  if (!area) {
    paint(copy.textContent);
    continue;
  }
  try {
    keepDraft(area);
  } catch {
    // The browser forbids storage. The editor works without a draft.
  }
  let leaving = false; // after Escape, Tab moves the focus on
  area.addEventListener("keydown", (event) => {
    if (event.isComposing || event.key === "Shift") return;
    if (!(leaving && event.key === "Tab")) edit(area, event);
    leaving = event.key === "Escape";
  });
  area.addEventListener("input", () => paint(area.value));
  editor.classList.add("live");
  area.dispatchEvent(new Event("input"));
}
