// The editor keeps a form, its unsaved copy and the file on disk in step, and shows what the studio makes of it.
import { filled, merged } from "./forms.js";
import { $, ask, change, data, element, go, latest, listMistakes, post, run, say, unsaved, whenFilesChange } from "./studio.js";
import { Writing } from "./writing.js";

const PAUSE = 250;
const { address } = data;
const store = unsaved(JSON.stringify(address));
let { form: original, version } = data;
const reading = $("#reading");
let name;
let boxes = [];

const form = () => ({ kind: original.kind, name: name.area.value, entries: boxes.map((b) => [b.key, b.area.value]) });
const edit = () => ({ address, form: form(), version, home: $("#home")?.value ?? "" });
const example = (key) => (data.examples[key] ? `e.g. ${data.examples[key]}` : "");
const isChanged = () => filled(form()) !== filled(original);

function buttonsFor({ entry, start, end, fix, definition, readings }) {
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
    const ways = JSON.parse(sessionStorage.getItem("ways")) ?? [];
    sessionStorage.setItem("ways", JSON.stringify([...ways, { href: location.href, name: name.area.value || $("h1").textContent }]));
    location.assign(`/edit?${new URLSearchParams({ new: definition.kind })}`);
  };
  const button = (className, onclick, words) => element("button", { type: "button", className, onclick }, words);
  if (readings) {
    const isPrinted = ["Card", "Erratum"].includes(original.kind);
    const take = (reading) => (isPrinted ? answer(reading) : box.replace(0, box.area.value.length, reading));
    const advice = isPrinted ? "Choose what it means. The printed text stays as it is." : "Choose the wording that you mean.";
    return [element("p", {}, advice), ...readings.map((reading) => button("reading", () => take(reading), reading))];
  }
  return [
    fix ? button("primary", mend, fix[2] ? `Change to “${fix[2]}”` : "Take it out") : button("link", show, "Show me where"),
    definition && button("", define, `Define “${definition.name}”`),
  ];
}

/** It is saved at once, unless that would also save other changes, which may be a trial or meant as an erratum. */
function answer(reading) {
  const rest = (whole) => filled({ ...whole, entries: whole.entries.filter(([key]) => key.toLowerCase() !== "reading") });
  const waits = !address.id || !$("#save") || rest(form()) !== rest(original);
  const box = boxWith("Reading") ?? addBox("Reading", reading);
  box.area.value = reading;
  box.paint();
  changed();
  if (!waits) save();
}

function indented(line) {
  const paragraph = element("p", {}, line.trim());
  paragraph.style.marginLeft = `${line.search(/\S/) * 0.55}em`;
  return paragraph;
}

/** What is still to come keeps its place meanwhile, faded, so that the form does not jump at each key. */
function explain(meaning, notes, unsettled) {
  $("#meaning").classList.toggle("stale", Boolean(unsettled && !meaning));
  $("#notes").classList.toggle("stale", Boolean(unsettled));
  if (!unsettled) $("#notes").replaceChildren(...notes.map((note) => element("p", {}, note)));
  if (unsettled && !meaning) return;
  $("#meaning").replaceChildren(...meaning.split("\n").map(indented));
  $("#understood").hidden = !meaning;
}

let wordsShown;
let pause;
/** Mistakes are named after each key. Their fixes and the full explanation are slower, and wait for the typing to pause. */
async function read(path) {
  const sent = edit();
  const { meaning, notes = [], unsettled, mistakes, words } = await post(path, sent);
  if (JSON.stringify(sent.form) !== JSON.stringify(form())) return;
  clearTimeout(pause);
  if (!mistakes || ((mistakes.length || unsettled) && path === "/edit/check")) pause = setTimeout(() => read("/edit/mend"), PAUSE);
  if (!mistakes) return;
  explain(meaning, notes, unsettled);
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
  const checked = check();
  checked.finally(draw);
  return checked.catch(() => {});
}

function addBox(key, value) {
  const completes = data.completed.includes(key.toLowerCase());
  const box = new Writing(original.kind, key, value, completes, changed);
  const { length } = value || (data.examples[key] ?? "");
  const wordy = !address.kind || length > 40 || ["Means", "Reminder", "Flavour", "Reason", "Source", "About", "Was", "Notes", "Reading"].includes(key);
  const size = completes || key === "Text" ? "worded" : wordy ? "long" : length > 6 || key === "Types" ? "medium" : "short";
  box.element.classList.add(size);
  box.area.placeholder = example(key);
  $("#entries").append(box.element);
  boxes.push(box);
  return box;
}

function fill(shown) {
  boxes = [];
  name = new Writing(original.kind, "Name", shown.name, false, changed);
  name.element.classList.add("medium");
  name.area.placeholder = example("Name");
  $("#entries").replaceChildren(...(address.kind ? [name.element] : []));
  for (const [key, value] of shown.entries) addBox(key, value);
  for (const key of data.first) if (!boxWith(key)) addBox(key, "");
  // A card's name and numbers stand together above its text, so that they and their mistakes are in view.
  if (shown.kind === "Card") for (const size of ["worded", "long"]) $("#entries").append(...$("#entries").querySelectorAll(`.entry.${size}`));
  // Beside a single text, its meaning stands right under it.
  const worded = boxes.filter((box) => box.element.matches(".worded"));
  (worded.length === 1 ? worded[0].element : $("#misprints")).after(reading);
  $("#conflict").hidden = true;
  changed();
}

const boxWith = (key) => boxes.find((box) => box.key.toLowerCase() === key.toLowerCase());

/** `again` is the label of the button that does this in spite of a conflict. */
async function finish(path, again, more = {}) {
  $("#refused").replaceChildren();
  say("");
  try {
    const stays = address.id || !address.kind;
    const { href } = await change(path, { ...edit(), ...more }, stays ? location.href : $("[aria-current=page]").href);
    if (path !== "/edit/duplicate") store.keep(null);
    location.assign(path === "/edit/save" && !$("#back").hidden ? $("#back").href : href);
  } catch (refusal) {
    if (refusal.html) $("#refused").innerHTML = refusal.html;
    else if (!refusal.conflict) throw refusal;
    else await resolve(() => finish(path, again, more), again, path === "/edit/delete");
    scrollTo(0, 0);
  }
}

/** Takes in what has changed on disk, except in the lines that are being changed here. Says if there are any such. */
function takeIn(now, mine = form()) {
  if (!now.form) return true;
  const both = merged(original, mine, now.form);
  original = both.base;
  if (!both.clashes) version = now.version;
  if (name && filled(both.form) === filled(form())) changed();
  else fill(both.form);
  return both.clashes;
}

async function resolve(retry, label, needsAllUnchanged) {
  const [now, before, tried] = [await post("/edit/current", address), filled(original), version];
  const clashes = takeIn(now) || (needsAllUnchanged && filled(now.form) !== before);
  if (!clashes && version !== tried) return retry();
  const lines = now.form?.entries.map(([key, value]) => (address.kind ? `${key}: ${value}` : value));
  $("#theirs").textContent = lines?.join("\n") ?? "(It is no longer there.)";
  $("#conflict").hidden = false;
  $("#keep").textContent = label;
  $("#keep").onclick = () => {
    version = now.version;
    retry();
  };
}

async function save() {
  const renamed = address.kind === "Card" && address.id && name.area.value !== original.name;
  const { html } = renamed ? await post("/edit/mentions", edit()) : {};
  if (html && !(await ask(html))) return;
  const follow = html ? new FormData($("#question form")).getAll("follow") : null;
  await finish("/edit/save", "Save mine over it", { follow });
}

async function remove() {
  const { html } = await post("/edit/dependents", address);
  if (await ask(html)) await finish("/edit/delete", "Delete it anyway");
}

function discard() {
  store.keep(null);
  location.reload();
}

$("#save")?.addEventListener("click", save);
$("#revert").addEventListener("click", () => confirm("Discard what you have changed here?") && discard());
$("#yield").addEventListener("click", discard);
$("#delete")?.addEventListener("click", remove);
$("#duplicate")?.addEventListener("click", () => {
  if (isChanged()) say("First save or discard what you have changed here.");
  else finish("/edit/duplicate", "Duplicate it anyway");
});
$("#demonstrate")?.addEventListener("click", () => {
  if (isChanged()) say("An example is of the card as it is saved. First save or discard what you have changed here.");
  else run($("#example"), "/edit/example", address);
});
$("#example")?.addEventListener("click", ({ target }) => {
  const { ruling } = target.dataset;
  if (ruling) go("/edit/save", { address: { kind: "Ruling" }, form: JSON.parse(ruling), version });
});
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
  if (target.returnValue) finish("/edit/erratum", "Record mine over it", { reason: $("#reason").value });
});
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "s") {
    event.preventDefault();
    if (!$("dialog[open]")) $(".heading .primary").click();
  }
});

// The pages that led here by "Define", the latest last. Each is left behind on coming back to it, or going elsewhere.
const offered = JSON.parse(sessionStorage.getItem("offered"));
sessionStorage.removeItem("offered");
const ways = JSON.parse(sessionStorage.getItem("ways")) ?? [];
const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
if (!offered && !reloaded) ways.splice(Math.max(ways.findIndex((way) => way.href === location.href), 0));
sessionStorage.setItem("ways", JSON.stringify(ways));
if (ways.length) Object.assign($("#back"), { href: ways.at(-1).href, textContent: `← Back to ${ways.at(-1).name}`, hidden: false });

const kept = store.read();
if (offered && (!kept || confirm(`Replace the unsaved “${kept.form.name}”?`))) fill(offered);
else if (kept) {
  ({ original, version } = kept);
  takeIn(data, kept.form);
} else fill(original);
if (data.line) {
  const start = boxes[0].area.value.split("\n", data.line - 1).join("\n").length + 1;
  boxes[0].area.focus();
  boxes[0].area.setSelectionRange(start, start);
}
whenFilesChange(async () => takeIn(await post("/edit/current", address)));
