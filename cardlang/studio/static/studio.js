// What every page's script uses: calls to the studio, messages, jobs, unsaved work, and noticing changed files.

export const $ = (selector, within = document) => within.querySelector(selector);
export const data = JSON.parse($("#data")?.textContent ?? "null");
const page = document.body.dataset;

const address = new URL(location);
if (address.searchParams.has("token")) {
  localStorage.setItem("token", address.searchParams.get("token"));
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

/** Children that are strings become text, and never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

let fading;
export function say(words) {
  $("#toast").textContent = words;
  clearTimeout(fading);
  fading = setTimeout(() => $("#toast").replaceChildren(), 3000 + 60 * words.length);
}

class Refusal extends Error {}
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) {
    event.preventDefault();
    say(event.reason.message);
  }
});

// A copy is another game, and the studio refuses a call about the old one. So no call overlaps the making of a copy.
const underWay = new Set();
let copied = Promise.resolve();

/** A refusal that the caller does not catch is shown to the designer. */
export function post(path, body = {}) {
  const answer = copied.then(() => call(path, body));
  underWay.add(answer);
  return answer.finally(() => underWay.delete(answer));
}

function makeCopy() {
  const making = Promise.allSettled(underWay).then(async () => {
    const copy = await call("/start/copy", {});
    delete page.locked;
    page.game = copy.game;
    return copy.folder;
  });
  copied = making.catch(() => {});
  return making;
}

async function call(path, body) {
  const headers = { "X-Studio-Token": localStorage.getItem("token") ?? "", "X-Studio-Game": page.game };
  const sent = { method: "POST", headers, body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(path, sent).catch(() => {
    throw new Refusal("The studio is not running. Start it again: your unsaved text is kept in this browser.");
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Refusal(answer.message), answer);
  return answer;
}

export const sayNext = (words) => sessionStorage.setItem("said", words);

/** Saves, and leaves the page still until the next one comes. A change to a bundled game goes into a new copy of it. */
export async function change(path, body) {
  let words = "Saved.";
  $("main").inert = true;
  try {
    if ("locked" in page) words = `Saved in a copy of your own: ${await makeCopy()}`;
    const answer = await post(path, body);
    sayNext(answer.said ?? words);
    return answer;
  } catch (refusal) {
    $("main").inert = false;
    throw refusal;
  }
}
if (sessionStorage.getItem("said")) say(sessionStorage.getItem("said"));
sessionStorage.removeItem("said");

/** Runs one call at a time. However many are asked for meanwhile, one more follows. */
export function latest(work) {
  let running = false;
  let again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}

/** Unsaved work under a name, kept by the browser so that it survives a reload. */
export function unsaved(name) {
  const key = `${page.game} ${name}`;
  return {
    read: () => JSON.parse(localStorage.getItem(key)),
    keep(work) {
      $("#state").textContent = work ? "Not saved yet" : "";
      $("#revert").hidden = !work;
      if (work) localStorage.setItem(key, JSON.stringify(work));
      else localStorage.removeItem(key);
    },
  };
}

export function whenFilesChange(then) {
  // A reload now would call off the page that the designer is waiting for.
  let leaving = false;
  addEventListener("beforeunload", () => (leaving = true));
  addEventListener("pageshow", () => (leaving = false));
  const look = async () => {
    const now = document.hidden ? null : await fetch("/stamp").then((found) => found.json(), () => null);
    if (now?.stamp && now.stamp !== page.stamp && !leaving && !$("main").inert) {
      page.stamp = now.stamp;
      await then();
    }
  };
  if (page.stamp) setInterval(latest(look), 1000);
}

/** `extras` gives any buttons that go with a mistake. */
export function listMistakes(list, mistakes, extras = () => []) {
  const item = (one) => {
    const hint = one.hint && element("p", {}, one.hint);
    const words = element("div", {}, element("strong", {}, one.message), hint, ...extras(one));
    return element("li", { className: one.severity }, element("span", { className: "unseen" }, one.severity), words);
  };
  list.replaceChildren(...mistakes.map(item));
}

/** Shows a job's progress in `place`, and then its result. A later job in the same place cancels it. */
export async function run(place, path, body) {
  const turn = (place.turn = Symbol());
  const label = element("span", { role: "status" }, "Working…");
  const bar = element("progress", { ariaLabel: "Progress" });
  let cancel = false;
  const button = element("button", { onclick: () => (cancel = true) }, "Cancel");
  const { job } = await post(path, body).catch((refusal) => {
    if (!place.hasChildNodes()) place.append(element("p", { className: "banner" }, refusal.message));
    throw refusal;
  });
  if (place.turn === turn) place.replaceChildren(element("div", { className: "panel working" }, label, bar, button));
  const leave = () => post("/job", { job, cancel: true }).catch(() => {});
  addEventListener("beforeunload", leave);
  for (let wait = 40; ; wait = Math.min(wait * 1.5, 400)) {
    const { state, progress, html } = await post("/job", { job, cancel: cancel || place.turn !== turn });
    if (state !== "running") {
      removeEventListener("beforeunload", leave);
      if (place.turn !== turn) return false;
      place.innerHTML = state === "cancelled" ? '<p class="banner">Cancelled.</p>' : html;
      return state === "done";
    }
    const [what, done, total] = progress;
    if (total) {
      Object.assign(bar, { max: total, value: done });
      label.textContent = `${done.toLocaleString()} of ${total.toLocaleString()} ${what}`;
    }
    await new Promise((resume) => setTimeout(resume, wait));
  }
}

export function onSubmit(form, then) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    then(new FormData(form));
  });
}
