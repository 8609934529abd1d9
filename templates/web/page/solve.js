// Solve: the solution beside its figure, search by search or all at once, and its downloads.
import { $, $$, bringIntoView, complain, element, fill, say, setBusy, setValue } from "./dom.js";
import { drawFigure, pointAt } from "./figure.js";
import { isBesideAField } from "./problem.js";
import * as requests from "./requests.js";
import { OWN, isSolved, problemOf } from "./requests.js";
import { answerTo, ask, known, post } from "./server.js";
import { commit, state, update } from "./state.js";

/** The server marks where each search begins, and where the last one ends. */
const stops = () => $$("#solution [data-search]");

export function drawSolve(state) {
  const isCurrent = isSolved(state), answer = (isCurrent ? answerTo : known)(requests.solution(state));
  const isOld = !isCurrent || Boolean(answer.isPending);
  setBusy($("#solve"), isCurrent && answer.isPending);
  complain($("#solve-error"), isCurrent && !isBesideAField(answer.fault, state) && answer.fault);
  $("#solve-old").hidden = isCurrent || !answer.value;
  $("#result").classList.toggle("old", isOld);
  $("#tools").inert = $("#stage").inert = isOld;
  if (answer.isPending) return; // what is there stays, greyed, so that the page does not jump
  $("#result").hidden = !answer.value;
  fill($("#solution"), answer.value?.html);
  if (!answer.value) return;
  drawSteps(state.shown);
  drawPaths(state, answer.value.figure);
  drawDownloads(state);
}

function drawSteps(shown) {
  const all = stops(), isAll = shown === null;
  let isLater = false;
  for (const part of $("#solution").children) {
    isLater ||= part === all[shown];
    part.hidden = isLater || "search" in part.dataset;
  }
  $("#result").classList.toggle("stepping", !isAll);
  $("#back").ariaDisabled = String(!shown);
  $("#all").ariaDisabled = String(isAll);
  $("#next").textContent = say(isAll ? "solve.step" : "solve.next");
  $("#position").textContent = shown ? say("solve.position", { number: shown, count: all.length - 1 }) : "";
}

function drawPaths(state, figure) {
  const method = figure?.methods[0], rival = state.rival === method ? "" : state.rival;
  const compared = answerTo(figure && requests.comparison({ ...state, rival }));
  const moves = state.shown === null ? null : Number(stops()[state.shown - 1]?.dataset.search ?? -1) + 1;
  drawFigure($("#path"), compared.value?.figure ?? figure, moves);
  $("#path").classList.toggle("movable", state.listed === OWN);
  $("#compare").hidden = !figure;
  for (const option of $("#rival").options) option.hidden = option.value === method;
  setValue($("#rival"), rival);
  complain($("#rival-error"), compared.fault);
}

function drawDownloads({ downloads, solved }) {
  const own = downloads.filter(({ problem }) => problem === solved);
  const isUnderWay = (format) => own.some((each) => each.format === format && !each.fault);
  for (const button of $$("[data-format]")) setBusy(button, isUnderWay(button.dataset.format));
  complain($("#download-error"), own.find(({ fault }) => fault)?.fault);
}

export async function solve(changes = {}) {
  commit({ window: null, shown: null, ...changes, solved: problemOf({ ...state, ...changes }) });
  await ask(requests.solution(state));
  bringIntoView("#problem .error", $("#result"));
}

function step(shown) {
  update({ shown: shown === stops().length ? null : shown });
  const newest = stops()[(shown ?? 0) - 1]?.nextElementSibling ?? $("#solution");
  const isCovered = getComputedStyle($("#stage")).position === "sticky";
  scrollBy(0, newest.getBoundingClientRect().top - (isCovered ? $("#stage").offsetHeight : 0) - 12);
}

async function download(format, suffix) {
  const job = { format, problem: state.solved }, name = known(requests.solution(state)).value.name + suffix;
  update({ downloads: [...state.downloads.filter(({ fault }) => !fault), job] });
  const { value, fault } = await post("download", { ...job.problem, format }, (response) => response.blob());
  update({ downloads: state.downloads.flatMap((each) => (each !== job ? [each] : fault ? [{ ...job, fault }] : [])) });
  if (fault) return bringIntoView("#download-error");
  const link = element("a", { href: URL.createObjectURL(value), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60e3);
}

$("#back")?.addEventListener("click", () => state.shown && step(state.shown - 1));
$("#next")?.addEventListener("click", () => step((state.shown ?? 0) + 1));
$("#all")?.addEventListener("click", () => step(null));

$("#rival")?.addEventListener("input", async ({ target }) => {
  update({ rival: target.value });
  if (state.rival) await ask(requests.comparison(state));
  bringIntoView("#rival-error", $("#path"));
});

$("#path")?.addEventListener("click", (event) => {
  const { point, window } = pointAt(event) ?? {};
  if (point && state.listed === OWN) solve({ fields: { ...state.fields, start: point.join(", ") }, window });
});

for (const button of $$("[data-format]")) {
  button.addEventListener("click", () => button.ariaBusy === "true" || download(button.dataset.format, button.dataset.suffix));
}
