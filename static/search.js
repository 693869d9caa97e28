// The map's search box: fetches the index on first use, and offers the best matches as a combobox.

const SHOWN = 30;
// Accents, Hebrew and Arabic vowel marks, joiners and apostrophes. Indic vowel signs are letters, and stay.
const IGNORED = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0640\u00ad\u200c-\u200f'`‘’ʻʼ]/g;
const ALIKE = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", ي: "ی", ك: "ک" };
const UNLIKE = new RegExp(`[${Object.keys(ALIKE).join("")}]`, "g");
const LETTER = /[\p{L}\p{N}]/u;

const fold = (text) => text.normalize("NFKD").toLowerCase().replace(IGNORED, "").replace(UNLIKE, (c) => ALIKE[c]);

export function prepare({ base, sections, pages }) {
  return {
    base,
    sections,
    pages,
    sectionKeys: sections.map(([title]) => fold(title)),
    titleKeys: pages.map(([title]) => fold(title)),
    descriptionKeys: pages.map((page) => (page[3] ? fold(page[3]) : "")),
  };
}

function isLetter(key, at) {
  const code = key.charCodeAt(at);
  return at >= 0 && at < key.length && code !== 32 && ((code > 96 && code < 123) || LETTER.test(key[at]));
}

// A whole word beats the start of one, which beats the middle.
function fit(key, word) {
  let best = 0;
  for (let at = key.indexOf(word); at >= 0 && best < 10; at = key.indexOf(word, at + 1)) {
    best = Math.max(best, isLetter(key, at - 1) ? 4 : isLetter(key, at + word.length) ? 8 : 10);
  }
  return best;
}

// Every word must be in the title, in a section above the page, or in the description.
function rank({ sections, pages, sectionKeys, titleKeys, descriptionKeys }, words) {
  const phrase = words.join(" ");
  const inTrail = words.map((word) => {
    const found = new Uint8Array(sections.length + 1); // a parent comes before its children, and -1 is the home
    sections.forEach(([, parent], at) => (found[at + 1] = found[parent + 1] || fit(sectionKeys[at], word) > 0));
    return found;
  });
  const best = [];
  let total = 0;
  next: for (let at = 0; at < pages.length; at++) {
    const key = titleKeys[at];
    let score = 0;
    for (let w = 0; w < words.length; w++) {
      const points = fit(key, words[w]) || fit(descriptionKeys[at], words[w]) / 4 + inTrail[w][pages[at][2] + 1];
      if (!points) continue next;
      score += points;
    }
    total++;
    if (key.startsWith(phrase)) score += key === phrase ? 8 : 1;
    if (key.includes(words[0])) score += 1 / (2 + key.length);
    if (best.length === SHOWN && score <= best[SHOWN - 1].score) continue;
    best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { at, score });
    best.length = Math.min(best.length, SHOWN);
  }
  return { words, total, pages: best.map(({ at }) => pages[at]) };
}

export function search(index, query) {
  const words = [...new Set(fold(query).split(/[\s,;:!?"“”«»()]+/).filter(Boolean))].slice(0, 12);
  if (!words.length) return { words, total: 0, pages: [] };
  const found = rank(index, words);
  // Failing that, without the endings, so that "tides" finds "tidal" and "дробей" finds "дроби".
  return found.total ? found : rank(index, words.map((word) => (word.length > 4 ? word.slice(0, -2) : word)));
}

function marked(tag, text, words) {
  const element = document.createElement(tag);
  const letters = text.match(/\P{M}\p{M}*/gu) ?? [];
  const keys = letters.map(fold);
  const owners = keys.flatMap((key, at) => Array(key.length).fill(at));
  const hits = new Set();
  for (const word of words) {
    const at = keys.join("").indexOf(word);
    if (at >= 0) for (let owner = owners[at]; owner <= owners[at + word.length - 1]; owner++) hits.add(owner);
  }
  letters.forEach((letter, at) => {
    if (hits.has(at) && !hits.has(at - 1)) element.append(document.createElement("mark"));
    (hits.has(at) ? element.lastChild : element).append(letter);
  });
  element.normalize();
  return element;
}

function option(index, [title, href, section, description], words) {
  const link = Object.assign(document.createElement("a"), { href: index.base + href, tabIndex: -1 });
  const trail = [];
  for (let at = section; at >= 0; at = index.sections[at][1]) trail.unshift(index.sections[at][0]);
  if (trail.length > 3) trail.splice(1, trail.length - 3, "…");
  link.setAttribute("role", "option");
  link.append(marked("span", title, words));
  if (trail.length) link.append(marked("small", trail.join(" › "), words));
  // The description is shown where it is the reason for the match, from just before the word.
  const missing = words.find((word) => !fold(title).includes(word) && fold(description ?? "").includes(word));
  if (missing) {
    const start = description.lastIndexOf(" ", fold(description).indexOf(missing) - 20) + 1;
    link.append(marked("small", (start ? "… " : "") + description.slice(start), words));
  }
  return link;
}

function attach(box) {
  const input = box.querySelector("input");
  const list = box.querySelector("[role=listbox]");
  const status = box.querySelector("[role=status]");
  let loading, index;
  let chosen = -1;

  function load() {
    loading ??= fetch(box.dataset.index, { cache: "no-cache" })
      .then((response) => response.json())
      .then((data) => (index = prepare(data)))
      .catch(() => (loading = undefined));
    return loading;
  }

  function choose(at) {
    list.children[chosen]?.removeAttribute("aria-selected");
    const link = list.children[(chosen = at)];
    if (!link) return input.removeAttribute("aria-activedescendant");
    link.setAttribute("aria-selected", "true");
    link.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", link.id);
  }

  function show(message, links = []) {
    links.forEach((link, at) => (link.id = `${list.id}:${at}`));
    list.replaceChildren(...links);
    list.hidden = !links.length;
    list.scrollTop = 0;
    input.setAttribute("aria-expanded", links.length > 0);
    status.textContent = message;
    choose(-1);
  }

  async function update() {
    if (!index) {
      show(input.value.trim() && box.dataset.loading);
      await load();
    }
    if (!input.value.trim() || document.activeElement !== input) return show("");
    if (!index) return show(box.dataset.failed);
    const { words, total, pages } = search(index, input.value);
    const message = total ? box.dataset.found.replace("%(num)s", total.toLocaleString()) : box.dataset.none;
    show(message, pages.map((page) => option(index, page, words)));
  }

  input.addEventListener("focus", update);
  input.addEventListener("input", update);
  input.addEventListener("blur", () => show(""));
  // The box keeps the focus, or the list would close before a click in it lands.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", async (event) => {
    const count = list.children.length;
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (!count) update();
      else choose(event.key === "ArrowDown" ? (chosen + 1) % count : (Math.max(chosen, 0) + count - 1) % count);
    } else if (event.key === "Enter") {
      event.preventDefault();
      if (!count) await update();
      list.children[Math.max(chosen, 0)]?.click();
    } else if (event.key === "Escape" && status.textContent) {
      event.preventDefault(); // a second Escape clears the box
      show("");
    }
  });
  box.hidden = false;
}

// Some themes swap a page's content without loading it anew, and a module then does not run a second time.
const attachAll = () => document.querySelectorAll(".twinmap .finder[hidden]").forEach(attach);
new MutationObserver(attachAll).observe(document.documentElement, { childList: true, subtree: true });
attachAll();
