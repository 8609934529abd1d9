// The server's answers, each kept under the request that made it. An answer is {value}, {fault} or {isPending}.
import { config, lang, say } from "./dom.js";
import { update } from "./state.js";

const MOST_KEPT = 100;
const NONE = {};

// How many digits fit across a card, so that long chains are broken and not cut off.
const LINE_WIDTH = Math.max(30, Math.min(70, Math.floor((innerWidth - 64) / 8.4)));

const answers = new Map();
let waiting = 0;

export const isWaiting = () => waiting > 0;

/** The answer, if this has been asked. */
export const known = (request) => answers.get(JSON.stringify(request)) ?? NONE;

/** The answer so far. If this is new it is asked now, and the page is drawn again when the answer comes. */
export function answerTo(request) {
  if (!request) return NONE;
  const key = JSON.stringify(request), answer = answers.get(key) ?? asked(request);
  answers.delete(key);
  answers.set(key, answer);
  if (answers.size > MOST_KEPT) answers.delete(answers.keys().next().value);
  return answer;
}

function asked({ path, body }) {
  const answer = { isPending: true };
  answer.done = post(path, { ...body, line_width: LINE_WIDTH }).then((outcome) => {
    Object.assign(answer, outcome, { isPending: false });
    update();
    return outcome;
  });
  return answer;
}

/** For an action: the answer when it has come. What failed before is tried again. */
export function ask(request) {
  forgetFaults();
  const { done } = answerTo(request);
  update();
  return done;
}

function forgetFaults() {
  for (const [key, { fault }] of answers) if (fault) answers.delete(key);
}

addEventListener("online", () => {
  forgetFaults();
  update();
});

export function post(path, body, read) {
  const json = new Blob([JSON.stringify(body)], { type: "application/json" });
  return json.size > config.largest.request ? Promise.resolve(failure("too-large")) : send(path, {}, json, read);
}

export async function send(path, query, body, read = (response) => response.json()) {
  waiting += 1;
  try {
    const response = await fetch(`${path}?${new URLSearchParams({ ...query, lang })}`, { method: "POST", body });
    return response.ok ? { value: await read(response) } : { fault: await response.json() };
  } catch {
    return failure("offline");
  } finally {
    waiting -= 1;
  }
}

export const failure = (key, slots) => ({ fault: { error: say(key, slots) } });
