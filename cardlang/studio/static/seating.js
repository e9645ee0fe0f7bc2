// Changing the number of players shows the page again, with a seat for each.
import { $ } from "./studio.js";

$("[name=players]")?.addEventListener("change", ({ target }) => location.assign(`?players=${target.value}`));
