/** The student's side of the desk: pages that zoom and turn, and lines that carry their marks. */

const pane = document.getElementById("work");
const turns = new Map(); // quarters, by the address of a page
const AHEAD = 3; // pages that are fetched before anyone scrolls
let zoom = 1;

/** The work, with its first pages already on their way. */
export function prepared(work, address) {
  for (const link of work.querySelectorAll("a[data-address]")) link.href = address(link.dataset.address);
  work.querySelectorAll(".page img").forEach((image, index) => {
    image.loading = index < AHEAD ? "eager" : "lazy";
    image.src = address(image.dataset.address);
    image.addEventListener("error", () => setTimeout(() => (image.src += "&again"), 1500), { once: true });
    lay(image.closest(".page"));
  });
  for (const spot of work.querySelectorAll("[data-box]")) {
    const [left, top, width, height] = spot.dataset.box.split(" ").map((share) => `${100 * share}%`);
    Object.assign(spot.style, { left, top, width, height });
  }
  return work;
}

export function show(work) {
  pane.replaceChildren(work);
  pane.scrollTo(0, 0);
}

const addressOf = (page) => page.querySelector("img").src.split("?")[0];

function lay(page) {
  const quarters = turns.get(addressOf(page)) ?? 0;
  const size = page.dataset.size.split(" ");
  page.classList.toggle("sideways", quarters % 2 === 1);
  page.style.aspectRatio = (quarters % 2 ? size.reverse() : size).join(" / ");
  page.firstElementChild.style.rotate = `${90 * quarters}deg`;
}

/** The page that fills most of the pane. */
export function turn() {
  const frame = pane.getBoundingClientRect();
  const seen = (page) => {
    const box = page.getBoundingClientRect();
    return Math.min(box.bottom, frame.bottom) - Math.max(box.top, frame.top);
  };
  const [page] = [...pane.querySelectorAll(".page")].sort((a, b) => seen(b) - seen(a));
  if (!page) return;
  turns.set(addressOf(page), ((turns.get(addressOf(page)) ?? 0) + 1) % 4);
  lay(page);
  page.scrollIntoView({ block: "nearest" });
}

/** About a point of the pane, or else its middle. */
export function magnify(factor, x = pane.clientWidth / 2, y = pane.clientHeight / 2) {
  const [across, down] = [(pane.scrollLeft + x) / pane.scrollWidth, (pane.scrollTop + y) / pane.scrollHeight];
  zoom = Math.min(Math.max(zoom * factor, 0.4), 6);
  pane.style.setProperty("--zoom", zoom);
  pane.scrollTo(across * pane.scrollWidth - x, down * pane.scrollHeight - y);
}

/** In panes. */
export function scroll(across, down) {
  pane.scrollBy(across * pane.clientWidth, down * pane.clientHeight);
}

export function lines(file, line) {
  return pane.querySelectorAll(`[data-file="${file}"] [data-line="${line}"]`);
}

export function unmark() {
  for (const line of pane.querySelectorAll("[data-verdict]")) for (const name of ["verdict", "sign"]) delete line.dataset[name];
}

export function point(lines) {
  for (const line of pane.querySelectorAll(".here")) line.classList.remove("here");
  for (const line of lines) line.classList.add("here");
  lines[0]?.scrollIntoView({ block: "nearest" });
}

export function showFile(file) {
  pane.querySelector(`[data-file="${file}"]`)?.scrollIntoView();
}

pane.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return; // which is also how a pinch comes
  event.preventDefault();
  const frame = pane.getBoundingClientRect();
  magnify(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 150), event.clientX - frame.left, event.clientY - frame.top);
}, { passive: false });
