// The page's behaviour. All mathematics and all sentences come from the server.
const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const lang = document.documentElement.lang;
const form = $("#problem");
const tabs = $$("[data-tab]").map((button) => button.dataset.tab);
const address = new URLSearchParams(location.search);
const LARGEST_REQUEST = 3e6;
let tab;

// What was typed is kept for this browser tab only, and survives a reload.
const kept = {
  get: (name) => JSON.parse(sessionStorage.getItem(name)),
  set: (name, value) => sessionStorage.setItem(name, JSON.stringify(value)),
};

// Asking the server

const newest = {};

/** How many digits fit across a card, so that long chains are broken and not cut off. */
const lineWidth = () => Math.max(30, Math.min(70, Math.floor((innerWidth - 64) / 8.4)));

/** The answer, or null if there was an error, which goes in `box`, or if a newer request has overtaken it. */
async function ask(path, body, box, read = (response) => response.json()) {
  const ticket = (newest[path] = Symbol());
  const isJson = !(body instanceof FormData);
  const request = { method: "POST", body: isJson ? JSON.stringify(body) : body };
  if (isJson) request.headers = { "Content-Type": "application/json" };
  let answer = null, fault = null;
  document.body.ariaBusy = "true";
  try {
    if ((isJson ? new Blob([request.body]) : body.get("file")).size > LARGEST_REQUEST) {
      fault = { error: document.body.dataset.tooLarge };
    } else {
      if (isJson) request.body = JSON.stringify({ ...body, lang, line_width: path === "download" ? "" : lineWidth() });
      const response = await fetch(`${path}?lang=${lang}`, request);
      if (response.ok) answer = await read(response);
      else fault = await response.json();
    }
  } catch {
    fault = { error: document.body.dataset.offline };
  }
  document.body.ariaBusy = "false";
  if (newest[path] !== ticket) return null;
  complain(box, fault);
  return answer;
}

function complain(box, fault) {
  for (const field of $$("[aria-invalid]")) field.removeAttribute("aria-invalid");
  box.replaceChildren();
  if (!fault) return;
  const field = fault.key && form.elements[fault.key];
  if (field) {
    field.ariaInvalid = "true";
    field.closest("details")?.setAttribute("open", "");
    box.append(`${field.labels[0].firstElementChild.textContent}: `);
  }
  box.append(fault.error);
  if (fault.formula) {
    const letters = [...fault.formula], at = fault.column;
    const [code, mark] = ["code", "mark"].map((name) => document.createElement(name));
    mark.textContent = letters[at] ?? " ";
    code.append(letters.slice(Math.max(0, at - 60), at).join(""), mark, letters.slice(at + 1, at + 60).join(""));
    box.append(code);
  }
}

/** The server has escaped all text. Its few inline styles come as data, which the security policy allows. */
function fill(element, html) {
  element.innerHTML = html ?? "";
  for (const part of element.querySelectorAll("[data-style]")) part.style.cssText = part.dataset.style;
}

// The problem, which the address holds

function problem() {
  const fields = [...new FormData(form)].filter(([, value]) => value.trim());
  return Object.fromEntries(form.listed?.value ? [["listed", form.listed.value]] : fields);
}

function setProblem(values) {
  for (const field of form.querySelectorAll(".own [name]")) field.value = values.get(field.name) ?? "";
  $("#problem details").open = $$("#problem details [name]").some((field) => field.value);
}

function remember() {
  const query = (lang) => `?${new URLSearchParams({ ...problem(), tab, lang })}`;
  history.replaceState(null, "", query(lang));
  for (const link of $$(".language")) link.href = query(link.lang);
}

async function describe() {
  const isListed = Boolean(form.listed?.value);
  for (const part of $$(".own")) part.hidden = isListed;
  $("#statement").hidden = !isListed;
  if (isListed) {
    fill($("#statement"), (await ask("api/state", problem(), $("#problem-error")))?.html);
  } else if (form.objective.value.trim()) {
    fill($("#reading"), (await ask("api/read", problem(), $("#problem-error")))?.html);
  } else {
    fill($("#reading"), "");
    complain($("#problem-error"), null);
  }
}

let typing;
form.addEventListener("input", ({ target }) => {
  remember();
  if (!["objective", "variables", "parameters", "listed"].includes(target.name)) return;
  clearTimeout(typing);
  typing = setTimeout(describe, 250);
});

$("#example").addEventListener("change", async ({ target }) => {
  if (!target.value) return;
  setProblem(new URLSearchParams(target.value));
  remember();
  await describe();
  if (tab === "solve") solve(false);
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  clearTimeout(typing);
  await describe();
  tab === "solve" ? solve(true) : check(false);
});

function open(name) {
  tab = tabs.includes(name) ? name : tabs[0];
  for (const part of $$("[data-in]")) part.hidden = !part.dataset.in.split(" ").includes(tab);
  for (const button of $$("[data-tab]")) button.ariaCurrent = button.dataset.tab === tab ? "page" : null;
  remember();
  if (tab === "practise" && !$("#question").firstChild) practise();
}

for (const button of $$("[data-tab]")) button.addEventListener("click", () => open(button.dataset.tab));

// Solve

let solved, places, stops, shown;

async function solve(focus) {
  const asked = problem();
  const answer = await ask("api/solve", asked, $("#problem-error"));
  $("#result").hidden = !answer;
  if (!answer) return;
  fill($("#solution"), answer.html);
  $("#picture").hidden = !answer.figure;
  if (answer.figure) $("#picture img").src = `data:image/svg+xml;base64,${answer.figure}`;
  [solved, places, stops] = [asked, answer.places ?? [], $$("#solution [data-search]")];
  step(stops.length);
  if (focus) $("#solution").focus({ preventScroll: true });
}

/** Show the solution as far as this many searches. */
function step(count) {
  shown = Math.max(0, Math.min(count, stops.length));
  const isAll = shown === stops.length;
  let hidden = false;
  for (const part of $("#solution").children) {
    hidden ||= part === stops[shown];
    if (!part.dataset.search) part.hidden = hidden;
  }
  $("#back").ariaDisabled = String(shown === 0 || isAll);
  $("#all").ariaDisabled = String(isAll);
  $("#next").textContent = $("#next").dataset[isAll ? "first" : "later"];
  $("#position").textContent = isAll || !shown ? "" : $("#position").dataset.text.replace("{number}", shown).replace("{count}", stops.length - 1);
  const index = Number(stops[shown - 1]?.dataset.search);
  const ends = [places[index], places[index + 1]];
  $("#picture svg").toggleAttribute("hidden", !ends.every(Boolean));
  if (ends.every(Boolean)) {
    const [[x1, y1], [x2, y2]] = ends.map(([x, y]) => [520 * x, 390 * y]);
    for (const [name, value] of Object.entries({ x1, y1, x2, y2 })) $("#picture line").setAttribute(name, value);
    for (const [name, value] of Object.entries({ cx: x2, cy: y2 })) $("#picture circle").setAttribute(name, value);
  }
  if (!isAll) [...$("#solution").children].findLast((part) => !part.hidden).scrollIntoView({ block: "nearest" });
}

if (tabs.includes("solve")) {
  $("#back").addEventListener("click", () => shown < stops.length && step(shown - 1));
  $("#next").addEventListener("click", () => step(shown === stops.length ? 1 : shown + 1));
  $("#all").addEventListener("click", () => step(stops.length));
}

for (const button of $$("[data-format]")) {
  button.addEventListener("click", async () => {
    const file = await ask("download", { ...solved, format: button.dataset.format }, $("#problem-error"), (response) => response.blob());
    if (!file) return $("#problem-error").scrollIntoView({ block: "nearest" });
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: button.dataset.file });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60e3);
  });
}

// Check

const working = $("#working").text;

async function check(reveal) {
  const answer = await ask("api/check", { ...problem(), text: working.value, reveal }, $("#working-error"));
  $("#feedback").hidden = !answer;
  $("#reveal")?.toggleAttribute("hidden", !answer || answer.correct || reveal);
  if (!answer) return;
  fill($("#feedback"), answer.html);
  $("#feedback").focus();
}

async function upload() {
  const [file] = $("#file").files;
  if (!file) return;
  const body = new FormData();
  body.set("file", file);
  body.set("encoding", $("#encoding").value);
  const answer = await ask("api/upload", body, $("#working-error"));
  if (answer) kept.set("working", (working.value = answer.text));
}

$("#working").addEventListener("submit", (event) => {
  event.preventDefault();
  check(false);
});
$("#reveal")?.addEventListener("click", () => check(true));
working.addEventListener("input", () => kept.set("working", working.value));
for (const field of $$("#file, #encoding")) field.addEventListener("change", upload);

// Practise

const entry = $("#practice").entry;
const fresh = () => ({ ...Object.fromEntries(new FormData($("#exercise"))), seed: String(Math.random()), lines: [], draft: "" });
let exercise = kept.get("exercise") ?? fresh();

async function practise(more = {}) {
  kept.set("exercise", exercise);
  const answer = await ask("api/practise", { ...exercise, lines: exercise.lines.join("\n"), ...more }, $("#remark"));
  if (!answer) return;
  if (answer.accepted) kept.set("exercise", (exercise = { ...exercise, lines: [...exercise.lines, more.entry], draft: "" }));
  else if (answer.remark) fill($("#remark"), answer.remark);
  entry.value = exercise.draft;
  entry.hidden = $("#practice .actions").hidden = Boolean(answer.finished);
  fill($("#question"), answer.html);
  fill($("#prompt"), answer.prompt);
  fill($("#step"), answer.step);
  $("#accepted").replaceChildren(...exercise.lines.map((line) => {
    const [item, verdict, code] = ["li", "span", "code"].map((name) => document.createElement(name));
    item.className = "right";
    Object.assign(verdict, { className: "verdict", textContent: `✓ ${$("#accepted").dataset.right}` });
    code.textContent = line;
    item.append(verdict, code);
    return item;
  }));
}

$("#exercise").addEventListener("submit", async (event) => {
  event.preventDefault();
  exercise = fresh();
  await practise();
  entry.focus();
});
$("#practice").addEventListener("submit", (event) => {
  event.preventDefault();
  practise({ entry: entry.value });
});
$("#show")?.addEventListener("click", () => practise({ reveal: true }));
entry.addEventListener("input", () => kept.set("exercise", (exercise = { ...exercise, draft: entry.value })));

// Start from the address

setProblem(address);
if (form.listed && (address.has("listed") || address.has("objective"))) form.listed.value = address.get("listed") ?? "";
working.value = kept.get("working") ?? "";
open(address.get("tab"));
await describe();
if (tab === "solve" && (form.start.value || address.has("listed"))) solve(false);
