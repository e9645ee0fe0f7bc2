// The playtest page starts a run of games among bots.
import "./seating.js";
import { $, onSubmit, run } from "./studio.js";

/** The report is a page of its own, which is made as tall as it needs so that only one thing scrolls. */
function fit(frame) {
  const root = frame.contentDocument.documentElement;
  new ResizeObserver(() => (frame.style.height = `${root.offsetHeight + 2}px`)).observe(root);
}
$("#report").addEventListener("load", ({ target }) => fit(target), true);

onSubmit($("#trial"), (filled) => {
  const trial = { games: Number(filled.get("games")), seed: Number(filled.get("seed")), bots: filled.getAll("bots") };
  run($("#report"), "/playtest/run", { ...trial, options: filled.getAll("options"), leave_out: filled.has("leave_out") });
});
