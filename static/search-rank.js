// Ranks the pages for a query. A word counts in a page's own fields, and in the title of a section above it.
import { meanings, SURE, withoutGuesses } from "./search-terms.js";
import { fold, unitsOf, UNSPACED, wordsOf } from "./search-words.js";

const POINTS = { titles: 10, headings: 6, addresses: 5, descriptions: 3 };
const ABOVE = 4; // for a word in the title of a section above, or of a heading's own page
const FILLED = { page: 2.5, heading: 0.9 }; // for a title or heading that the query fills
const RESPACED = 0.9; // what is left of the points where words had to be joined or parted
const LAST = { doubted: 0.02, lacking: 0.01 }; // the same, for what must come after all that was found as typed
const ENOUGH = 6.5; // points for a page that lacks some words: any form of a title's word, or a slip that fills it
const MOST_WORDS = 12;
const MANY_WORDS = 3;

// For each entry: its own points for a word, how many letters of its title that is, and the points from above.
function tally({ parents, pageCount }, { matches }) {
  const [own, letters, named, above] = [0, 0, 0, 0].map(() => new Float32Array(parents.length));
  for (const { field, word, sure, entries } of matches) {
    const points = POINTS[field.name] * sure;
    for (const at of entries) {
      if (points <= own[at]) continue;
      own[at] = points;
      letters[at] = field.name === "titles" || field.name === "headings" ? word.length + 1 : 0;
      if (field.name === "titles") named[at] = ABOVE * sure;
    }
  }
  parents.forEach((parent, at) => {
    if (parent >= 0) above[at] = Math.max(named[parent], above[parent]);
    if (at >= pageCount && named[parent] >= own[at] * (ABOVE / POINTS.headings)) own[at] = 0; // its page says it
  });
  return { own, letters, above };
}

class Ranking {
  best = new Map(); // each page, with its best entry and that one's score
  marks = new Map(); // each word that matched, with the part of it to show as the match
  isCut = false;
  hasTitle = false;
  terms = new Map();

  constructor(index, fields) {
    Object.assign(this, { index, fields });
  }

  term(word, doubting = false) {
    const key = `${doubting} ${word}`;
    if (!this.terms.has(key)) this.terms.set(key, meanings(this.index, this.fields, word, doubting));
    return this.terms.get(key);
  }

  // With `isLoose`, a page may lack up to half of the words.
  async add(words, { weight = 1, doubting = false, isLoose = false } = {}) {
    const { index } = this, { fillers } = index.grammar;
    const telling = words.filter((word) => !fillers.has(word));
    const meant = await Promise.all((telling.length ? telling : words).map((word) => this.term(word, doubting)));
    const terms = isLoose ? meant.map(withoutGuesses) : meant, mayLack = isLoose ? Math.floor(terms.length / 2) : 0;
    if (terms.filter(({ matches }) => !matches.length).length > mayLack) return;
    const tallies = terms.map((term) => tally(index, term));
    const extra = await this.lettersOf(telling.length ? words.filter((word) => fillers.has(word)) : []);
    next: for (let at = 0; at < index.parents.length; at++) {
      let own = 0, above = 0, letters = extra.get(at) ?? 0, lacking = 0;
      for (const found of tallies) {
        if (!found.own[at] && !found.above[at] && ++lacking > mayLack) continue next;
        own += found.own[at];
        above += Math.max(found.above[at] - found.own[at], found.above[at] / 20);
        letters += found.letters[at];
      }
      const isPage = at < index.pageCount, filled = Math.min(letters / (index.lengths[at] + 1), 1);
      const bonus = filled * (isPage ? FILLED.page : FILLED.heading);
      if (index.unlinked.has(at) || (!own && !isPage) || (isLoose && (!lacking || own + bonus < ENOUGH))) continue;
      const points = (own + (own ? above : above / 4)) / terms.length;
      const page = index.pageOf(at), score = (points + bonus) * weight;
      if (score > (this.best.get(page)?.score ?? 0)) this.best.set(page, { at, score });
      this.hasTitle ||= isPage && filled > 0;
    }
    for (const { typed, matches, isCut } of terms) {
      this.isCut ||= isCut;
      for (const { word, sure } of matches) {
        this.marks.set(word, sure === SURE.start || sure === SURE.inside ? typed : word);
      }
    }
  }

  // Fillers still tell "For loops" from "While loops". On a large site they would be the largest files to fetch.
  async lettersOf(fillers) {
    const letters = new Map();
    for (const word of this.index.isWhole ? fillers : []) {
      const entries = new Set(await this.index.fields[0].entriesWith(word));
      for (const at of entries) letters.set(at, (letters.get(at) ?? 0) + word.length + 1);
    }
    return letters;
  }

  // The query with "front matter" as one word, or "frontmatter" as two.
  async respaced(words) {
    const { index } = this, found = [];
    for (const [at, word] of words.entries()) {
      const together = word + words[at + 1];
      if (at + 1 < words.length && (index.isWhole || !this.best.size) && (await this.term(together)).isKnown) {
        found.push(words.toSpliced(at, 2, together));
      }
      const { matches, isKnown } = await this.term(word);
      const isInTitle = matches.some(({ field, sure }) => field.name === "titles" && sure >= SURE.start);
      if (isInTitle || word.length < 6 || (!index.isWhole && matches.length)) continue;
      const fields = isKnown || !index.isWhole ? index.fields.slice(0, 1) : index.fields;
      const known = new Set((await Promise.all(fields.map((field) => field.words()))).flat());
      const cut = [...word].findIndex((_, cut) => {
        const parts = [word.slice(0, cut), word.slice(cut)];
        return parts.every((part) => part.length > 2 && known.has(part));
      });
      if (cut > 0) found.push(words.toSpliced(at, 1, word.slice(0, cut), word.slice(cut)));
    }
    return found;
  }
}

// On a large site each word costs a file of each field. A long query that is all in a title needs no descriptions.
async function firstRanking(index, words) {
  if (!index.isWhole && words.length >= MANY_WORDS) {
    const titles = new Ranking(index, index.fields.slice(0, 1));
    await titles.add(words);
    if (titles.best.size) return Object.assign(titles, { isCut: true });
  }
  const ranking = new Ranking(index, index.fields);
  if (words.length) await ranking.add(words);
  return ranking;
}

const distinct = (words) => [...new Set(words)].slice(0, MOST_WORDS);

// Gives the number of pages found, whether each lacks some of the words, and `entries(start, end)` to fetch some of
// them, the best first.
export async function search(index, query) {
  const words = distinct(wordsOf(query)), ranking = await firstRanking(index, words);
  const units = distinct(unitsOf(query));
  let isLoose = false;
  if (words.length) {
    const mayFetchMore = () => index.isWhole || !ranking.best.size;
    if (`${units}` !== `${words}` && (mayFetchMore() || !UNSPACED.test(query))) await ranking.add(units);
    if (mayFetchMore()) {
      for (const other of await ranking.respaced(words)) await ranking.add(other, { weight: RESPACED });
    }
    const isDoubtful = () => (index.isWhole ? !ranking.hasTitle : !ranking.best.size);
    if (isDoubtful()) await ranking.add(words, { doubting: true, weight: LAST.doubted });
    isLoose = !ranking.best.size;
    if (isDoubtful() && units.length > 1) await ranking.add(units, { isLoose: true, weight: LAST.lacking });
  }
  const found = [...ranking.best.values()].sort((one, other) => other.score - one.score || one.at - other.at);
  const phrase = wordsOf(query).join(" "), typed = fold(query).trim();
  const telling = units.filter((word) => !index.grammar.fillers.has(word)).join(" ");

  // The order of the words, and signs as in "C++", show only in the title itself.
  function fit({ title, number, heading }) {
    if (heading) return wordsOf(heading).join(" ") === phrase ? 0.1 : 0;
    const names = [title, `${number} ${title}`].map((name) => wordsOf(name).join(" "));
    if (names.includes(phrase) || (number && number === telling)) return fold(title) === typed ? 5 : 4;
    return ` ${names[0]} `.includes(` ${phrase} `) && words.length > 1 ? 1 : 0;
  }

  async function entries(start, end) {
    const fetched = found.slice(start, end).map(async ({ at, score }) => {
      const entry = await index.entry(at);
      return { ...entry, score: score + fit(entry) };
    });
    return (await Promise.all(fetched)).sort((one, other) => other.score - one.score);
  }

  return { total: found.length, isLoose, isCut: ranking.isCut, marks: ranking.marks, entries };
}
