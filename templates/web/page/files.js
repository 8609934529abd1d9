// A file in place of typing. Its text goes in the box, and a picture is shown beside the box without being sent.
import { $, bringIntoView, complain, config, element, redraw, say, setBusy, setValue } from "./dom.js";
import { boxOf } from "./requests.js";
import { failure, send } from "./server.js";
import { state, update, within } from "./state.js";

const UNREAD = "\ufffd"; // ends each line that its reader doubts, and keeps it in doubt
const MOST_EARLIER = 5;

export function drawFile(state) {
  const { file, encoding = "utf-8", picture, isZoomed, isPending, fault } = state.files[state.listed] ?? {};
  const { text, earlier } = boxOf(state);
  setBusy($("#choose"), isPending);
  $("#file-name").textContent = file?.name ?? "";
  $("#encoding-field").hidden = !file;
  setValue($("#encoding"), encoding);
  complain($("#file-error"), fault);
  $("#undo").hidden = !earlier.length;
  $("#doubted").hidden = !text.includes(UNREAD);
  $("#photo").hidden = !picture;
  $("#zoom").ariaPressed = String(Boolean(isZoomed));
  redraw($("#picture"), picture, (src) => [element("img", { src, alt: say("check.photo") })]);
}

const change = (question, values) => update(within("files", question, values));

async function choose(question, chosen) {
  if (chosen.size > config.largest.file) return change(question, failure("file-too-large", { limit: config.largest.file / 1e6 }));
  const picture = URL.createObjectURL(chosen);
  if (await element("img", { src: picture }).decode().then(() => true, () => false)) return showPicture(question, picture);
  URL.revokeObjectURL(picture);
  // A copy, since the file itself cannot be read again once it has been changed.
  const file = new File([await chosen.arrayBuffer()], chosen.name);
  const isPicture = chosen.type.startsWith("image/") || /\.(hei[cf]|tiff?|avif)$/i.test(file.name) || await isOfACamera(file);
  if (isPicture) return change(question, failure("check.unshown"));
  await read(question, file, "utf-8");
}

const isOfACamera = async (file) => /^ftyp(hei|hev|mif1|avif)/.test(await file.slice(4, 12).text());

function showPicture(question, picture) {
  URL.revokeObjectURL(state.files[question]?.picture);
  change(question, { picture, isZoomed: false, fault: null });
}

async function read(question, file, encoding) {
  change(question, { file, encoding, isPending: true, fault: null });
  const { value, fault } = await send("api/upload", { name: file.name, encoding }, file);
  const latest = state.files[question];
  if (latest.file !== file || latest.encoding !== encoding) return update();
  if (value) replaceText(question, value.text, latest.text);
  change(question, { isPending: false, fault, text: value?.text ?? latest.text });
}

/** What was in the box can be brought back, unless it was only the last file's text, untouched. */
function replaceText(question, text, fromFile) {
  const box = boxOf({ ...state, listed: question }), isWorthKeeping = box.text.trim() && ![text, fromFile].includes(box.text);
  update(within("boxes", question, { text, earlier: isWorthKeeping ? [box.text, ...box.earlier].slice(0, MOST_EARLIER) : box.earlier }));
}

$("#choose").addEventListener("click", () => $("#file").click());

$("#file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  target.value = ""; // so that choosing the same name again is a change
  if (file) await choose(state.listed, file);
  bringIntoView("#file-error", $(state.files[state.listed]?.picture ? "#photo" : "#box"));
});

$("#encoding").addEventListener("input", async ({ target }) => {
  await read(state.listed, state.files[state.listed].file, target.value);
  bringIntoView("#file-error", $("#box"));
});

// The texts go round, so that undoing loses nothing either.
$("#undo").addEventListener("click", () => {
  const { text, earlier: [last, ...others] } = boxOf(state);
  update(within("boxes", state.listed, { text: last, earlier: text.trim() ? [...others, text] : others }));
  $("#box").scrollIntoView({ block: "nearest" });
});

$("#zoom").addEventListener("click", () => change(state.listed, { isZoomed: !state.files[state.listed].isZoomed }));
$("#close").addEventListener("click", () => showPicture(state.listed, null));
