// The play table shows what the studio sends, and hands back the player's choices.
import { $, change, element, onSubmit, post } from "./studio.js";

const table = $("#table");
let moves = 0;

async function send(action, more = {}) {
  if (table.ariaBusy) return;
  table.ariaBusy = "true";
  try {
    const shown = await post(`/play/${action}`, { moves, ...more });
    moves = shown.moves;
    const scrolled = $(".felt")?.scrollTop;
    table.innerHTML = shown.html;
    $(".felt")?.scrollTo(0, scrolled ?? $(".felt").scrollHeight);
  } finally {
    table.ariaBusy = null;
  }
  $("#lobby").hidden = table.hasChildNodes();
  if (!table.hasChildNodes()) return;
  $("#log").scrollTop = $("#log").scrollHeight;
  $("#prompt").focus({ preventScroll: true });
  const byHand = $("form[data-do]", table);
  if (byHand) onSubmit(byHand, (filled) => send("instruct", { text: filled.get("text") }));
}

function lookAt({ card, large, answers }) {
  const closer = $("#closer");
  const choices = [...table.querySelectorAll(".asking [data-choice]")].filter((one) => answers.split(" ").includes(one.dataset.choice));
  $("img", closer).replaceWith(element("img", { className: "face", src: large, alt: card }));
  $(".choices", closer).replaceChildren(...choices.map((button) => button.cloneNode(true)));
  closer.showModal();
}

table.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.choice) send("answer", { choice: Number(button.dataset.choice) });
  else if (button?.id === "ruling") change("/play/ruling", { moves }).then(() => location.reload());
  else if (button?.dataset.do) send(button.dataset.do);
  else if (button?.dataset.card) lookAt(button.dataset);
  else if (button?.id === "again") {
    $("#lobby").hidden = false;
    $("#seating select").focus();
  }
});
onSubmit($("#seating"), (filled) => {
  const [seats, options] = [filled.getAll("seats"), filled.getAll("options")];
  send("start", { seats, options, simulated: filled.get("simulated") !== "", seed: filled.get("seed") });
});
send("view");
