// The page is drawn from one state. All mathematics and all sentences come from the server.
import { check, drawCheck } from "./check.js";
import { $, $$, config } from "./dom.js";
import { drawPractice } from "./practise.js";
import { drawProblem } from "./problem.js";
import { isWaiting } from "./server.js";
import { drawSolve, solve } from "./solve.js";
import { addressOf, begin, commit, opened, state } from "./state.js";

const PARTS = { solve: [drawProblem, drawSolve], check: [drawProblem, drawCheck], practise: [drawPractice] };

function draw(state) {
  for (const part of $$("[data-in]")) part.hidden = !part.dataset.in.split(" ").includes(state.tab);
  for (const button of $$("[data-tab]")) button.ariaCurrent = button.dataset.tab === state.tab ? "page" : null;
  for (const link of $$(".language")) link.search = addressOf(state, link.lang);
  for (const drawPart of PARTS[state.tab]) drawPart(state);
  $("#unkept").hidden = state.isKept;
  document.body.ariaBusy = String(isWaiting() || state.isTyping);
}

for (const button of $$("[data-tab]")) button.addEventListener("click", () => commit({ tab: button.dataset.tab }));

$("#problem").addEventListener("submit", (event) => {
  event.preventDefault();
  if (state.tab === "solve") solve();
  else check();
});

$("#example").addEventListener("input", ({ target }) => {
  if (!target.value) return;
  commit(opened(config.examples[target.value]));
  if (state.tab === "solve") solve();
});

begin(draw);
