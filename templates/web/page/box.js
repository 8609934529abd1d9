// The working box. A copy of its text lies under it, line for line, and carries the numbers and the marks.
import { $, element, fill, say, setValue } from "./dom.js";
import { boxOf, readings } from "./requests.js";
import { answerTo, known } from "./server.js";
import { state, type, update, within } from "./state.js";

const LONGEST_READ_WHOLE = 20_000; // characters; of a longer text, only the current line is sent to be read
const SIGNS = { right: "✓", follows: "→", wrong: "✗", unchecked: "?" };
const box = $("#working"), copy = $("#lines");

export function drawBox(state, marks) {
  const { text } = boxOf(state), lines = text.split("\n"), caret = Math.min(state.caret, lines.length);
  setValue(box, text);
  while (copy.childElementCount > lines.length) copy.lastElementChild.remove();
  const rows = [...copy.children];
  for (const [index, line] of lines.entries()) {
    const row = rows[index] ?? copy.appendChild(element("div")), verdict = marks[index + 1]?.verdict ?? "";
    const kind = `${verdict} ${index + 1 === caret ? "current" : ""}`.trim();
    if (row.textContent !== line) row.textContent = line;
    if (row.className !== kind) Object.assign(row, { className: kind }).dataset.sign = SIGNS[verdict] ?? "";
  }
  drawReading(state, text, lines[caret - 1], caret);
  fill($("#line-remark"), marks[caret]?.remark);
}

function drawReading(state, text, line, number) {
  const isWhole = text.length <= LONGEST_READ_WHOLE, request = line.trim() && readings(state, isWhole ? text : line);
  const { value, fault } = (state.isTyping ? known : answerTo)(request), isBehind = Boolean(request && !value && !fault);
  $("#line").classList.toggle("old", isBehind);
  if (isBehind) return;
  const reading = value?.[isWhole ? number : 1];
  $("#line-label").textContent = value ? say(reading ? "check.read-as" : "check.words", { number }) : "";
  fill($("#line-reading"), reading && `<p>${reading}</p>`);
}

const caretLine = () => box.value.slice(0, box.selectionStart).split("\n").length;

box.addEventListener("input", () => type({ ...within("boxes", state.listed, { text: box.value }), caret: caretLine() }));

document.addEventListener("selectionchange", () => {
  if (document.activeElement === box && box.value === boxOf(state).text && caretLine() !== state.caret) update({ caret: caretLine() });
});
