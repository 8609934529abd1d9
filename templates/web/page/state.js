// The one state. It holds what the user has given, and never a result: server.js keeps those, each under its input.
import { $$, config, lang } from "./dom.js";
import { OWN, problemOf } from "./requests.js";

const PAUSE = 250; // milliseconds without a key, after which typing has ended
const TABS = $$("[data-tab]").map((button) => button.dataset.tab);

/** What the browser's tab keeps. It is no part of the history, so going back cannot lose it. */
const KEPT = {
  student: "",
  boxes: {}, // by question: its text, the texts that files replaced, and what was last checked
  recipe: { method: "coordinate", kind: "coupled", difficulty: "medium" },
  exercises: {}, // by recipe
  firstExercise: Math.floor(Math.random() * 1e6),
};

export let state = {
  ...KEPT,
  tab: TABS[0],
  listed: OWN, // or the number of a set's question, or "" until there is one
  fields: {},
  solved: null, // the problem whose solution is shown
  window: null, // the part of the plane that its figure should keep to
  shown: null, // how many of its searches, while stepping through
  rival: "",
  typedStudent: null,
  files: {}, // by question
  downloads: [],
  hasMore: false,
  caret: 1,
  isTyping: false,
  isDraft: false, // the problem has been edited since the last action
  isKept: true,
};

let draw, pause;

export function update(changes = {}) {
  state = { ...state, ...changes };
  if (Object.keys(changes).some((name) => name in KEPT)) keep();
  if (!state.isTyping) writeAddress();
  draw(state);
}

/** A change by a key. Previews and the address wait until the typing ends. */
export function type(changes) {
  clearTimeout(pause);
  pause = setTimeout(() => update({ isTyping: false }), PAUSE);
  update({ ...changes, isTyping: true });
}

/** An action. Back returns to where it leaves the page. */
export function commit(changes) {
  if (state.isTyping) update({ isTyping: false });
  update({ ...changes, isDraft: false });
}

/** The change that gives one entry of a table, such as `boxes`, these values. */
export const within = (table, key, values) => ({ [table]: { ...state[table], [key]: { ...state[table][key], ...values } } });

function keep() {
  try {
    sessionStorage.setItem("cdtutor", JSON.stringify(Object.fromEntries(Object.keys(KEPT).map((name) => [name, state[name]]))));
    state.isKept = true;
  } catch {
    state.isKept = false; // the storage is full, or forbidden
  }
}

function kept() {
  try {
    return JSON.parse(sessionStorage.getItem("cdtutor"));
  } catch {
    return null;
  }
}

// The address holds the tab and the problem.

export function addressOf(state, language = lang) {
  const own = config.questions && state.listed === OWN ? { listed: OWN } : {};
  return `?${new URLSearchParams({ ...own, ...problemOf(state), tab: state.tab, lang: language })}`;
}

/** One run of edits is one entry of the history. */
function writeAddress() {
  const address = addressOf(state), entry = { tab: state.tab, isDraft: state.isDraft }, last = history.state;
  const isNew = address !== location.search && last && !(last.isDraft && entry.isDraft && last.tab === entry.tab);
  if (isNew) history.pushState(entry, "", address);
  else if (address !== location.search || last?.isDraft !== entry.isDraft) history.replaceState(entry, "", address);
}

function readAddress() {
  const { tab, listed, ...fields } = Object.fromEntries(new URLSearchParams(location.search));
  if (fields.lipschitz) fields.line_search ??= "lipschitz";
  const first = config.questions && !fields.objective ? (config.questions[0]?.number ?? "") : OWN;
  const place = { tab: TABS.includes(tab) ? tab : TABS[0], listed: (config.questions && listed) || first, fields };
  const isWhole = place.listed === OWN ? fields.objective && fields.start : listed;
  state = { ...state, ...place, isDraft: false, isTyping: false };
  history.replaceState({ tab: state.tab, isDraft: false }, "", addressOf(state));
  update({ ...opened(fields), solved: isWhole ? problemOf(state) : null });
}

/** The changes that put a whole problem in the form. */
export function opened(fields) {
  const hasMore = $$("#more [name]").some((field) => fields[field.name]);
  return { fields, hasMore, window: null, shown: null, downloads: [] };
}

function load() {
  state = { ...state, ...kept() };
  keep();
  readAddress();
}

export function begin(drawPage) {
  draw = drawPage;
  addEventListener("popstate", readAddress);
  // A page that the browser has kept for Back knows nothing of what was typed since.
  addEventListener("pageshow", ({ persisted }) => persisted && load());
  load();
}
