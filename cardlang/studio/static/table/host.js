// What only the studio's own screen can do at the table: undo, hand over, share, change the cards, and keep rulings.
import { ask, go, post, whenFilesChange } from "../studio.js";
import { $, lookedAt, say, start, still } from "./table.js";

const { table } = document.body.dataset;
const sharing = $("#sharing");

async function showCards(answer = "") {
  $("#cards").innerHTML = (await post("/table/cards", { table, answer })).html;
}

async function share(action, more = {}) {
  sharing.innerHTML = (await post("/table/share", { table, action, ...more })).html;
  if (!sharing.open) sharing.showModal();
}

sharing.addEventListener("click", async ({ target }) => {
  const { action, seat, sure, copy } = target.dataset;
  if (copy) navigator.clipboard.writeText(copy).then(() => (target.textContent = "Copied"));
  if (action && (!sure || confirm(sure))) share(action, { seat: Number(seat ?? 0) });
});
sharing.addEventListener("submit", (event) => {
  if (event.target.method === "dialog") return;
  event.preventDefault();
  share("address", { address: event.target.elements.address.value }).catch((refusal) => {
    sharing.querySelector(".refused").textContent = refusal.message;
  });
});

let undoneAt = 0;
start({
  headers: () => ({ "X-Studio-Token": localStorage.getItem("token") ?? "" }),
  actions: {
    async undo() {
      if (performance.now() < undoneAt + 400) return;
      undoneAt = performance.now();
      if (!(await post("/table/undo", { table })).undone) say("There is nothing to take back.");
    },
    take: ({ dataset }) => still(async () => (await post("/table/take", { table, seat: Number(dataset.seat) })).taken),
    share: () => share("start"),
    "new-cards": () => showCards("new"),
    "old-cards": () => showCards("old"),
    held: () => go("/table/rulings", { table }),
    async ruling() {
      const { html } = await post("/table/ruling", { table, moment: lookedAt() });
      if (!html || (await ask(html))) go("/table/rulings", { table });
    },
    async replay() {
      const { html } = await post("/table/secrets", { table });
      if (!html || (await ask(html))) location.assign((await post("/table/replay", { table, moment: lookedAt() })).href);
    },
  },
});

showCards();
whenFilesChange(showCards);
if (location.hash === "#share") {
  history.replaceState(null, "", location.pathname);
  share("start");
}
