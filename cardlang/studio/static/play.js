// The Play page deals a new game, and lists those that have been played.
import "./seating.js";
import { $, once, onSubmit, post } from "./studio.js";

onSubmit($("#seating"), async (filled) => {
  const [seats, options] = [filled.getAll("seats"), filled.getAll("options")];
  const seating = { seats, options, simulated: filled.get("simulated") !== "", seed: filled.get("seed") };
  location.assign((await once(() => post("/play/start", seating))).href);
});

addEventListener("click", async ({ target }) => {
  const table = target.dataset.delete;
  if (!table || !confirm("Delete this game, with its notes and links? It cannot be brought back.")) return;
  await once(() => post("/play/delete", { table }));
  location.reload();
});
