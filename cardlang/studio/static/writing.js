// A box to write in, which underlines mistakes and offers the words that can come next.
// The text lies over a transparent copy of itself, which carries the underlines and gives the box its height.
import { element, latest, post } from "./studio.js";

let boxes = 0;

export class Writing {
  constructor(kind, key, value, completes, changed) {
    const id = `writing-${boxes++}`;
    this.kind = kind;
    this.key = key;
    this.area = element("textarea", { id, value, spellcheck: false, rows: 1 });
    this.backdrop = element("div", { className: "backdrop", ariaHidden: "true" });
    this.list = element("ul", { id: `${id}-offers`, className: "offers", role: "listbox", ariaLabel: "Next words" });
    const box = element("div", { className: "writing" }, this.backdrop, this.area, this.list);
    this.element = element("div", { className: "entry" }, element("label", { htmlFor: id }, key), box);
    this.marks = [];
    this.paint();
    this.close();
    this.ask = latest(() => this.offer());
    this.area.addEventListener("input", (event) => {
      this.underline([]);
      const checked = changed();
      this.wanted = completes && /\p{L}$/u.test(this.before) && event.inputType === "insertText" && !this.replacing;
      this.chosen = undefined; // it was offered for what stood here before this key
      // The meaning comes first, and must not wait for the list.
      if (this.wanted) checked.then(this.ask);
      else this.close();
    });
    this.area.addEventListener("blur", () => this.close());
    this.area.addEventListener("click", () => this.close());
    if (completes) {
      this.area.ariaAutoComplete = "list";
      this.area.setAttribute("aria-controls", this.list.id);
      this.area.addEventListener("keydown", (event) => this.press(event));
    }
  }

  get before() {
    return this.area.value.slice(0, this.area.selectionStart);
  }

  underline(marks) {
    this.marks = marks.toSorted((one, other) => one.start - other.start);
    this.paint();
  }

  paint() {
    const text = this.area.value;
    const parts = [];
    let done = 0;
    for (const { start, end, severity } of this.marks) {
      if (start < done) continue;
      parts.push(text.slice(done, start), element("mark", { className: severity }, text.slice(start, end)));
      done = end;
    }
    this.backdrop.replaceChildren(...parts, `${text.slice(done)}\n`);
    this.area.ariaInvalid = String(this.marks.some((mark) => mark.severity === "error"));
  }

  /** It goes in as if typed, so that the browser's own undo takes it back. */
  replace(start, end, words) {
    this.area.focus();
    this.area.setSelectionRange(start, end);
    this.replacing = true;
    document.execCommand("insertText", false, words);
    this.replacing = false;
  }

  async offer() {
    const text = this.before;
    const { offers, whole } = await post("/edit/complete", { kind: this.kind, key: this.key, text });
    if (text !== this.before || !this.wanted || document.activeElement !== this.area) return;
    if (!offers.length) return this.close();
    this.offers = offers;
    const option = (offer, index) => {
      const onpointerdown = (event) => {
        event.preventDefault();
        this.take(offer);
      };
      return element("li", { id: `${this.list.id}-${index}`, role: "option", onpointerdown }, offer.phrase);
    };
    this.list.replaceChildren(...offers.map(option));
    this.list.hidden = false;
    this.chosen = undefined;
    if (!whole) this.choose(0);
    const cursor = element("span", {}, "\u200b");
    this.backdrop.replaceChildren(text.slice(0, offers[0].start), cursor, this.area.value.slice(offers[0].start));
    const left = Math.min(cursor.offsetLeft - 14, this.area.offsetWidth - this.list.offsetWidth);
    Object.assign(this.list.style, { left: `${left}px`, top: `${cursor.offsetTop + cursor.offsetHeight + 6}px` });
    this.paint();
  }

  choose(index) {
    this.chosen = (index + this.offers.length) % this.offers.length;
    [...this.list.children].forEach((item, at) => (item.ariaSelected = String(at === this.chosen)));
    this.list.children[this.chosen].scrollIntoView({ block: "nearest" });
    this.area.setAttribute("aria-activedescendant", this.list.children[this.chosen].id);
  }

  take({ start, phrase }) {
    this.replace(start, this.area.selectionStart, phrase);
  }

  open() {
    this.wanted = true;
    this.ask();
  }

  close() {
    this.wanted = false;
    this.list.hidden = true;
    this.area.removeAttribute("aria-activedescendant");
  }

  press(event) {
    const open = !this.list.hidden;
    if (event.ctrlKey && event.key === " ") this.open();
    else if (open && event.key === "ArrowDown") this.choose((this.chosen ?? -1) + 1);
    else if (open && event.key === "ArrowUp") this.choose((this.chosen ?? 0) - 1);
    else if (open && this.chosen !== undefined && ["Enter", "Tab"].includes(event.key)) this.take(this.offers[this.chosen]);
    else return this.close();
    event.preventDefault();
  }
}
