// The start page: browsing folders, copying a game, and taking a dropped spreadsheet.
import { $, onSubmit, post, sayNext } from "./studio.js";

async function enter(path, body) {
  const { said } = await post(path, body);
  sayNext(said ?? "");
  location.assign("/");
}

async function browse(name) {
  const { path, html } = await post("/start/browse", { name });
  $("#path").value = path;
  $("#browser").innerHTML = html;
}

async function take(file) {
  if (!file) return;
  const { html } = await post(`/start/drop?${new URLSearchParams({ name: file.name })}`, file);
  $("#columns").innerHTML = html;
  $("#ways").hidden = true;
  $("#confirm h2").focus();
  onSubmit($("#confirm"), (filled) => {
    const selects = [...document.querySelectorAll("[data-header]")];
    const columns = selects.map((select) => ({ header: select.dataset.header, role: select.value }));
    enter("/start/confirm", { ...Object.fromEntries(filled), columns });
  });
}

addEventListener("click", async ({ target }) => {
  const wanted = target.closest("button")?.dataset ?? {};
  if (wanted.open) enter("/start/open", { name: wanted.open });
  if (wanted.copy) enter("/start/copy", { name: wanted.copy });
  if (wanted.browse) {
    await browse(wanted.browse);
    $("#browser button")?.focus();
  }
});
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop") take(event.dataTransfer.files[0]);
  });
}
$("#sheet").addEventListener("change", ({ target }) => take(target.files[0]));
onSubmit($("#open"), (filled) => enter("/start/open", { name: filled.get("path") }));
onSubmit($("#new"), (filled) => enter("/start/new", { name: filled.get("name") }));
browse("");
