// Putting things on the page. Each function may be called again with the same value, and then changes nothing.
export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];
export const lang = document.documentElement.lang;
export const config = JSON.parse($("#config").textContent);

export const say = (key, slots = {}) => config.words[key].replace(/\{(\w+)\}/g, (_, name) => slots[name]);

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

const drawnFrom = new WeakMap();

/** Gives `parent` new children, unless it was last drawn from this value. */
export function redraw(parent, value, children) {
  const key = typeof value === "string" ? value : JSON.stringify(value ?? null);
  if (drawnFrom.get(parent) === key) return;
  drawnFrom.set(parent, key);
  parent.replaceChildren(...(value ? children(value) : []));
}

/** The server has escaped all text. Its few inline styles come as data, which the security policy allows. */
export function typeset(html) {
  const { content } = element("template", { innerHTML: html });
  for (const part of content.querySelectorAll("[data-style]")) part.style.cssText = part.dataset.style;
  for (const part of content.querySelectorAll(".wide, p")) widths.observe(part);
  return content;
}

export const fill = (parent, html) => redraw(parent, html, () => [typeset(html)]);

// What is too wide scrolls by itself, and says so.
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) target.isConnected ? requestAnimationFrame(() => markCut(target)) : widths.unobserve(target);
});
document.fonts.addEventListener("loadingdone", () => $$(".document :is(.wide, p)").forEach(markCut));

function markCut(part) {
  if (part.scrollWidth > part.clientWidth + 1) part.dataset.cut = say("scrolls");
  else delete part.dataset.cut;
}

/** Setting a field to the value that it has would move the caret. */
export function setValue(field, value) {
  if (field.value !== value) field.value = value;
}

export function setBusy(button, isBusy) {
  button.ariaBusy = String(Boolean(isBusy));
}

/** A fault's sentence, and what was typed with the place marked. */
export function complain(box, fault, label) {
  redraw(box, fault, ({ error, formula, column }) => {
    const sentence = label ? say("labelled", { label, error }) : error;
    if (!formula) return [sentence];
    const letters = [...formula], mark = element("mark", {}, letters[column] ?? " ");
    const [before, after] = [letters.slice(Math.max(0, column - 60), column), letters.slice(column + 1, column + 60)];
    return [sentence, element("code", {}, before.join(""), mark, after.join(""))];
  });
}

/** After an action: its fault, if one of these boxes has it, or else its result. */
export function bringIntoView(boxes, result) {
  const fault = $$(boxes).find((box) => box.firstChild && box.checkVisibility());
  if (fault) {
    $(`[aria-describedby~="${fault.id}"][aria-invalid="true"]`)?.focus();
    fault.scrollIntoView({ block: "nearest" });
  } else if (result?.checkVisibility()) {
    const { top, bottom } = result.getBoundingClientRect();
    if (top < 0 || (bottom > innerHeight && top > innerHeight / 2)) result.scrollIntoView({ block: "nearest" });
  }
}
