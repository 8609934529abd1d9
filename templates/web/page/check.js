// Check: marks on a student's working. They stand only beside the text and the problem that earned them.
import { drawBox } from "./box.js";
import { $, bringIntoView, complain, fill, setBusy } from "./dom.js";
import { drawFigure } from "./figure.js";
import { drawFile } from "./files.js";
import { isBesideAField } from "./problem.js";
import { boxOf, isChecked, marking, problemOf, same } from "./requests.js";
import { answerTo, ask, known } from "./server.js";
import { commit, state, within } from "./state.js";

export function drawCheck(state) {
  const { checked } = boxOf(state), isCurrent = isChecked(state);
  const answer = (isCurrent ? answerTo : known)(marking(checked));
  const report = answer.value ?? (checked && known(marking({ ...checked, reveal: false })).value);
  // While a mistake is being mended, its explanation is still wanted.
  const isOld = Boolean(!isCurrent && report?.mistake && same(checked.problem, problemOf(state)));
  const current = isCurrent ? report : null;
  $("#checking").hidden = !state.listed;
  drawBox(state, current?.marks ?? {});
  drawFile(state);
  setBusy($("#check"), isCurrent && answer.isPending);
  complain($("#check-error"), isCurrent && !isBesideAField(answer.fault, state) && answer.fault);
  $("#report").hidden = !current && !isOld;
  $("#check-old").hidden = !isOld;
  $("#feedback").classList.toggle("old", isOld);
  fill($("#feedback"), (current || isOld) && report.html);
  $("#reveal")?.toggleAttribute("hidden", !current || current.correct || Boolean(checked.reveal && answer.value));
  drawFigure($("#paths"), current?.figure);
}

export async function check(reveal = false) {
  const checked = { problem: problemOf(state), text: boxOf(state).text, reveal };
  commit(within("boxes", state.listed, { checked }));
  await ask(marking(checked));
  bringIntoView("#problem .error, #check-error", $("#report"));
}

$("#check").addEventListener("click", () => check());
$("#reveal")?.addEventListener("click", () => check(true));
