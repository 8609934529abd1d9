// The contour figure and its key, drawn from the server's outlines (documents/plane/screen.py).
import { element, redraw, say } from "./dom.js";

const [WIDTH, HEIGHT] = [1000, 720];
const STAR = "M0-22 6-7 22-7 9 3 14 19 0 9-14 19-9 3-22-7-6-7Z", TRIANGLE = "M-15-11H15L0 16Z";

function shape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, value);
  made.append(...children);
  return made;
}

const at = ([x, y], mark) => shape("g", { transform: `translate(${x} ${y})` }, mark);
const outline = (kind, d) => shape("path", { class: kind, d });

function trail(kind, points) {
  const dots = points.slice(0, 40).map(([cx, cy]) => shape("circle", { cx, cy, r: kind === "theirs" ? 13 : 7 }));
  return shape("g", { class: kind }, shape("polyline", { points: points.join(" ") }), ...dots);
}

/** What is drawn, from the back to the front: each layer's name in the key, the layer, and its sample. */
function layers({ contours, allowed, paths: [whole, rival], methods, theirs, optimum, better }, moves) {
  const path = moves === null ? whole : whole.slice(0, moves + 1), sample = [[-32, 0], [32, 0]];
  const line = (kind, name, points) => points?.length && [name, trail(kind, points), trail(kind, sample)];
  const marks = (kind, points, mark) => points?.length && [say(`figure.${kind}`), at(points[0], mark), mark.cloneNode()];
  const [[left, bottom] = [], [right, top] = []] = allowed;
  return [
    [say("figure.contours"), shape("g", {}, outline("faint", contours.faint), outline("through", contours.through)), outline("through", "M-40 12Q0-30 40 12")],
    allowed.length && [say("figure.outside"), outline("outside", `M0 0H${WIDTH}V${HEIGHT}H0ZM${left} ${top}H${right}V${bottom}H${left}Z`), outline("outside", "M-36-18H36V18H-36Z")],
    line("rival", methods[1] && say(methods[1] === "gradient" ? "figure.halved" : `choice.method.${methods[1]}`), rival),
    line("path", say(theirs.length ? "figure.right" : `choice.method.${methods[0]}`), path),
    line("theirs", say("figure.theirs"), theirs),
    line("newest", say("figure.newest"), moves && path.length > moves && path.slice(-2)),
    marks("start", path, outline("start", "M-11-11H11V11H-11Z")),
    marks("optimum", optimum, outline("optimum", STAR)),
    marks("better", better, outline("optimum", TRIANGLE)),
  ].filter(Boolean);
}

function frame([across, down]) {
  const text = (x, y, kind, words) => shape("text", { x, y, class: kind }, words);
  return [
    outline("frame", `M0 0H${WIDTH}V${HEIGHT}H0Z`),
    outline("frame", [...across.ticks.map(([x]) => `M${x} ${HEIGHT}v10`), ...down.ticks.map(([y]) => `M0 ${y}h-10`)].join("")),
    ...across.ticks.map(([x, label]) => text(x, HEIGHT + 34, "", label)),
    ...down.ticks.map(([y, label]) => text(-16, y, "end", label)),
    text(WIDTH - 36, HEIGHT - 30, "name", across.name),
    text(40, 30, "name", down.name),
  ];
}

const figures = new WeakMap();

/** With a number of `moves`, the path goes only that far. */
export function drawFigure(parent, figure, moves = null) {
  parent.hidden = !figure;
  figures.set(parent, figure);
  redraw(parent, figure && [figure, moves], () => {
    const drawn = layers(figure, moves), margin = 26 + 18 * Math.max(...figure.axes[1].ticks.map(([, label]) => label.length));
    const numbers = figure.labels.filter(([number]) => number && number <= (moves ?? Infinity))
      .map(([number, [x, y], [dx, dy]]) => shape("text", { x: x + 34 * dx, y: y + 34 * dy, class: "number" }, number));
    const plane = shape("svg", { width: WIDTH, height: HEIGHT }, ...drawn.map(([, layer]) => layer), ...numbers, shape("rect", { class: "plane", width: WIDTH, height: HEIGHT }));
    const viewBox = `${-margin} -18 ${WIDTH + margin + 30} ${HEIGHT + 74}`;
    const entries = drawn.map(([name, , sample]) => element("li", {}, shape("svg", { viewBox: "-48 -26 96 52", "aria-hidden": true }, sample), name));
    return [
      shape("svg", { viewBox, role: "img", "aria-label": say("figure.label") }, plane, ...frame(figure.axes)),
      element("ul", { className: "key" }, ...entries),
      element("p", { className: "note move" }, say("figure.move")),
    ];
  });
}

/** The point that was clicked, as a person would write it, and the window that it is in. */
export function pointAt({ currentTarget, target, clientX, clientY }) {
  if (!target.matches(".plane")) return null;
  const { window } = figures.get(currentTarget), [left, right, bottom, top] = window, box = target.getBoundingClientRect();
  const places = Math.min(20, Math.max(0, -Math.floor(Math.log10((right - left) / 25))));
  const point = [left + ((clientX - box.left) / box.width) * (right - left), top - ((clientY - box.top) / box.height) * (top - bottom)];
  return { point: point.map((x) => Number(x.toFixed(places))), window };
}
