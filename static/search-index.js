// Fetches the parts of the index that a query needs. docs/architecture.md has the format of its files.
import { Grammar, namesIn } from "./search-words.js";

export const LEVELS = 16; // a posting is an entry's position times this, plus how the entry holds the word
const MOST_FILES = 2; // for the words that begin with what is typed

// The site was published again since its index was opened, with its pages in another order.
export class Outdated extends Error {}

async function fetchJson(address) {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response.json();
}

// The words of all titles, or of all texts, in files that each cover a stretch of the alphabet.
class Field {
  files = [];

  constructor(name, index, edges) {
    Object.assign(this, { name, index, edges, isTitles: name === "titles" });
  }

  fileOf = (word) => this.edges.findLastIndex((edge) => edge <= word) + 1;
  has = async (word) => (await this.file(this.fileOf(word))).has(word);

  // Each word of a file, with its runs: where a group of pages starts, and the steps between its postings there.
  file(number) {
    return (this.files[number] ??= this.index.part(`${this.name}-${number}`).then((groups) => {
      const runs = new Map();
      for (const [start, words, steps] of groups) {
        const each = steps.split(" ");
        for (const [at, word] of words.split(" ").entries()) {
          if (!runs.has(word)) runs.set(word, []);
          runs.get(word).push([start, each[at]]);
        }
      }
      return runs;
    }));
  }

  // A short start may span many files. Those nearest to the word itself are fetched.
  async wordsFrom(start, word) {
    const [first, own, last] = [start, word, `${start}\uffff`].map(this.fileOf);
    const numbers = [own, own + 1, own - 1].filter((number) => first <= number && number <= last);
    const files = await Promise.all(numbers.slice(0, MOST_FILES).map((number) => this.file(number)));
    const words = files.flatMap((file) => [...file.keys()]).filter((other) => other.startsWith(start));
    return { words, isCut: files.length <= last - first };
  }

  // The words among which to look for one that was mistyped. In text, a slip leaves its start or its end as it was.
  async wordsNear(word) {
    if (this.isTitles) return this.index.part("titles-words");
    const [before, last] = [...word].slice(-2).map((letter) => letter.codePointAt(0));
    const ending = this.index.part(`endings-${(before * 31 + last) % this.index.endings}`);
    const [{ words }, others] = await Promise.all([this.wordsFrom(word.slice(0, 2), word), ending]);
    return new Set([...words, ...others]);
  }

  async postings(word) {
    const file = await this.file(this.fileOf(word)), postings = [];
    for (const [start, steps] of file.get(word) ?? []) {
      let posting = start * LEVELS;
      for (const step of steps.split(",")) postings.push((posting += Number(step)));
    }
    return postings;
  }
}

// An entry is a page or a plain heading of the map, and is known by its position in reading order.
class Index {
  files = new Map();

  constructor(address, outline) {
    Object.assign(this, outline, { address, grammar: new Grammar(outline.box.language) });
    this.unlinked = new Set(this.unlinked);
    const path = [];
    this.parents = this.depths.map((depth, at) => {
      path[depth] = at;
      return depth ? path[depth - 1] : -1;
    });
    this.usualSize = this.sizes.reduce((sum, bits) => sum + 2 ** bits, 0) / this.sizes.length;
  }

  // How many times as long as the average an entry's text is.
  lengthOf = (at) => 2 ** this.sizes[at] / this.usualSize || 1;

  file(name) {
    if (!this.files.has(name)) {
      this.files.set(name, fetchJson(new URL(`search/${name}.json?v=${this.order}`, this.address)));
    }
    return this.files.get(name);
  }

  // A file that names positions.
  async part(name) {
    const { order, data } = await this.file(name);
    if (order !== this.order) throw new Outdated();
    return data;
  }

  // What is shown of an entry. `text` fetches its description and its passages.
  async entry(at) {
    const block = await this.part(`pages-${Math.floor(at / this.block)}`);
    const row = at % this.block, href = block.hrefs[row], trail = [];
    for (let above = this.parents[at]; above >= 0; above = this.parents[above]) {
      trail.unshift(above >= at - row ? block.titles[above % this.block] : block.trail[this.depths[above]]);
    }
    return {
      title: block.titles[row],
      number: block.numbers[row],
      href: this.box.base + href,
      name: namesIn(href).at(-1) ?? "",
      trail,
      text: async () => (await this.file(`texts-${block.texts[row]}`))[href] ?? ["", []],
    };
  }
}

export async function openIndex(href) {
  const address = new URL(href, location.href);
  const index = new Index(address, await fetchJson(address));
  const field = async (name) => new Field(name, index, await index.part(`${name}-edges`));
  [index.titles, index.texts] = await Promise.all(["titles", "words"].map(field));
  return index;
}
