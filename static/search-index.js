// Fetches the index: all of a small one, and of a large one only the files that a query needs.
// Either has fields (titles, descriptions and so on) that answer the same three questions about words.
import { Grammar, namesIn, wordsOf } from "./search-words.js";

const FIRST_DIGIT = 48;
const MOST_AT_ONCE = 2000; // pages. With more, the titles answer while the rest is on its way
const MOST_FILES = { titles: 2, descriptions: 1 }; // for the words that begin with what is typed

const hasLetter = (word) => /\D/.test(word);

// A field that is all in memory.
class WholeField {
  holders = new Map();

  constructor(name) {
    this.name = name;
  }

  add(words, at) {
    for (const word of words) this.holders.get(word)?.push(at) ?? this.holders.set(word, [at]);
  }

  words = async () => [...this.holders.keys()];
  wordsFrom = async (start) => ({ words: (await this.words()).filter((word) => word.startsWith(start)) });
  entriesWith = async (word) => this.holders.get(word);
}

// A field in files that each cover a stretch of the alphabet.
class SplitField {
  constructor(name, index, edges) {
    Object.assign(this, { name, index, edges });
  }

  fileOf = (word) => this.edges.findLastIndex((edge) => edge <= word) + 1;
  file = (number) => this.index.file(`${this.name}-${number}`);
  words = () => this.index.file(`${this.name}-words`);

  // A short start may span many files. Those nearest to the word itself are fetched.
  async wordsFrom(start, word) {
    const [first, own, last] = [start, word, `${start}\uffff`].map(this.fileOf);
    const numbers = [own, own + 1, own - 1].filter((number) => first <= number && number <= last);
    const files = await Promise.all(numbers.slice(0, MOST_FILES[this.name] + (start === word ? 0 : 1)).map(this.file));
    const words = files.flatMap(Object.keys).filter((other) => other.startsWith(start));
    return { words, isCut: files.length <= last - first };
  }

  async entriesWith(word) {
    const file = await this.file(this.fileOf(word));
    const marks = Object.hasOwn(file, word) ? file[word] : "";
    const { width, lengths } = this.index;
    const digit = (at) => marks.charCodeAt(at) - FIRST_DIGIT;
    const entries = [];
    for (let at = 0; at < marks.length; ) {
      let entry = 0;
      for (const end = at + width; at < end; at++) entry = entry * 64 + digit(at);
      if (this.name === "titles") lengths[entry] = digit(at++);
      entries.push(entry);
    }
    return entries;
  }
}

async function fetchJson(address) {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response.json();
}

// Entries are known by their positions: first the pages in reading order, then the headings within them.
class Index {
  files = new Map();
  descriptions = [];
  headings = [];

  constructor(address, outline) {
    Object.assign(this, outline, { address, grammar: new Grammar(outline.box.language) });
    this.pageCount = this.depths.length;
    this.unlinked = new Set(this.unlinked);
    this.lengths = this.depths.map(() => 0); // of titles and headings
    const path = [];
    this.parents = this.depths.map((depth, at) => {
      path[depth] = at;
      return depth ? path[depth - 1] : -1;
    });
  }

  file(name) {
    if (!this.files.has(name)) {
      this.files.set(name, fetchJson(new URL(`search/${name}.json?v=${this.order}`, this.address)));
    }
    return this.files.get(name);
  }

  async allFiles(name) {
    const count = Math.ceil(this.pageCount / this.block);
    return Promise.all(Array.from({ length: count }, (_, number) => this.file(`${name}-${number}`)));
  }

  async openSplit() {
    const field = async (name) => new SplitField(name, this, await this.file(`${name}-edges`));
    this.fields = await Promise.all(["titles", "descriptions"].map(field));
  }

  async openWhole() {
    const titles = new WholeField("titles"), blocks = await this.allFiles("pages");
    const column = (name) => blocks.flatMap((block) => block[name]);
    this.hrefs = column("hrefs");
    this.lengths = column("titles").map((title) => title.length);
    column("titles").forEach((title, at) => titles.add(wordsOf(title), at));
    column("numbers").forEach((number, at) => number && titles.add([number], at));
    this.fields = [titles];
    this.rest = this.fetchRest();
    this.rest.catch(() => {}); // whoever waits for it hears of the failure
    if (this.pageCount <= MOST_AT_ONCE) this.add(await this.rest);
  }

  async fetchRest() {
    const asked = [this.allFiles("texts"), this.hasHeadings ? this.allFiles("headings") : []];
    const [texts, headings] = await Promise.all(asked);
    return { texts: texts.flat(), pagesHeadings: headings.flat() };
  }

  // Whether only the titles can be searched until `complete` is done.
  get isPartial() {
    return this.fields.length === 1;
  }

  async complete() {
    const rest = await this.rest;
    if (this.isPartial) this.add(rest);
  }

  add({ texts, pagesHeadings }) {
    const descriptions = new WholeField("descriptions"), headings = new WholeField("headings");
    this.descriptions = texts;
    texts.forEach((text, at) => descriptions.add(wordsOf(text), at));
    pagesHeadings.forEach((own, page) => {
      for (const [text, id] of own) {
        headings.add(wordsOf(text), this.parents.length);
        this.headings.push({ text, id });
        this.parents.push(page);
        this.lengths.push(text.length);
      }
    });
    // An address often has the plain name of a subject, as /faq/ does. Its numbers are mostly there for sorting.
    const addresses = new WholeField("addresses");
    for (let at = 1; at < this.pageCount; at++) { // the home page's name is only its language
      addresses.add(wordsOf(namesIn(this.hrefs[at]).at(-1) ?? "").filter(hasLetter), at);
    }
    this.fields = [...this.fields, descriptions, headings, addresses];
  }

  pageOf = (at) => (at < this.pageCount ? at : this.parents[at]);

  // What is shown of an entry.
  async entry(at) {
    const page = this.pageOf(at), heading = this.headings[at - this.pageCount];
    const block = await this.file(`pages-${Math.floor(page / this.block)}`);
    const row = page % this.block, trail = [];
    for (let above = this.parents[page]; above >= 0; above = this.parents[above]) {
      trail.unshift(above >= page - row ? block.titles[above % this.block] : block.trail[this.depths[above]]);
    }
    return {
      title: block.titles[row],
      number: block.numbers[row],
      href: this.box.base + block.hrefs[row] + (heading ? `#${encodeURIComponent(heading.id)}` : ""),
      name: namesIn(block.hrefs[row]).at(-1) ?? "",
      description: this.descriptions[page],
      heading: heading?.text,
      trail,
    };
  }
}

export async function openIndex(href) {
  const address = new URL(href, location.href);
  const index = new Index(address, await fetchJson(address));
  await (index.isWhole ? index.openWhole() : index.openSplit());
  return index;
}
