// Moves are made by touching a card and then its target. Each move's button lists the pieces to touch, in order.

const FEW = 3;
const all = (selector) => [...document.querySelectorAll(selector)];
const pathOf = (button) => button.dataset.path.split(" ").filter(Boolean);

let picked = [];
let listing = false;

const moves = () => all("#dock .choices [data-choice]");
const following = (path) => moves().filter((move) => path.every((piece, at) => pathOf(move)[at] === piece));
const nextPieces = (path) => new Set(following(path).map((move) => pathOf(move)[path.length]));

function show() {
  const open = following(picked);
  const next = nextPieces(picked);
  const words = document.querySelector("#filter")?.value.toLowerCase() ?? "";
  for (const move of moves()) {
    const isOffered = picked.length ? open.includes(move) : listing || moves().length <= FEW || !pathOf(move).length;
    move.hidden = !isOffered || !move.textContent.toLowerCase().includes(words);
    move.classList.toggle("primary", picked.length > 0 && pathOf(move).length === picked.length);
  }
  for (const piece of all("[data-piece]")) {
    piece.classList.toggle(picked.length ? "target" : "offered", next.has(piece.dataset.piece));
    piece.classList.remove(picked.length ? "offered" : "target");
    piece.classList.toggle("picked", picked.includes(piece.dataset.piece));
  }
  next.delete(undefined);
  const hint = document.querySelector("#hint");
  if (hint) hint.textContent = !next.size ? "" : picked.length ? "Now touch its target." : `Touch a lit ${hint.dataset.touches} to ${hint.dataset.verbs}.`;
  for (const part of ["#felt", "#dock"]) {
    const lit = all(`${part} .target, ${part} .offered`);
    const view = document.querySelector(part).getBoundingClientRect();
    const isInView = ({ top, bottom, left, right }) => top >= view.top && bottom <= view.bottom && left >= 0 && right <= view.right;
    if (!lit.some((one) => isInView(one.getBoundingClientRect()))) lit[0]?.scrollIntoView({ block: "nearest", inline: "center" });
  }
}

export function reset() {
  [picked, listing] = [[], false];
  show();
}

export function toggleList() {
  [picked, listing] = [[], !listing];
  show();
}

/** Gives the move that this touch completes. A first touch of a card never does, so that it can be read before it is played. */
export function touch(piece) {
  if (picked.length && nextPieces(picked).has(piece)) {
    picked.push(piece);
    const open = following(picked);
    if (open.length === 1 && pathOf(open[0]).length === picked.length) return open[0];
  } else {
    picked = nextPieces([]).has(piece) ? [piece] : [];
    if (picked.length && piece.endsWith("-space") && following(picked).length === 1) return following(picked)[0];
  }
  show();
  return null;
}

export const isPicked = (piece) => picked.includes(piece);

addEventListener("input", ({ target }) => target.id === "filter" && show());
