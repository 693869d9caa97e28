// A search box at work: a combobox that offers the best matches, and more of them on request.
import { openIndex, Outdated } from "./search-index.js";
import { element, matchOption, option, otherMapOptions } from "./search-options.js";
import { search } from "./search-rank.js";

const SHOWN = 30;

function counted(number, language) {
  try {
    return number.toLocaleString(language);
  } catch {
    return String(number); // the site's code for its language is not a standard one
  }
}

export class SearchBox {
  chosen = -1;
  turn = 0; // an answer that arrives after a later question is dropped

  constructor(box) {
    this.box = box;
    this.input = box.querySelector("input");
    this.list = box.querySelector("[role=listbox]");
    this.status = box.querySelector("[role=status]");
    this.input.addEventListener("keydown", (event) => event.isComposing || this.press(event));
    this.list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
    // Not on blur, which also comes when a phone's keyboard is put away to see the matches.
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(type, (event) => box.contains(event.target) || this.close());
    }
    // The matches may be open while the box has no focus. A match may be a heading of this very page.
    document.addEventListener("keydown", ({ key, target }) => {
      if (key === "Escape" && target !== this.input) this.close();
    });
    addEventListener("hashchange", () => this.close());
  }

  update() {
    const query = this.input.value.trim();
    this.opening ??= openIndex(this.box.dataset.index);
    return (this.answering = this.attempt(async (isLatest) => {
      if (!query || !this.status.textContent) this.show(query && this.box.dataset.loading);
      const index = await this.opening;
      if (!query || !isLatest()) return;
      const found = await search(index, query);
      const otherMaps = otherMapOptions(index.box, query, found.total && !found.isLoose && !found.guesses.size);
      if (isLatest()) await this.offer(index, found, otherMaps, [], isLatest);
    }));
  }

  async attempt(work) {
    const turn = ++this.turn, isLatest = () => turn === this.turn;
    this.box.ariaBusy = "true";
    try {
      await work(isLatest);
      this.wasOutdated = false;
    } catch (fault) {
      this.opening = undefined;
      if (isLatest() && fault instanceof Outdated && !this.wasOutdated) {
        this.wasOutdated = true;
        return this.update();
      }
      if (isLatest() && this.input.value) this.show(this.box.dataset.failed);
    }
    if (isLatest()) this.box.ariaBusy = null;
  }

  // Shows the next matches after the `earlier` ones.
  async offer(index, found, otherMaps, earlier, isLatest) {
    const entries = await found.entries(earlier.length, earlier.length + SHOWN);
    if (!isLatest()) return;
    const { language, some, more, guess } = index.box, { dataset } = this.box;
    const matches = [...earlier, ...entries.map((entry) => matchOption(entry, found.marks))];
    const options = [...matches, ...otherMaps];
    let count = counted(found.total, language) + (found.isCut ? "+" : "");
    if (matches.length < found.total) {
      count = some.replace("%(shown)s", counted(matches.length, language)).replace("%(num)s", count);
      const onclick = () => this.attempt((isLatest) => this.offer(index, found, otherMaps, matches, isLatest));
      options.push(option(element("a", { className: "further", textContent: more, onclick })));
    }
    const { scrollTop } = this.list;
    const message = found.total ? (found.isLoose && dataset.loose) || dataset.found : dataset.none;
    this.show(message.replace("%(num)s", count), options);
    for (const [typed, words] of [...found.guesses].reverse()) {
      const values = { typed, shown: [...words].slice(0, 3).join(", ") };
      const textContent = guess.replace(/%\((\w+)\)s/g, (_, name) => values[name]);
      this.status.prepend(element("strong", { textContent }), " ");
    }
    if (earlier.length) {
      this.list.scrollTop = scrollTop;
      this.choose(earlier.length);
    }
  }

  show(message, options = []) {
    this.choose(-1);
    options.forEach((link, at) => (link.id = `${this.list.id}:${at}`));
    this.list.replaceChildren(...options);
    this.list.hidden = !options.length;
    this.list.scrollTop = 0;
    this.input.setAttribute("aria-expanded", options.length > 0);
    this.status.textContent = message;
  }

  close() {
    this.turn++;
    this.box.ariaBusy = null;
    this.show("");
  }

  choose(at) {
    this.list.children[this.chosen]?.removeAttribute("aria-selected");
    const link = this.list.children[(this.chosen = at)];
    if (!link) return this.input.removeAttribute("aria-activedescendant");
    link.setAttribute("aria-selected", "true");
    link.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", link.id);
  }

  // Opens the chosen match, or else the first.
  async enter() {
    await (this.status.textContent ? this.answering : this.update());
    this.list.children[Math.max(this.chosen, 0)]?.click();
  }

  press(event) {
    const count = this.list.children.length;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const next = event.key === "ArrowDown" ? this.chosen + 1 : Math.max(this.chosen, 0) + count - 1;
      if (count) this.choose(next % count);
      else this.update();
    } else if (event.key === "Escape" && this.status.textContent) {
      event.preventDefault(); // a second Escape clears the box
      this.close();
    }
  }
}
