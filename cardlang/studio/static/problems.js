// The problems page shows what is known at once, then the rulings that fail, what would go wrong in print, and last
// the cards that do nothing.
import { $, data, go, run, whenFilesChange } from "./studio.js";

whenFilesChange(() => location.reload());
for (const question of document.querySelectorAll("form.question")) {
  question.onsubmit = (event) => {
    event.preventDefault();
    const cards = [...question.querySelectorAll("input:checked")];
    go("/problems/answer", { readings: cards.map((card) => [card.value, JSON.parse(card.dataset.readings)[event.submitter.value]]) });
  };
}
const play = () => run($("#idle"), "/problems/idle");
$("#try")?.addEventListener("click", play);
await run($("#meanwhile"), "/problems/run", { printing: false }, true);
if (await run($("#found"), "/problems/run")) $("#meanwhile").remove();
if (data.plays) $("#try")?.click();
