// The problem that Solve and Check share: one of a set's questions, or the user's own.
import { $, $$, bringIntoView, complain, config, element, fill, redraw, say, setValue } from "./dom.js";
import * as requests from "./requests.js";
import { OWN, boxOf, isChecked, isSolved, isUsed, problemOf } from "./requests.js";
import { answerTo, ask, known } from "./server.js";
import { commit, state, type, update } from "./state.js";

const form = $("#problem"), fields = $$("#own [name]");

export function drawProblem(state) {
  const described = (state.isTyping ? known : answerTo)(requests.description(state));
  const isOwn = state.listed === OWN, target = $(isOwn ? "#reading" : "#statement");
  const isBehind = Boolean(requests.description(state) && !described.value && !described.fault);
  form.hidden = !state.listed;
  $("#own").hidden = !isOwn;
  $("#statement").hidden = isOwn;
  if (!isBehind || !isOwn) fill(target, described.value?.html); // so that the form does not jump at each key
  target.classList.toggle("old", isBehind);
  complain($("#problem-error"), !isBesideAField(described.fault, state) && described.fault);
  if (config.questions) drawQuestions(state);
  drawFields(state, described.value ?? {});
}

/** What a field comes to while it is empty. */
function defaultsOf(given, { hasSymbols, inMatrices }) {
  return {
    eps: given.rounds?.trim() || hasSymbols ? say("default.no-test") : "0.01",
    rounds: hasSymbols ? "2" : "1000",
    stop: config.byGradient.includes(given.method) ? "gradient" : "displacement",
    alpha: inMatrices ? "" : "coordinate",
  };
}

function drawFields(state, formula) {
  const defaults = defaultsOf(state.fields, formula), fault = faultOf(state);
  for (const field of fields) {
    const { name, options } = field, isFaulty = isBesideAField(fault, state) && fault.key === name;
    field.dataset.default = options ? (defaults[name] ?? options[0].value) : "";
    field.closest(".field").hidden = !isUsed(name, state.fields);
    setValue(field, state.fields[name] || field.dataset.default);
    field.ariaInvalid = String(isFaulty);
    complain($(`#${name}-error`), isFaulty && fault, field.labels[0].textContent);
  }
  for (const name of ["eps", "rounds"]) $(`#${name}-note`).textContent = say("default.if-empty", { value: defaults[name] });
  $("#alpha option[value='']").hidden = !formula.inMatrices;
  $("#more").open = state.hasMore || Boolean($("#more [aria-invalid='true']"));
  setValue($("#example"), Object.keys(config.examples).find((name) => isExample(name, state)) ?? "");
}

const isExample = (name, state) => requests.same(problemOf({ listed: OWN, fields: config.examples[name] }), problemOf(state));

/** That of the problem as it now stands, from whichever request met it. */
function faultOf(state) {
  const solving = state.tab === "solve" && isSolved(state) && requests.solution(state);
  const marking = state.tab === "check" && isChecked(state) && requests.marking(boxOf(state).checked);
  return answerTo(solving || marking).fault ?? known(requests.description(state)).fault;
}

export function isBesideAField(fault, state) {
  return state.listed === OWN && fields.some(({ name }) => name === fault?.key && isUsed(name, state.fields));
}

form.addEventListener("input", ({ target }) => {
  if (!fields.includes(target)) return;
  const value = target.value === target.dataset.default ? "" : target.value;
  type({ fields: { ...state.fields, [target.name]: value }, isDraft: true });
});

$("#more").addEventListener("toggle", ({ target }) => update({ hasMore: target.open }));

// A set's questions

function drawQuestions(state) {
  const { value: questions = config.questions, isPending } = answerTo(requests.questions(state.student, state.listed === OWN ? "" : state.listed));
  const titled = ({ id, title, student }) => [say("numbered", { id }), title, student].filter(Boolean).join(" · ");
  const options = [...(state.listed ? [] : [[say("id-first"), ""]]), ...questions.map((each) => [titled(each), each.number]), [say("own"), OWN]];
  if (!isPending) redraw($("#listed"), options, () => options.map(([text, value]) => element("option", { text, value })));
  setValue($("#listed"), state.listed);
  if (!$("#student")) return;
  const typed = state.typedStudent ?? state.student, refusal = known(requests.questions(typed, "")).fault;
  setValue($("#student"), typed);
  $("#student").ariaInvalid = String(refusal?.key === "student");
  complain($("#student-error"), refusal);
}

$("#listed")?.addEventListener("input", ({ target }) => commit({ listed: target.value }));

$("#student")?.addEventListener("input", ({ target }) => update({ typedStudent: target.value }));

$("#identity")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const student = $("#student").value, { value: questions } = await ask(requests.questions(student, ""));
  if (questions) commit({ student, listed: questions[0]?.number ?? "" });
  bringIntoView("#student-error", $("#statement"));
});
