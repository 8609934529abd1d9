/** The desk. Keys join one queue, so none is lost or overtakes another however fast they come. */

import * as roll from "./desk-class.js";
import * as pages from "./desk-pages.js";

const $ = (id) => document.getElementById(id);
const words = JSON.parse($("words").textContent);
const lang = document.documentElement.lang;
const [marking, key] = [$("marking"), $("key")];
const POLL = 1500; // milliseconds
const PAUSE = 250; // in typing, after which it is saved
const DRAWING = 200; // in which a script is drawn, before the next ones take the processor

let shown; // the entry on the desk, as the teacher sees it
let cursor; // a row of the marking
let stage = "current";
let queue = Promise.resolve();
let waiting = 0;
let turn = 0; // counts what has been queued
let typing = {}; // the field that was last saved, and the revision that this made
const unsaved = new Set(); // fields
const ahead = new Map(); // scripts that were fetched before they are wanted, by number
const decided = { undo: [], redo: [] }; // whom this tab's steps were about

// Talking to the server

async function call(path, order) {
  const request = order && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(order) };
  const response = await fetch(`${path}?lang=${lang}`, request).catch(() => undefined);
  if (response?.status === 503) return call(path, order); // it waited behind a slow script, and was not begun
  const answer = await response?.json().catch(() => undefined);
  if (response?.ok && answer) return answer;
  throw Object.assign(new Error(answer?.error ?? words[order ? "not-saved" : "stopped"]), { status: response?.status });
}

/** After a failure the keys behind it are dropped, as they were meant for what should have followed. */
function later(work) {
  const mine = ++turn;
  waiting++;
  document.body.ariaBusy = true;
  queue = queue
    .then(() => mine > later.dropped && work())
    .catch((error) => {
      later.dropped = turn;
      $("message").textContent = error.message;
    })
    .finally(() => {
      document.body.ariaBusy = --waiting > 0;
      showProgress();
    });
}
later.dropped = 0;

/** The server has escaped all text. Its few inline styles come as data, which the security policy allows. */
function parsed(html) {
  const element = Object.assign(document.createElement("div"), { innerHTML: html });
  for (const part of element.querySelectorAll("[data-style]")) part.style.cssText = part.dataset.style;
  return element;
}

async function fetched(number) {
  const script = await call(`scripts/${number}`);
  const address = (path) => `scripts/${number}/${path}?${script.entry.revision}`;
  return { ...script, work: pages.prepared(parsed(script.work), address) };
}

function foresee(number) {
  if (!ahead.has(number)) ahead.set(number, fetched(number).catch(() => undefined));
}

function fetchAhead() {
  const others = roll.after(shown.number);
  const wanted = [...others.filter(({ open }) => open).slice(0, 2), ...others.slice(0, 1)].map(({ number }) => number);
  for (const number of ahead.keys()) if (!wanted.includes(number)) ahead.delete(number);
  wanted.forEach(foresee);
}

async function open(number) {
  const early = await ahead.get(number);
  ahead.delete(number);
  const script = early && early.entry.revision === roll.entry(number)?.revision ? early : await fetched(number);
  pages.show(script.work);
  marking.replaceChildren(...parsed(script.marking).children);
  key.replaceChildren(...parsed(script.key).children);
  marking.scrollTo(0, 0);
  unsaved.clear();
  present(script.entry);
  roll.select(number);
  history.replaceState(null, "", `#${number}`);
  move(rows().find(isOpen) ?? marking.querySelector(".wrong[data-kind]") ?? marking.querySelector(".missing") ?? rows()[0]);
  setTimeout(fetchAhead, DRAWING);
}

async function send(order) {
  const before = shown.revision;
  const answer = await call(`scripts/${shown.number}`, { revision: before, question: question().dataset.question, ...order })
    .catch(async (error) => {
      if (error.status === 409) await reopen();
      throw error;
    });
  refill(parsed(answer.marking));
  present(answer.entry);
  const isStep = shown.revision !== before;
  if (isStep) stage = "behind";
  if (isStep && !order.amends && !(order.do in decided)) [decided.undo, decided.redo] = [[...decided.undo, shown.number], []];
  return isStep;
}

/** What was being typed is put back, to be saved again or not. */
async function reopen() {
  const typed = [...unsaved].map((field) => [field.closest("section").dataset.question, field.dataset.field, field.value]);
  await open(shown.number);
  for (const [id, name, value] of typed) {
    const field = section(id)?.querySelector(`[data-field="${name}"]`);
    if (!field) continue;
    unsaved.add(Object.assign(field, { value }));
    field.focus();
  }
}

async function poll() {
  const [asked, wasIdle] = [turn, !waiting];
  try {
    const listing = await call("class");
    if (asked !== turn || !wasIdle) return; // it may be older than a decision
    roll.replace(listing.entries);
    stage = listing.stage;
    $("fault").textContent = listing.fault ? `${words.unpublished} ${listing.fault}` : "";
    fill($("results"), "p", stage === "current" ? listing.results : [words[`stage.${stage}`]]);
    fill($("comments"), "option", listing.comments);
    const isOutdated = shown && roll.entry(shown.number)?.revision !== shown.revision;
    if (isOutdated && roll.entry(shown.number) && !unsaved.size && !marking.querySelector("input:focus, textarea:focus")) {
      later(() => open(shown.number));
    }
  } catch (error) {
    [stage, $("fault").textContent] = ["stopped", error.message];
  } finally {
    showProgress();
  }
}

// Showing

function fill(parent, tag, texts) {
  if (parent.textContent === texts.join("")) return;
  parent.replaceChildren(...texts.map((textContent) => Object.assign(document.createElement(tag), { textContent })));
}

function showProgress() {
  const all = roll.all().filter(({ status }) => status !== "missing");
  const left = all.filter(({ open }) => open).length;
  $("left").textContent = words.left.replace("{left}", left).replace("{all}", all.length);
  Object.assign($("progress"), { max: all.length || 1, value: all.length - left });
  $("saved").textContent = words[`stage.${unsaved.size && stage !== "stopped" ? "typing" : stage}`];
  $("saved").className = stage === "failed" || stage === "stopped" ? "failed" : "";
}

function present(entry) {
  roll.update((shown = entry));
  $("who").textContent = `${entry.name} ${entry.student}`.trim();
  $("score").textContent = roll.percent(entry.score);
  Object.assign($("status"), { textContent: entry.label, className: entry.open ? "open" : "" });
  pages.unmark();
  for (const row of marking.querySelectorAll('[data-kind="line"]')) {
    const marks = { verdict: row.classList[0], sign: row.querySelector(".sign").textContent };
    for (const line of linesOf(row)) Object.assign(line.dataset, marks);
  }
  marking.querySelectorAll("textarea").forEach(grow);
}

/** Fields stay in place, so that typing goes on undisturbed. */
function refill(fresh) {
  const [id, kind, on] = [question().dataset.question, cursor?.dataset.kind, cursor?.dataset.on];
  const pairs = (selector) => {
    const others = fresh.querySelectorAll(selector);
    return [...marking.querySelectorAll(selector)].map((old, index) => [old, others[index]]);
  };
  for (const [old, next] of pairs("[data-region]")) old.replaceWith(next);
  for (const [old, next] of pairs(".copying")) old.hidden = next.hidden;
  for (const [old, next] of pairs("[data-field]")) if (old !== document.activeElement && !unsaved.has(old)) old.value = next.value;
  const own = [...section(id).querySelectorAll("[data-kind]")];
  cursor = own.find((row) => row.dataset.kind === kind && row.dataset.on === on) ?? own[0];
  cursor?.classList.add("here");
}

const grow = (area) => (area.rows = area.value.split("\n").length);
const section = (id, pane = marking) => [...pane.children].find((each) => each.dataset.question === id);
const question = () => cursor?.closest("section") ?? marking.firstElementChild;
const rows = () => [...marking.querySelectorAll("[data-kind]")].filter((row) => row.offsetParent);
const isOpen = (row) => row.classList.contains("open");
const linesOf = (row) => pages.lines(row.closest("section").firstElementChild.dataset.file, row.dataset.on);

/** The student's line and the key's search come into view with it. */
function move(row) {
  cursor?.classList.remove("here");
  cursor = row;
  const kind = row?.dataset.kind;
  const usable = { right: kind, wrong: kind && kind !== "file", aside: kind === "line" || !shown.student, edit: kind === "line" || kind === "part", all: kind, nothing: kind, comment: kind };
  for (const [name, is] of Object.entries(usable)) document.querySelector(`[data-action="${name}"]`).disabled = !is;
  document.querySelector('[data-action="give"]').hidden = Boolean(shown.student);
  pages.point(kind === "line" ? linesOf(row) : []);
  if (!row) return;
  row.classList.add("here");
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
  if (kind === "file") pages.showFile(row.dataset.on);
  const own = section(question().dataset.question, key);
  const mark = own.querySelector(`[data-search="${row.dataset.search}"]`) ?? own.querySelector('[data-search="end"]');
  key.scrollTop = (row.dataset.search ? (mark?.nextElementSibling ?? own) : own).offsetTop - own.firstElementChild.offsetHeight;
}

function step(by) {
  const all = rows();
  move(all[all.indexOf(cursor) + by] ?? cursor);
}

/** To the next row that waits, if there is one. */
function onwards() {
  const all = rows();
  move([...all.slice(all.indexOf(cursor) + 1), ...all].find(isOpen) ?? cursor);
}

// Deciding

async function rule(text) {
  if (!shown.student) return text === "aside" && send({ do: "dismiss" });
  const { kind, on } = cursor?.dataset ?? {};
  if (!kind || (text === "aside" && kind !== "line") || (text === "wrong" && kind === "file")) return;
  await send({ do: kind, on, text });
  text ? onwards() : move(cursor);
}

async function sweep(order) {
  if (!shown.student) return;
  await send({ do: order });
  onwards();
}

function edit(first) {
  const { kind, on, text } = cursor?.dataset ?? {};
  if (kind !== "line" && kind !== "part") return;
  const field = Object.assign(document.createElement("input"), { value: first ?? text, spellcheck: false, ariaLabel: words[`edit.${kind}`] });
  Object.assign(field.dataset, { field: kind === "line" ? "retype" : kind, on });
  cursor.querySelector("input")?.remove();
  cursor.append(field);
  field.focus();
  if (first) unsaved.add(field);
  else if (kind === "part") field.select();
}

function write(name) {
  const field = question().querySelector(`[data-field="${name}"]`);
  if (!field?.offsetParent) return;
  field.focus();
  field.setSelectionRange(name === "mark" ? 0 : field.value.length, field.value.length);
}

const isLive = (field) => ["points", "comment"].includes(field.dataset.field);

async function save(field) {
  const { field: name, on } = field.dataset;
  if (!unsaved.has(field)) return;
  const [text, amends] = [field.value, typing.field === field && typing.revision === shown.revision];
  const order = { do: name, question: field.closest("section").dataset.question, on, text, amends };
  if (on) field.readOnly = true;
  const isStep = await send(order)
    .catch((error) => {
      field.focus(); // to mend it, or to leave it with Escape
      throw error;
    })
    .finally(() => (field.readOnly = false));
  if (isStep && isLive(field)) typing = { field, revision: shown.revision };
  if (field.value === text) unsaved.delete(field);
}

/** Whatever is typed is saved before anything else is done. */
function act(action) {
  later(async () => {
    $("message").textContent = "";
    for (const field of unsaved) await save(field);
    await action();
  });
}

async function finish() {
  try {
    if (shown.open) await send({ do: "finish" });
  } catch (error) {
    if (error.status === 400) move(rows().find(isOpen) ?? cursor);
    throw error;
  }
  const next = roll.after(shown.number).find(({ open }) => open);
  if (next) return open(next.number);
  fill($("results"), "p", [words[`stage.${stage}`]]);
  $("done").showModal();
}

/** It goes back to whoever this tab last decided on. */
async function travel(way, back) {
  const number = decided[way].at(-1) ?? shown.number;
  if (number !== shown.number) await open(number);
  if (await send({ do: way })) decided[back].push(number);
  decided[way].pop();
  move(cursor);
}

function give() {
  if (shown.student) return;
  const stray = shown.number;
  roll.ask(words.whose, ({ student }) => student, ({ student, number }) => act(async () => {
    if (shown.number !== stray) return;
    await send({ do: "give", text: student });
    ahead.delete(number);
    await open(number);
  }));
}

const beside = (index) => {
  const other = roll.after(shown.number).at(index);
  return other && open(other.number);
};

const decisions = {
  right: () => rule("right"),
  wrong: () => rule("wrong"),
  aside: () => rule("aside"),
  unsettle: () => rule(""),
  all: () => sweep("all"),
  rest: () => sweep("rest"),
  nothing: () => sweep("nothing"),
  keep: () => sweep("keep"),
  clear: () => send({ do: "clear" }).then(onwards),
  undo: () => travel("undo", "redo"),
  redo: () => travel("redo", "undo"),
  finish,
};
const movements = {
  down: () => step(1),
  up: () => step(-1),
  next: () => beside(0),
  previous: () => beside(-1),
  lines: () => document.body.classList.toggle("every-line"),
};
const openings = {
  edit: () => edit(),
  points: () => write("points"),
  comment: () => write("comment"),
  mark: () => write("mark"),
  find: () => $("find").focus(),
  give,
};
const views = {
  larger: () => pages.magnify(1.25),
  smaller: () => pages.magnify(0.8),
  turn: pages.turn,
  pageDown: () => pages.scroll(0, 0.8),
  pageUp: () => pages.scroll(0, -0.8),
  panDown: () => pages.scroll(0, 0.15),
  panUp: () => pages.scroll(0, -0.15),
  panRight: () => pages.scroll(0.15, 0),
  panLeft: () => pages.scroll(-0.15, 0),
  keyDown: () => key.scrollBy(0, 0.7 * key.clientHeight),
  keyUp: () => key.scrollBy(0, -0.7 * key.clientHeight),
  help: () => $("help").showModal(),
};
const KEYS = {
  r: "right", w: "wrong", s: "aside", Backspace: "unsettle", a: "all", "⇧a": "rest", z: "nothing", y: "keep", "⇧Backspace": "clear",
  u: "undo", "⇧u": "redo", "^z": "undo", "^⇧z": "redo", Enter: "finish",
  j: "down", ArrowDown: "down", k: "up", ArrowUp: "up", n: "next", ArrowRight: "next", p: "previous", ArrowLeft: "previous", l: "lines",
  e: "edit", t: "points", c: "comment", m: "mark", "/": "find", g: "give",
  "+": "larger", "=": "larger", "-": "smaller", o: "turn", " ": "pageDown", "⇧ ": "pageUp", PageDown: "pageDown", PageUp: "pageUp",
  "⇧ArrowDown": "panDown", "⇧ArrowUp": "panUp", "⇧ArrowRight": "panRight", "⇧ArrowLeft": "panLeft", "]": "keyDown", "[": "keyUp", "?": "help",
};

let held; // the keys for a field that has yet to open

function perform(name) {
  if (name in views) return views[name]();
  if (name in openings) return opening(openings[name]);
  if (shown) act(decisions[name] ?? movements[name]);
}

/** A field opens in its turn. Keys that come before it has must be neither lost nor taken for decisions. */
function opening(open) {
  if (!waiting) return open();
  held = [];
  queue = queue.then(() => {
    const keys = held;
    held = undefined;
    open();
    if (document.activeElement.matches("input, textarea")) keys.forEach(replay);
  });
}

/** A key that a script presses types nothing by itself. */
function replay({ key, code, shiftKey, ctrlKey, metaKey }) {
  const field = document.activeElement;
  const event = new KeyboardEvent("keydown", { key, code, shiftKey, ctrlKey, metaKey, bubbles: true, cancelable: true });
  const text = { Enter: "\n", Backspace: "" }[key] ?? key;
  if (!field.dispatchEvent(event) || !field.matches("input, textarea") || text.length > 1 || ctrlKey || metaKey) return;
  const { selectionStart: start, selectionEnd: end } = field;
  field.setRangeText(text, text || start < end ? start : Math.max(start - 1, 0), end, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** A letter goes by its place if the keyboard writes another script, and Caps Lock changes nothing. */
function nameOf(event) {
  const letter = /^[a-z]$/i.test(event.key) ? event.key : /^Key/.test(event.code) && !/^[ -~]$/.test(event.key) && event.code[3];
  const isSign = !letter && /^\S$/.test(event.key);
  const prefix = isSign ? "" : (event.ctrlKey || event.metaKey ? "^" : "") + (event.shiftKey ? "⇧" : "");
  return KEYS[prefix + (letter ? letter.toLowerCase() : event.key)];
}

function inField(event, field) {
  const isDone = event.key === "Enter" && (field.tagName === "INPUT" || /(^|\n)\s*$/.test(field.value.slice(0, field.selectionStart)));
  if (event.isComposing || !(isDone || event.key === "Escape")) return;
  event.preventDefault();
  if (!isDone && !isLive(field)) {
    unsaved.delete(field);
    field.value = field.dataset.before;
  }
  field.blur();
  const isInRow = Boolean(field.dataset.on);
  act(() => {
    if (isInRow) field.remove();
    isInRow && isDone && !isOpen(cursor) ? onwards() : move(cursor);
  });
}

document.addEventListener("keydown", (event) => {
  const target = event.target;
  if (target.closest("dialog")) return;
  if (target.dataset.field) return inField(event, target);
  const isBrowsers = !event.getModifierState("AltGraph") && (event.altKey || ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() !== "z"));
  if (target === $("find") || isBrowsers || (event.key === "Enter" && target.matches("a"))) return;
  const name = nameOf(event);
  if (held) held.push(event);
  else if (/^[\d.]$/.test(event.key)) opening(() => cursor?.dataset.kind === "part" && edit(event.key));
  else if (!name) return;
  else if (!(event.repeat && (name in decisions || waiting))) perform(name);
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  const [button, row, line] = ["[data-action]", "[data-kind]", "[data-line]"].map((each) => event.target.closest(each));
  if (button) return perform(button.dataset.action);
  if (event.target.dataset.field) return;
  const pointed = row ?? (line && [...marking.querySelectorAll('[data-kind="line"]')].find((each) => [...linesOf(each)].includes(line)));
  if (!pointed || getSelection().toString()) return;
  const isToggle = event.target.matches(".sign");
  const text = pointed.classList.contains("right") ? "wrong" : "right";
  act(() => {
    if (!pointed.isConnected) return;
    move(pointed);
    return isToggle && rule(text);
  });
});

marking.addEventListener("focusin", ({ target }) => {
  if (!target.dataset.field) return;
  if (!unsaved.has(target)) target.dataset.before = target.value;
  typing = {};
});
marking.addEventListener("input", ({ target: field }) => {
  unsaved.add(field);
  showProgress();
  if (field.tagName === "TEXTAREA") grow(field);
  clearTimeout(field.timer);
  if (isLive(field)) field.timer = setTimeout(() => later(() => save(field)), PAUSE);
});
marking.addEventListener("change", ({ target: field }) => field.dataset.on || later(() => save(field)));
addEventListener("beforeunload", (event) => (unsaved.size || waiting) && event.preventDefault());
for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("close", () => move(cursor));
document.querySelector(".language").addEventListener("click", ({ target }) => (target.hash = location.hash));
roll.onChoice(({ number }) => act(() => open(number)), foresee);

await poll();
const first = roll.entry(Number(location.hash.slice(1) || -1)) ?? roll.all().find(({ open }) => open) ?? roll.all()[0];
if (first) later(() => open(first.number));
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, $("done").open ? POLL / 3 : POLL));
  await poll();
}
