// The odds page answers whichever question is chosen.
import { $, run, whenFilesChange } from "./studio.js";

const form = $("#asking");
if (form) {
  const { question, estimate } = form.elements;
  const ask = () => run($("#answer"), "/odds/run", { question: question.value, estimate: Boolean(estimate.value) });
  form.addEventListener("change", ask);
  ask();
}
whenFilesChange(() => location.reload());
