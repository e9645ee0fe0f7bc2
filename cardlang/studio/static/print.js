// The print page previews each change of its options, and downloads what it makes.
import { $, onSubmit, run, whenFilesChange } from "./studio.js";

const form = $("#order");
const order = () => Object.fromEntries(new FormData(form));

function preview() {
  const sheets = form.elements.format.value === "pdf";
  for (const name of ["paper", "marks", "bleed"]) form.elements[name].disabled = !sheets;
  $("#printer").hidden = $("#printer").disabled = !sheets || form.elements.backs.value !== "duplex";
  if (!form.reportValidity()) return;
  $("#calibration").search = new URLSearchParams(order());
  run($("#preview"), "/print/preview", order());
}

form.addEventListener("change", preview);
onSubmit(form, async () => {
  if (await run($("#made"), "/print/make", order())) $("#made a[download]").click();
});
whenFilesChange(preview);
preview();
