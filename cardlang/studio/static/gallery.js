// The gallery searches as the designer types.
import { $, latest, onSubmit, whenFilesChange } from "./studio.js";

const form = $("#search");
const search = latest(async () => {
  const address = `/?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`;
  const found = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
  $("#results").replaceWith($("#results", found) ?? "");
  history.replaceState(null, "", address);
});
form.addEventListener("input", search);
onSubmit(form, search);
whenFilesChange(() => location.reload());
