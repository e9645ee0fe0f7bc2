// The editor keeps a form, its unsaved copy and the file on disk in step, and shows what the studio makes of it.
import { $, change, data, element, latest, listMistakes, post, say, unsaved, whenFilesChange } from "./studio.js";
import { Writing } from "./writing.js";

const PAUSE = 250;
const { address } = data;
const store = unsaved(JSON.stringify(address));
let { form: original, version } = data;
const reading = $("#reading");
let name;
let boxes = [];

const filled = ({ name, entries }) => JSON.stringify([name, entries.filter(([, value]) => value.trim())]);
const form = () => ({ kind: original.kind, name: name.area.value, entries: boxes.map((b) => [b.key, b.area.value]) });
const edit = () => ({ address, form: form(), version });
const isChanged = () => filled(form()) !== filled(original);

function buttonsFor({ entry, start, end, fix, definition }) {
  const box = entry === -1 ? name : boxes[entry];
  if (!box) return [];
  const text = box.area.value;
  const mend = () => box.area.value === text && box.replace(...fix);
  const show = () => {
    box.area.focus({ preventScroll: true });
    box.area.setSelectionRange(start, end);
    [...box.backdrop.querySelectorAll("mark")]
      .find((mark) => mark.textContent === text.slice(start, end))
      ?.scrollIntoView({ block: "center" });
  };
  const define = () => {
    sessionStorage.setItem("offered", JSON.stringify(definition));
    location.assign(`/edit?${new URLSearchParams({ new: definition.kind })}`);
  };
  const button = (className, onclick, words) => element("button", { type: "button", className, onclick }, words);
  return [
    fix ? button("primary", mend, `Change to “${fix[2]}”`) : button("link", show, "Show me where"),
    definition && button("", define, `Define “${definition.name}”`),
  ];
}

function indented(line) {
  const paragraph = element("p", {}, line.trim());
  paragraph.style.marginLeft = `${line.search(/\S/) * 0.55}em`;
  return paragraph;
}

let wordsShown;
let pause;
/** Mistakes are named after each key. Their fixes are slower to find, and are sought when the typing pauses. */
async function read(path) {
  const sent = edit();
  const { meaning, mistakes, words } = await post(path, sent);
  if (JSON.stringify(sent.form) !== JSON.stringify(form())) return;
  clearTimeout(pause);
  if (!mistakes || (mistakes.length && path === "/edit/check")) pause = setTimeout(() => read("/edit/mend"), PAUSE);
  if (!mistakes) return;
  $("#meaning").replaceChildren(...meaning.split("\n").map(indented));
  $("#understood").hidden = !meaning;
  listMistakes($("#mistakes"), mistakes, buttonsFor);
  [name, ...boxes].forEach((box, index) => box.underline(mistakes.filter((one) => one.entry === index - 1)));
  if (words !== wordsShown) $("#words").innerHTML = wordsShown = words;
}
const check = latest(() => read("/edit/check"));

const draw = latest(async () => {
  if (!$("#face")) return;
  const { picture, mistakes } = await post("/edit/face", edit());
  if (picture) Object.assign($("#face"), { src: picture, hidden: false });
  listMistakes($("#misprints"), mistakes);
});

function changed() {
  clearTimeout(pause);
  store.keep(isChanged() && { form: form(), original, version });
  check().finally(draw);
}

function addBox(key, value) {
  const completes = data.completed.includes(key.toLowerCase());
  const box = new Writing(key, value, completes, changed);
  const wordy = !address.kind || value.length > 40 || ["Flavour", "Reason", "Source", "About", "Was", "Notes"].includes(key);
  const size = completes || key === "Text" ? "worded" : wordy ? "long" : value.length > 6 || key === "Types" ? "medium" : "short";
  box.element.classList.add(size);
  $("#entries").append(box.element);
  boxes.push(box);
  return box;
}

function fill(shown) {
  boxes = [];
  name = new Writing("Name", shown.name, false, changed);
  name.element.classList.add("medium");
  $("#entries").replaceChildren(...(address.kind ? [name.element] : []));
  for (const [key, value] of shown.entries) addBox(key, value);
  for (const key of data.first) if (!boxWith(key)) addBox(key, "");
  // Beside a single text, its meaning stands right under it.
  const worded = boxes.filter((box) => box.element.matches(".worded"));
  (worded.length === 1 ? worded[0].element : $("#misprints")).after(reading);
  $("#conflict").hidden = true;
  changed();
}

const boxWith = (key) => boxes.find((box) => box.key.toLowerCase() === key.toLowerCase());

async function finish(path, body) {
  try {
    const { href } = await change(path, body);
    store.keep(null);
    location.assign(href);
  } catch (refusal) {
    if (!refusal.conflict) throw refusal;
    await showConflict();
  }
}

async function showConflict() {
  const now = await post("/edit/current", address);
  const lines = now.form?.entries.map(([key, value]) => (address.kind ? `${key}: ${value}` : value));
  const same = now.form && filled(now.form) === filled(original);
  $("#theirs").textContent = same ? "(This part is as it was. The change is elsewhere in the file, and is kept.)"
    : lines?.join("\n") ?? "(It is no longer in the file.)";
  $("#conflict").hidden = false;
  $("#conflict").scrollIntoView({ block: "nearest" });
  $("#keep").onclick = () => finish("/edit/save", { ...edit(), version: now.version });
}

async function follow() {
  const now = await post("/edit/current", address);
  if (!isChanged() && now.form) {
    const differs = filled(now.form) !== filled(original);
    ({ form: original, version } = now);
    if (differs) return fill(original);
  }
  changed();
}

function discard() {
  store.keep(null);
  location.reload();
}

const save = () => finish("/edit/save", edit());
$("#save")?.addEventListener("click", save);
$("#revert").addEventListener("click", () => confirm("Discard what you have changed here?") && discard());
$("#yield").addEventListener("click", discard);
$("#delete")?.addEventListener("click", () => confirm(`Delete “${original.name}”?`) && finish("/edit/delete", edit()));
$("#add")?.addEventListener("click", () => {
  const key = $("#key").value;
  ((original.kind !== "Ruling" || !["When", "Then"].includes(key)) && boxWith(key) || addBox(key, "")).area.focus();
});
$("#correct")?.addEventListener("click", () => {
  $("#reasoning").returnValue = "";
  if (isChanged()) $("#reasoning").showModal();
  else say("First change the card to what it should say.");
});
$("#reasoning").addEventListener("close", ({ target }) => {
  if (target.returnValue) finish("/edit/erratum", { ...edit(), reason: $("#reason").value });
});
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "s" && $("#save")) {
    event.preventDefault();
    save();
  }
});

// Unsaved text that began from something other than what is on disk now keeps its old version, and so its conflict.
const kept = store.read();
if (kept && filled(kept.original) !== filled(original) && address.file) ({ original, version } = kept);
const offered = JSON.parse(sessionStorage.getItem("offered"));
sessionStorage.removeItem("offered");
fill(offered && (!kept || confirm(`Replace the unsaved “${kept.form.name}”?`)) ? offered : kept?.form ?? original);
if (data.line) {
  const start = boxes[0].area.value.split("\n", data.line - 1).join("\n").length + 1;
  boxes[0].area.focus();
  boxes[0].area.setSelectionRange(start, start);
}
whenFilesChange(follow);
