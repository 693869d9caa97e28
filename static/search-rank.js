// Ranks the pages for a query, which may be read in several ways: as typed, or with its words joined or parted.
import { Tally } from "./search-points.js";
import { quoteOf } from "./search-quote.js";
import { meanings, SURE, withoutGuesses } from "./search-terms.js";
import { joined, typedWords, unitsOf, wordsOf } from "./search-words.js";

const FILLED = 2.5; // points for a title that the query fills
// Of the other readings, and of a page that has the parts of one typed word, such as 3.14, in their order.
const WEIGHTS = { compound: 1.3, respaced: 0.9, lacking: 0.01, whole: 1.6 };
const ENOUGH = 6.5; // points for a page that lacks half of the words: any form of a title's word
const ALONE = 100; // points for the one page that has the one word typed
const MOST_WORDS = 12;
const FEW = 30; // pages. With more, no further file is fetched to find others
const QUOTED_AT_ONCE = 6; // matches, which fill the list. The text of the others is fetched when they are scrolled to

class Ranking {
  best = new Map(); // each page, with its score and the reading that gave it
  marks = new Map(); // each word that matched, with the word typed and the part of it to show as the match
  terms = new Map();
  isCut = false;
  titled = 0; // how many pages have some of the words in their title

  constructor(index, fields) {
    Object.assign(this, { index, fields });
  }

  term(word, mayGuess = true, fields = this.fields) {
    const key = `${mayGuess} ${fields.length} ${word}`;
    if (!this.terms.has(key)) this.terms.set(key, meanings(this.index.grammar, fields, word, mayGuess));
    return this.terms.get(key);
  }

  // The terms of a reading, without the small words of a question.
  telling(words, mayGuess) {
    const telling = words.filter((word) => !this.index.grammar.fillers.has(word));
    return Promise.all((telling.length ? telling : words).map((word) => this.term(word, mayGuess)));
  }

  // With `isLoose`, a page may lack up to half of the terms. `guess` is what the visitor is told of this reading.
  // `isOneWord` says that the terms are those of a single word, of which a script without spaces makes several.
  add(terms, { weight = 1, isLoose = false, isOneWord = false, guess } = {}) {
    const { index } = this, mayLack = isLoose ? Math.floor(terms.length / 2) : 0;
    if (terms.filter(({ matches }) => !matches.length).length > mayLack) return;
    const tallies = terms.map((term) => new Tally(index, term));
    const rarities = tallies.reduce((sum, { rarity }) => sum + rarity, 0);
    const holds = (_, at) => tallies.every(({ exact }) => exact[at]);
    const first = isOneWord ? index.parents.findIndex(holds) : -1;
    const alone = first >= 0 && first === index.parents.findLastIndex(holds) ? first : -1;
    next: for (let at = 0; at < index.parents.length; at++) {
      let own = 0, above = 0, filled = 0, lacking = 0, most = 0;
      for (const tally of tallies) {
        const points = tally.own(at), fromAbove = tally.above[at];
        if (!points && !fromAbove && ++lacking > mayLack) continue next;
        own += points * tally.rarity;
        above += Math.max((fromAbove - points) / 2, fromAbove / 20) * tally.rarity;
        filled += tally.filled[at];
        most = Math.max(most, tally.title[at]);
      }
      const bonus = Math.min(filled, 1) * FILLED;
      const isTooLoose = isLoose && (!lacking || !own || (2 * lacking === terms.length && most + bonus < ENOUGH));
      if (index.unlinked.has(at) || isTooLoose) continue;
      const score = ((own + (own ? above : above / 4)) / rarities + bonus) * weight + (at === alone ? ALONE : 0);
      if (score > (this.best.get(at)?.score ?? 0)) this.best.set(at, { at, score, tallies, guess, isLoose });
      if (filled) this.titled++;
    }
    for (const { typed, matches, isCut } of terms) {
      this.isCut ||= isCut;
      for (const { word, sure, isGuess } of matches) {
        const part = !isGuess && sure !== SURE.form && word.includes(typed) ? typed : word;
        if (!(this.marks.get(word)?.sure > sure)) this.marks.set(word, { typed, part, sure });
      }
    }
  }

  // Reads "front matter" as one word.
  async addJoined(words) {
    for (let at = 0; at + 1 < words.length; at++) {
      const together = await this.term(words[at] + words[at + 1], false);
      if (!together.matches.length || this.index.grammar.fillers.has(words[at])) continue;
      const others = words.toSpliced(at, 2).filter((word) => !this.index.grammar.fillers.has(word));
      this.add([together, ...(await this.telling(others))], { weight: WEIGHTS.respaced });
    }
  }

  // Reads "setup" as two words of a title. Two words of a text may lie far apart, so that is only a guess.
  async addParted(words, at) {
    const word = words[at], { isExact } = await this.term(word), { titles, grammar } = this.index;
    for (const field of isExact ? [titles] : this.fields) {
      for (let cut = field.isTitles ? 2 : 3; cut <= word.length - 2 && word.length < 30; cut++) {
        const parts = [word.slice(0, cut), word.slice(cut)];
        if (grammar.endings.has(parts[1]) || !(await field.has(parts[0])) || !(await field.has(parts[1]))) continue;
        const both = await Promise.all(parts.map((part) => this.term(part, false, field.isTitles ? [titles] : this.fields)));
        const others = words.toSpliced(at, 1).filter((other) => !grammar.fillers.has(other));
        const guess = field.isTitles ? undefined : [word, parts.join(" ")];
        this.add([...both, ...(await this.telling(others))], { weight: guess ? SURE.twoSlips : WEIGHTS.respaced, guess });
      }
    }
  }

  async read(query) {
    const distinct = (words) => [...new Set(words)].slice(0, MOST_WORDS);
    const [words, units, compounds] = [typedWords(query), unitsOf(query), typedWords(joined(query))].map(distinct);
    if (!words.length) return;
    this.add(await this.telling(words), { isOneWord: !/\s/.test(query) });
    if (`${units}` !== `${words}`) this.add(await this.telling(units));
    if (`${compounds}` !== `${words}`) this.add(await this.telling(compounds, false), { weight: WEIGHTS.compound });
    if (this.titled < FEW) {
      await Promise.all([this.addJoined(words), ...words.map((_, at) => this.addParted(words, at))]);
    }
    if (!this.titled && this.best.size < FEW && units.length > 1) {
      this.add((await this.telling(units)).map(withoutGuesses), { isLoose: true, weight: WEIGHTS.lacking });
    }
  }
}

// Each typed word that no page has, with the words that these matches have in its place.
function guessesIn(matches) {
  const found = new Map();
  for (const { at, tallies, guess } of matches) {
    const slips = tallies.filter(({ reasons }) => reasons.get(at)?.isGuess);
    const own = slips.map(({ term, reasons }) => [term.typed, reasons.get(at).word]);
    for (const [typed, word] of guess ? [guess, ...own] : own) found.set(typed, (found.get(typed) ?? new Set()).add(word));
  }
  return found;
}

// Gives the number of pages found, whether each lacks some of the words, the guesses made, and
// `entries(start, end)` to fetch some of the pages, the best first.
export async function search(index, query, fields = [index.titles, index.texts]) {
  const ranking = new Ranking(index, fields);
  await ranking.read(query);
  const found = [...ranking.best.values()].sort((one, other) => other.score - one.score || one.at - other.at);
  const { marks, isCut } = ranking, phrase = wordsOf(query).join(" ");
  const telling = unitsOf(query).filter((word) => !index.grammar.fillers.has(word)).join(" ");

  // The order of the words, and the small ones among them, show only in the title itself.
  function fit({ title, number }) {
    const names = [title, `${number} ${title}`].map((name) => wordsOf(name).join(" "));
    if (names.includes(phrase) || (number && number === telling)) return 4;
    return ` ${names[0]} `.includes(` ${phrase} `) && phrase.includes(" ") ? 1 : 0;
  }

  // An entry whose title, address and sections do not explain the match has `quote`, to fetch what does.
  async function entryOf({ at, score, tallies, isLoose }) {
    const entry = await index.entry(at);
    const isInText = tallies.some((tally) => tally.reasons.get(at)?.field.isTitles === false && !tally.filled[at]);
    const rarities = new Map(tallies.map(({ term, rarity }) => [term.typed, rarity]));
    const quote = isInText ? async () => quoteOf(await entry.text(), marks, rarities, phrase) : null;
    return { ...entry, quote, isLoose, score: score + (isLoose ? 0 : fit(entry)) };
  }

  async function entries(start, end) {
    const byScore = (one, other) => other.score - one.score;
    const shown = (await Promise.all(found.slice(start, end).map(entryOf))).sort(byScore);
    const quoting = shown.slice(0, QUOTED_AT_ONCE).filter(({ quote }) => quote).map(async (entry) => {
      entry.quoted = await entry.quote();
      entry.score *= (entry.quoted?.closeness ?? 1) * (entry.quoted?.inOrder && !/\s/.test(query) ? WEIGHTS.whole : 1);
    });
    await Promise.all(quoting);
    return shown.sort(byScore);
  }

  const isLoose = Boolean(found[0]?.isLoose);
  return { total: found.length, isLoose, isCut, marks, guesses: guessesIn(found.slice(0, FEW)), entries };
}
