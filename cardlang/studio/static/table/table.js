// The table shows what is sent for one seat, keeps asking for more, and hands back that seat's moves.
import * as picking from "./picking.js";

export const $ = (selector) => document.querySelector(selector);
const table = $("#table");
// The second half of a double click or tap must not land on the next question's button.
const SETTLING = 300;

let headers = () => ({});
let present = { mark: "", asked: -1, parts: {} };
let moment = null; // the line of the log that is being looked back at
let card = null;
let wholeLog = false;
let movedAt = 0;

export const lookedAt = () => moment;

let fading;
export function say(words) {
  $("#toast").textContent = words;
  clearTimeout(fading);
  fading = setTimeout(() => say(""), 4000 + 80 * words.length);
}

class Refusal extends Error {}
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  say(event.reason.message);
});

async function post(path, body = {}, signal = undefined) {
  const lost = () => {
    throw new Refusal("The table cannot be reached just now.");
  };
  const response = await fetch(path, { method: "POST", body: JSON.stringify(body), headers: headers(), signal }).catch(lost);
  const answer = await response.json().catch(lost);
  if (!response.ok) throw Object.assign(new Refusal(answer.message), { status: response.status });
  return answer;
}

const drawn = {};
function draw(parts) {
  for (const [name, html] of Object.entries(parts)) {
    if (drawn[name] === html) continue;
    const part = $(`#${name}`);
    const open = [...part.querySelectorAll("details[open]")].map((one) => one.dataset.pile);
    part.innerHTML = drawn[name] = html;
    for (const one of part.querySelectorAll("details")) one.open = open.includes(one.dataset.pile);
  }
}

function putDown() {
  card = null;
  $("#closer").hidden = true;
  picking.reset();
}

/** As much of the news as fits, from its start. A short log, as on a phone, shows its end. */
function scrollLog() {
  const log = $("#log");
  log.scrollTop = log.scrollHeight;
  if ($("#news") && log.clientHeight > 240) log.scrollTop = Math.min(log.scrollTop, $("#news").offsetTop - log.offsetTop - 60);
}

function showPresent() {
  moment = null;
  $("#log .chosen")?.classList.remove("chosen");
  const { log, ...rest } = present.parts;
  draw(rest);
  putDown();
  hurry();
}

function take(view) {
  const before = present;
  present = view;
  const isAnotherSeat = before.seat !== view.seat;
  if (isAnotherSeat) {
    wholeLog = false;
    for (const dialog of document.querySelectorAll("#large, #noting")) dialog.close();
  }
  if (isAnotherSeat || (!moment && (view.parts.dock !== before.parts.dock || view.asked !== before.asked))) {
    delete drawn.dock;
    showPresent();
    if (!$("dialog[open]")) ($(".asking form input") ?? $(".yours #prompt"))?.focus({ preventScroll: true });
  } else if (!moment) {
    draw({ top: view.parts.top, felt: view.parts.felt });
    picking.reset();
  }
  if (!moment && view.parts.log !== before.parts.log) {
    wholeLog &&= view.asked === before.asked; // she can go on reading while the others move
    if (wholeLog) post("log").then(({ parts }) => wholeLog && draw(parts), () => {});
    else draw({ log: view.parts.log }), scrollLog();
  }
  if (!before.mark) $("#felt").scrollTop = $(".over") ? 0 : $("#felt").scrollHeight;
  else if ($(".over") && !moment) $("#felt").scrollTop = 0;
  document.title = document.title.replace(/^(● )?/, view.parts.dock.includes(' yours"') ? "● " : "");
  setTimeout(() => (table.ariaBusy = null), movedAt + SETTLING - performance.now());
}

/** Each request waits at the server until there is news. One that fails is made again, which is all that rejoining takes. */
async function follow() {
  for (let pause = 0; ; ) {
    const attempt = new AbortController();
    const giveUp = () => attempt.abort();
    const timer = setTimeout(giveUp, 30000);
    for (const event of ["online", "offline"]) addEventListener(event, giveUp, { signal: attempt.signal });
    try {
      const view = await post("view", { seen: pause ? "" : present.mark }, attempt.signal);
      if (view.mark) take(view);
      else await new Promise((resume) => setTimeout(resume, 100));
      $("#line").textContent = "";
      pause = 0;
    } catch (refusal) {
      if (refusal.status === 404) return table.replaceChildren(Object.assign(document.createElement("p"), { className: "gone", textContent: refusal.message }));
      $("#line").textContent = refusal.status && refusal.status < 500 ? refusal.message : "Reconnecting…";
      pause = Math.min(pause + 250, 2000);
      await new Promise((resume) => setTimeout(resume, pause));
    } finally {
      clearTimeout(timer);
      attempt.abort();
    }
  }
}

/** Holds the table still until the next view comes. `work` says whether one will. */
export async function still(work) {
  if (table.ariaBusy) return;
  table.ariaBusy = "true";
  movedAt = performance.now();
  let isComing = false;
  try {
    isComing = await work();
  } finally {
    if (!isComing) table.ariaBusy = null;
  }
}

function move(what) {
  return still(async () => {
    const { taken } = await post("move", { asked: present.asked, ...what });
    if (!taken) say("The game has moved on.");
    return taken;
  });
}

/** The wait varies, so that it does not say at once that there was no choice. */
function hurry() {
  const box = $("#hurry");
  if (!box) return;
  box.checked = sessionStorage.getItem("hurry") === "true";
  if (box.checked) setTimeout(() => box.isConnected && box.checked && move({ choice: 0 }), 700 + 1800 * Math.random());
}

function lookAt(button) {
  card = button.dataset;
  $("#closer img").src = button.dataset.picture ?? button.querySelector("img").src;
  const [name, ...wording] = button.title.split("\n");
  $("#wording").replaceChildren(Object.assign(document.createElement("b"), { textContent: name }), wording.join("\n"));
  $("#reason").textContent = "";
  $("[data-do=why-card]").hidden = !$("#hint") || picking.isPicked(card.piece);
  $("#closer").hidden = false;
  $("#felt .target")?.scrollIntoView({ block: "nearest" });
}

async function lookBack(line) {
  if (!line) return;
  const wanted = (moment = { turn: Number(line.dataset.turn), line: Number(line.dataset.line) });
  $("#log .chosen")?.classList.remove("chosen");
  line.classList.add("chosen");
  line.scrollIntoView({ block: "nearest" });
  const { parts } = await post("moment", { moment }).catch((refusal) => {
    showPresent();
    throw refusal;
  });
  if (moment !== wanted) return;
  const focused = document.activeElement?.dataset.do;
  draw(parts);
  putDown();
  if (focused) $(`#dock [data-do=${focused}]`)?.focus();
}

function step(by) {
  const lines = [...document.querySelectorAll("#log [data-line]")];
  return lookBack(lines[lines.indexOf($("#log .chosen")) + by]);
}

/** What was typed stays in the dialog if it is refused. */
function write(dialog, path, about = {}) {
  const form = dialog.querySelector("form");
  const refused = form.querySelector(".refused");
  refused.textContent = "";
  form.onsubmit = async (event) => {
    if (event.submitter?.formMethod === "dialog") return;
    event.preventDefault();
    form.inert = true;
    try {
      const { said } = await post(path, { text: form.elements.text.value, ...about });
      dialog.close();
      if (said) form.reset(), say(said);
    } catch (refusal) {
      refused.textContent = refusal.message;
    } finally {
      form.inert = false;
    }
  };
  dialog.showModal();
}

function note(words, about) {
  $("#about").textContent = words;
  write($("#noting"), "note", about);
}

const actions = {
  "put-down": putDown,
  list: picking.toggleList,
  earlier: () => step(-1),
  later: () => step(1),
  present() {
    showPresent();
    wholeLog = false;
    draw({ log: present.parts.log });
    scrollLog();
  },
  name: () => write($("#naming"), "name"),
  "note-card": () => note(card.name, { card: card.card }),
  "note-moment": () => note($("#log .chosen").textContent, { moment }),
  async "why-card"() {
    $("#reason").textContent = (await post("why", { text: card.name })).said;
  },
  enlarge() {
    $("#large img").src = `${$("#closer img").src}&large`;
    $("#large").showModal();
  },
  async "whole-log"() {
    const below = $("#log").scrollHeight - $("#log").scrollTop;
    draw((await post("log")).parts);
    wholeLog = true;
    $("#log").scrollTop = $("#log").scrollHeight - below - $("#log").clientHeight / 2;
    if (moment) $(`#log [data-turn="${moment.turn}"][data-line="${moment.line}"]`)?.classList.add("chosen");
  },
  unfold(button) {
    button.textContent = table.classList.toggle("reading") ? "Less" : "More";
    scrollLog();
  },
};

function click(event) {
  const button = event.target.closest("button");
  if (!button) return event.target.closest("#felt") && !event.target.closest("summary") && putDown();
  const { choice, piece, line, do: action } = button.dataset;
  const isRepeat = event.detail > 1 && performance.now() < movedAt + 2 * SETTLING;
  if (isRepeat) return;
  if (action) return actions[action](button);
  if (line) return lookBack(button);
  const chosen = choice ? button : piece && event.detail < 2 && picking.touch(piece);
  if (chosen) move({ choice: Number(chosen.dataset.choice) });
  else if (button.dataset.card) lookAt(button);
}

function submit(event) {
  const { text, number } = event.target.elements;
  event.preventDefault();
  if (text) return move({ text: text.value });
  const choice = number.dataset.numbers.split(" ").indexOf(String(number.valueAsNumber));
  if (choice < 0) say(`The answer can be ${number.dataset.numbers.replaceAll(" ", ", ")}.`);
  else move({ choice });
}

export function start(own = {}) {
  headers = own.headers ?? headers;
  Object.assign(actions, own.actions);
  table.addEventListener("click", click);
  table.addEventListener("submit", submit);
  table.addEventListener("change", ({ target }) => {
    if (target.id === "hurry") sessionStorage.setItem("hurry", target.checked), hurry();
  });
  addEventListener("keydown", (event) => {
    if ($("dialog[open]") || event.target.matches("input")) return;
    if (event.repeat && event.key === "Enter") event.preventDefault();
    if (event.key === "Escape") moment ? actions.present() : putDown();
    if (moment && /^Arrow(Left|Right)$/.test(event.key)) step(event.key === "ArrowLeft" ? -1 : 1);
  });
  new ResizeObserver(() => moment || wholeLog || scrollLog()).observe($("#log"));
  follow();
}
