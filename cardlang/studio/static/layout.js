// The layout editor: boxes to drag over a card, and a form for the chosen one. Lengths are millimetres.
import { $, change, data, element, latest, listMistakes, onSubmit, post, unsaved, whenFilesChange } from "./studio.js";

const STEP = 0.5;
const SMALLEST = 2;
const store = unsaved("layout");
const original = JSON.stringify(data.boxes);
const kept = store.read();
const boxes = kept?.boxes ?? data.boxes;
const versions = kept && kept.original !== original ? kept.versions : data.versions;
const buttons = new Map();
let size = [63, 88];
let shown = [];
let chosen;

const entry = (box, key) => box.form.entries.find(([own]) => own.toLowerCase() === key.toLowerCase());
const isChanged = () => JSON.stringify(boxes) !== original;
const isBack = () => $("#sample").elements.side.value === "back";

function set(box, key, value) {
  if (entry(box, key)) entry(box, key)[1] = value;
  else box.form.entries.push([key, value]);
}

function frame(box, wanted) {
  const [x, y, width, height] = wanted.map((length, at) => {
    const least = at < 2 ? SMALLEST - wanted[at + 2] : SMALLEST;
    const most = at < 2 ? size[at] - SMALLEST : Infinity;
    return length === box.frame[at] ? length : Math.min(Math.max(Math.round(length / STEP) * STEP, least), most);
  });
  if (x !== box.frame[0] || y !== box.frame[1]) set(box, "At", `${x}, ${y}`);
  if (width !== box.frame[2] || height !== box.frame[3]) set(box, "Size", `${width} x ${height}`);
  box.frame = [x, y, width, height];
}

function nudge(box, from, across, down, resizing) {
  const [x, y, width, height] = from;
  frame(box, resizing ? [x, y, width + across, height + down] : [x + across, y + down, width, height]);
  choose(box);
  changed();
}

function buttonFor(box) {
  const button = element("button", { type: "button", onfocus: () => choose(box) }, element("span"), element("i"));
  button.onpointerdown = (down) => {
    const [from, scale] = [box.frame, size[0] / $("#stage").offsetWidth];
    const resizing = down.target.matches("i");
    choose(box);
    button.setPointerCapture(down.pointerId);
    button.onpointermove = (to) => nudge(box, from, (to.x - down.x) * scale, (to.y - down.y) * scale, resizing);
    button.onlostpointercapture = () => (button.onpointermove = null);
  };
  button.onkeydown = (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!way) return;
    event.preventDefault();
    nudge(box, box.frame, way[0] * STEP, way[1] * STEP, event.shiftKey);
  };
  $("#boxes").append(button);
  return button;
}

function place() {
  for (const box of boxes) {
    if (!buttons.has(box)) buttons.set(box, buttonFor(box));
    const button = buttons.get(box);
    const [left, top, width, height] = box.frame.map((length, at) => `${(100 * length) / size[at % 2]}%`);
    Object.assign(button.style, { left, top, width, height, rotate: `${entry(box, "Turn")?.[1] || 0}deg` });
    button.hidden = box.removed || !(box === chosen || shown.includes(box.form.name));
    button.ariaPressed = String(box === chosen);
    button.ariaLabel = $("span", button).textContent = box.form.name;
  }
  $("#bare").hidden = [...buttons.values()].some((button) => !button.hidden);
}

function choose(box) {
  chosen = box;
  $("#box").hidden = !box;
  for (const control of box ? $("#box").querySelectorAll("input, select") : []) {
    const own = control.name === "name" ? box.form.name : entry(box, control.name)?.[1];
    const value = String(box.frame[control.dataset.frame] ?? own ?? "");
    if (control.options && ![...control.options].some((one) => one.value === value)) control.add(new Option(value));
    control.value = value;
  }
  place();
}

const preview = latest(async () => {
  const drawn = await post("/layout/preview", { boxes, versions, card: $("#sample").elements.card.value, back: isBack() });
  if (drawn.picture) $("#face").src = drawn.picture;
  size = drawn.size;
  shown = drawn.shown ?? boxes.map((box) => box.form.name);
  listMistakes($("#misprints"), drawn.mistakes);
  place();
});

function changed() {
  store.keep(isChanged() && { boxes, versions, original: kept?.original ?? original });
  place();
  preview();
}

function add(wanted, entries, [x, y, width, height]) {
  let name = wanted;
  for (let n = 2; boxes.some((box) => box.form.name === name); n++) name = `${wanted} ${n}`;
  const form = { kind: "Box", name, entries: [...Object.entries(entries), ...(isBack() ? [["Side", "back"]] : [])] };
  const box = { file: data.home, was: "", form, removed: false, frame: [] };
  frame(box, [x * size[0], y * size[1], width * size[0], height * size[1]]);
  boxes.push(box);
  choose(box);
}

function begin() {
  $("#add").onclick = () => {
    // A card with boxes and no style shows nothing else, so the first box brings what every card needs.
    if (!data.styled && !isBack() && boxes.every((box) => box.removed)) {
      add("Picture", { Picture: "Art" }, [0, 0.17, 1, 0.33]);
      add("Band", { Fill: "card" }, [0, 0, 1, 0.17]);
      add("Kinds", { Shows: "Types", Lettering: "italic" }, [0.08, 0.51, 0.84, 0.07]);
      add("Wording", { Shows: "Text, Flavour" }, [0.08, 0.59, 0.84, 0.27]);
      const share = 0.84 / data.stats.length;
      data.stats.forEach((stat, at) => add(stat, { Says: stat, Shows: stat }, [0.08 + at * share, 0.87, share, 0.08]));
      add("Title", { Shows: "Name", "Text size": "14", Lettering: "bold", Colour: "white" }, [0.08, 0.04, 0.84, 0.11]);
    } else add("New box", { Shows: "Name", Fill: "white" }, [0.25, 0.36, 0.5, 0.1]);
    changed();
  };
  $("#remove").onclick = () => {
    chosen.removed = true;
    choose();
    changed();
  };
  $("#box").oninput = ({ target }) => {
    if (target.dataset.frame) frame(chosen, chosen.frame.with(target.dataset.frame, Number(target.value)));
    else if (target.name === "name") chosen.form.name = target.value;
    else set(chosen, target.name, target.value);
    changed();
  };
  $("#sample").onchange = () => {
    choose();
    preview();
  };
  const afresh = () => {
    store.keep(null);
    location.reload();
  };
  $("#revert").onclick = () => confirm("Discard what you have changed here?") && afresh();
  const save = async (over) => {
    try {
      await change("/layout/save", { boxes, versions: over });
      afresh();
    } catch (refusal) {
      if (!refusal.conflict) throw refusal;
      const question = `${refusal.message} Save these boxes over its own? The rest of the file is kept.`;
      if (confirm(question)) await save({ ...over, ...refusal.conflict });
    }
  };
  $("#save").onclick = () => save(versions);
  onSubmit($("#box"), changed);
  changed();
}

if ($("#stage")) begin();
whenFilesChange(() => isChanged() || location.reload());
