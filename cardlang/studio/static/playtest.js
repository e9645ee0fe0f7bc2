// The playtest page starts a run of games among bots.
import { $, onSubmit, run } from "./studio.js";

onSubmit($("#trial"), (filled) => {
  const trial = { games: Number(filled.get("games")), seed: Number(filled.get("seed")), bots: filled.getAll("bots") };
  run($("#report"), "/playtest/run", { ...trial, options: filled.getAll("options"), leave_out: filled.has("leave_out") });
});
