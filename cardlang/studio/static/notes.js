// A note from the table can start a new game at the moment that it was pinned.
import { ask, once, post } from "./studio.js";

addEventListener("click", async ({ target }) => {
  const { replay: table, note } = target.dataset;
  if (!table) return;
  const { html } = await post("/table/secrets", { table });
  if (!html || (await ask(html))) location.assign((await once(() => post("/table/replay", { table, note: Number(note) }))).href);
});
