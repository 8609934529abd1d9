// Practise: one quantity at a time. The server is sent the entries so far, and says how far they get.
import { $, $$, bringIntoView, complain, config, element, fill, redraw, say, setBusy, setValue, typeset } from "./dom.js";
import { practice } from "./requests.js";
import { answerTo, ask, known } from "./server.js";
import { state, update, within } from "./state.js";

const HELP = ["hint", "working"]; // by degrees
const UNTOUCHED = { draft: "", help: 0, asked: null };

const suits = (kind, method) => config.suited[kind]?.includes(method) ?? true;
const keyOf = ({ method, kind, difficulty }) => `${method} ${kind} ${difficulty}`;

/** Each recipe has its own, so that choosing another loses nothing. `asked` is the last action's request. */
const exerciseOf = (state) => ({ number: state.firstExercise, entries: [], ...UNTOUCHED, ...state.exercises[keyOf(state.recipe)] });

export function drawPractice(state) {
  const { number, entries, draft, help, asked } = exerciseOf(state);
  const { value: exercise, fault, isPending } = answerTo(practice(state.recipe, number, entries));
  const outcome = known(asked), isEntry = asked?.body.number === number;
  for (const field of $$("#recipe select")) setValue(field, state.recipe[field.name]);
  for (const option of $("#recipe").kind.options) option.hidden = option.disabled = !suits(option.value, state.recipe.method);
  setBusy($("#new"), isPending || (outcome.isPending && !isEntry));
  complain($("#recipe-error"), fault ?? (!isEntry && outcome.fault));
  $("#practice").hidden = !exercise;
  if (!exercise) return;
  for (const name of ["problem", "place", "prompt", "end"]) fill($(`#practice-${name}`), exercise[name]);
  redraw($("#done"), exercise.done, (done) => done.map(doneLine));
  Object.assign($("#progress"), { max: exercise.count, value: exercise.done.length });
  $("#due").hidden = !exercise.prompt;
  setValue($("#entry"), draft);
  setBusy($("#enter"), outcome.isPending && isEntry);
  const isTried = isEntry && asked.body.entries.at(-1) === draft;
  fill($("#remark"), isTried && outcome.value?.remark);
  complain($("#entry-error"), isTried && outcome.fault);
  fill($("#help-text"), HELP.slice(0, help).map((name) => exercise[name]).join(""));
  $("#help").hidden = help === HELP.length;
  $("#help").textContent = say(help ? "practise.show" : "practise.hint");
}

function doneLine([place, result], index, done) {
  const label = element("span", { className: "note" }, done[index - 1]?.[0] === place ? "" : typeset(place));
  return element("li", {}, label, element("span", { className: "tick", role: "img", ariaLabel: say("practise.right") }, "✓"), typeset(`<p>${result}</p>`));
}

const change = (recipe, values) => update(within("exercises", keyOf(recipe), values));

/** The exercise moves on only once the server has answered, so a failed request loses nothing. */
async function moveOn(number, entries) {
  const { recipe } = state, asked = practice(recipe, number, entries);
  change(recipe, { asked });
  const { value } = await ask(asked);
  if (value && !value.remark && state.exercises[keyOf(recipe)].asked === asked) change(recipe, { number, entries, ...UNTOUCHED });
  $("#entry").focus({ preventScroll: true });
}

$("#recipe").addEventListener("input", ({ target }) => {
  const recipe = { ...state.recipe, [target.name]: target.value };
  update({ recipe: suits(recipe.kind, recipe.method) ? recipe : { ...recipe, kind: "coupled" } });
});

$("#recipe").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { number, entries } = exerciseOf(state);
  if ($("#practice").hidden) await ask(practice(state.recipe, number, entries)); // the present one never came
  else await moveOn(number + 1, []);
  bringIntoView("#recipe-error", $("#practice"));
});

$("#due").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { number, entries, draft } = exerciseOf(state), { done } = known(practice(state.recipe, number, entries)).value;
  if (draft.trim()) await moveOn(number, [...entries.slice(0, done.length), draft]);
  $($("#due").hidden ? "#practice-end" : "#due").scrollIntoView({ block: "nearest" });
});

$("#entry").addEventListener("input", ({ target }) => change(state.recipe, { draft: target.value }));

$("#help").addEventListener("click", () => {
  change(state.recipe, { help: exerciseOf(state).help + 1 });
  $("#entry").focus({ preventScroll: true });
  $("#due").scrollIntoView({ block: "nearest" });
});
