// What each part of the page asks the server, as a function of the state.
import { $$, config } from "./dom.js";

export const OWN = "own";
const FIELDS = $$("#own [name]").map((field) => field.name);

export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** Whether the run would use this field. One that it would not use is neither shown nor sent. */
export function isUsed(name, fields) {
  const given = (name) => Boolean(fields[name]?.trim()) && isUsed(name, fields);
  if (config.users[name] && !config.users[name].includes(fields.method || "coordinate")) return false;
  if (name === "alpha" || name === "order") return !given("directions");
  if (name === "seed" || name === "weights") return fields.rule === "random";
  if (name === "lipschitz") return fields.line_search === "lipschitz";
  if (name === "strict") return given("eps") || !given("rounds");
  return true;
}

export function problemOf({ listed, fields }) {
  if (listed !== OWN) return listed ? { listed } : {};
  return Object.fromEntries(FIELDS.filter((name) => fields[name]?.trim() && isUsed(name, fields)).map((name) => [name, fields[name]]));
}

/** Only what decides how the formula and the student's lines are read. */
function formulaOf(state) {
  const { listed, objective, variables, parameters, start } = problemOf(state);
  return listed || objective ? { listed, objective, variables, parameters, start } : null;
}

const request = (path, body) => (body ? { path, body } : null);

export const questions = (student, listed) => request("api/questions", { student, listed });

export const description = (state) => request(state.listed === OWN ? "api/read" : "api/state", formulaOf(state));

export const solution = ({ solved, window }) => request("api/solve", solved && { ...solved, window });

export const isSolved = (state) => same(state.solved, problemOf(state));

export const comparison = ({ solved, window, rival }) => request("api/compare", rival && { ...solved, window, rival });

export const boxOf = (state) => ({ text: "", earlier: [], checked: null, ...state.boxes[state.listed] });

export const marking = (checked) => request("api/check", checked && { ...checked.problem, text: checked.text, reveal: checked.reveal });

export function isChecked(state) {
  const { text, checked } = boxOf(state);
  return checked?.text === text && same(checked.problem, problemOf(state));
}

export const readings = (state, text) => request("api/lines", formulaOf(state) && text.trim() && { ...formulaOf(state), text });

export const practice = (recipe, number, entries) => request("api/practise", { ...recipe, number, entries });
