/** The list of the class, and finding someone in it. Names only ever become text. */

const [list, find] = ["entries", "find"].map((id) => document.getElementById(id));
const entries = new Map(); // by number, in the list's order
const items = new Map();
let current, choose, foresee;

export const entry = (number) => entries.get(number);
export const all = () => [...entries.values()];
export const percent = (score) => (score === null ? "" : `${Math.round(100 * score)}%`);

export function update(next) {
  if (JSON.stringify(entries.get(next.number)) === JSON.stringify(next)) return;
  entries.set(next.number, next);
  if (!items.has(next.number)) items.set(next.number, list.appendChild(document.createElement("li")));
  const item = items.get(next.number);
  const texts = [next.name || next.student, percent(next.score), next.name ? next.student : "", next.label];
  item.replaceChildren(...texts.map((textContent) => Object.assign(document.createElement("bdi"), { textContent })));
  item.dataset.number = next.number;
  item.title = `${next.student} ${next.name}`;
  item.classList.toggle("open", next.open);
}

export function replace(listed) {
  const numbers = new Set(listed.map(({ number }) => number));
  for (const number of [...entries.keys()].filter((number) => !numbers.has(number))) {
    items.get(number).remove();
    for (const map of [items, entries]) map.delete(number);
  }
  listed.forEach(update);
}

export function select(number) {
  items.get(current)?.removeAttribute("aria-current");
  items.get((current = number))?.setAttribute("aria-current", "true");
  items.get(number)?.scrollIntoView({ block: "nearest" });
}

/** Everyone else, from the one after this, round the list. */
export function after(number) {
  const at = all().findIndex((each) => each.number === number);
  return [...all().slice(at + 1), ...all().slice(0, Math.max(at, 0))];
}

/** Until Enter or Escape, the list is of those who match what is typed. `then` is given the chosen one. */
export function ask(prompt, fits, then) {
  choose = { fits, then, prompt: choose?.prompt ?? find.placeholder };
  find.placeholder = prompt;
  find.focus();
  narrow();
}

/** `ahead` is told of the one whom Enter would choose. */
export function onChoice(open, ahead) {
  foresee = ahead;
  find.addEventListener("focus", () => choose ?? ask(find.placeholder, () => true, open));
  list.addEventListener("mousedown", (event) => event.target !== list && event.preventDefault());
  list.addEventListener("click", (event) => {
    const item = event.target.closest("li");
    if (item) chosen(item, choose?.then ?? open);
  });
}

function chosen(item, then) {
  find.blur();
  then(entries.get(Number(item.dataset.number)));
}

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const shown = () => [...list.children].filter((item) => !item.hidden);

function narrow() {
  const words = plain(find.value).split(/\s+/);
  for (const [number, each] of entries) {
    const text = plain(`${each.student} ${each.name}`);
    items.get(number).hidden = Boolean(choose) && !(choose.fits(each) && words.every((word) => text.includes(word)));
  }
  // An id that is typed in full outranks those that only contain it, and of namesakes none is taken for granted.
  const whole = shown().find((item) => plain(entries.get(Number(item.dataset.number)).student) === words[0]);
  highlight(find.value && (whole ?? (shown().length === 1 && shown()[0])));
}

function highlight(item) {
  list.querySelector(".chosen")?.classList.remove("chosen");
  if (!item) return;
  item.classList.add("chosen");
  foresee(Number(item.dataset.number));
  item.scrollIntoView({ block: "nearest" });
}

find.addEventListener("input", narrow);
find.addEventListener("blur", () => {
  if (!document.hasFocus()) return; // the teacher has gone to look the student up
  [find.placeholder, find.value, choose] = [choose.prompt, "", undefined];
  narrow();
  select(current);
});
find.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const item = list.querySelector(".chosen");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) highlight(shown()[Math.max(shown().indexOf(item) + step, 0)] ?? item);
  else if (event.key === "Enter") item ? chosen(item, choose.then) : highlight(shown()[0]);
  else if (event.key === "Escape") find.blur();
  else return;
  event.preventDefault();
  event.stopPropagation();
});
