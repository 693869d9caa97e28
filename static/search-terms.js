// Finds the words of the index that one typed word may mean, and how surely.
import { slipCounter, UNSPACED } from "./search-words.js";

export const SURE = { exact: 1, form: 0.7, start: 0.55, slip: 0.5, slippedForm: 0.42, twoSlips: 0.35, inside: 0.22 };
const LONG_WORD = 8; // letters, from which two slips are forgiven
const LONG_STEM = 5; // letters, from which a slip is forgiven together with another ending
const MOST_FETCHED = 3; // misspelt or inner matches in a split field, where each may be in another file

// Gives a function that says how surely a word is what was typed, if that has slips in it.
function slipJudge(typed, grammar) {
  const stems = grammar.stemLengths(typed).filter((length) => length >= LONG_STEM);
  const most = typed.length >= LONG_WORD - 1 ? 2 : 1;
  const compare = slipCounter(typed, most, stems[0]);
  return (word) => {
    const table = word.length >= Math.min(typed.length - most, LONG_STEM) && compare(word);
    if (!table) return 0;
    const slips = table[typed.length][word.length], longer = Math.max(typed.length, word.length);
    if (slips === 1 && longer > 3) return SURE.slip;
    const others = grammar.stemLengths(word).filter((length) => length >= LONG_STEM);
    if (stems.some((stem) => others.some((other) => table[stem][other] <= 1))) return SURE.slippedForm;
    if (slips === 2 && most === 2 && longer >= LONG_WORD) return SURE.twoSlips;
    const isBegun = typed.length > LONG_STEM && word.length > typed.length && table[typed.length][typed.length] === 1;
    return isBegun ? SURE.twoSlips : 0;
  };
}

// A short word is a slip or two from many others, so it is corrected only to a word of a title.
const maySlip = (typed, field) =>
  typed.length >= (field.name === "titles" ? 3 : 5) && typed.length < 40 && !/^\d/.test(typed) && !UNSPACED.test(typed);
const mayBeInside = (typed, field) => typed.length >= (field.name === "titles" ? 3 : 4) || UNSPACED.test(typed);

async function spelledRightly(typed, field, grammar) {
  const stems = new Set(grammar.stems(typed));
  const { words, isCut } = await field.wordsFrom(grammar.start(typed), typed);
  const sureness = (word) => {
    if (word === typed) return SURE.exact;
    if (grammar.stems(word).some((stem) => stems.has(stem))) return SURE.form;
    return word.startsWith(typed) ? SURE.start : 0;
  };
  return { isCut, matches: words.map((word) => ({ field, word, sure: sureness(word) })).filter(({ sure }) => sure) };
}

async function guessed(typed, field, index, withSlips) {
  const judge = withSlips && maySlip(typed, field) ? slipJudge(typed, index.grammar) : null;
  const looksInside = mayBeInside(typed, field), matches = [];
  for (const word of judge || looksInside ? await field.words() : []) {
    const sure = judge?.(word) || (looksInside && word.includes(typed) ? SURE.inside : 0);
    if (sure) matches.push({ field, word, sure });
  }
  if (index.isWhole) return { matches };
  matches.sort((one, other) => other.sure - one.sure || one.word.length - other.word.length);
  const most = UNSPACED.test(typed) ? 4 * MOST_FETCHED : MOST_FETCHED;
  return { matches: matches.slice(0, most), isCut: matches.length > most };
}

// A word that the site has is taken as meant. `doubting` looks for slips in it all the same, among the titles.
export async function meanings(index, fields, typed, doubting) {
  const found = await Promise.all(fields.map((field) => spelledRightly(typed, field, index.grammar)));
  const all = () => found.flatMap(({ matches }) => matches);
  const isKnown = all().some(({ sure }) => sure >= SURE.form);
  // "procesing" looks like a form of "process", and may still be a slip.
  const isExact = all().some(({ sure }) => sure === SURE.exact);
  for (const field of fields) {
    const isDoubted = (doubting || (index.isWhole && !isExact)) && field.name === "titles";
    // A large site's list of words is fetched only when nothing else helps.
    if (index.isWhole || isDoubted || !all().length || (field.name === "titles" && UNSPACED.test(typed))) {
      found.push(await guessed(typed, field, index, isDoubted || !isKnown));
    }
  }
  const matches = all();
  await Promise.all(matches.map(async (match) => (match.entries = await match.field.entriesWith(match.word))));
  return { typed, matches, isKnown, isCut: found.some(({ isCut }) => isCut) };
}

// Where other words are passed over, a bold guess at this one would find a page for any query at all.
export function withoutGuesses(term) {
  const least = UNSPACED.test(term.typed) ? 0 : term.typed.length > LONG_STEM ? SURE.slip : SURE.start;
  return { ...term, matches: term.matches.filter(({ sure }) => sure >= least) };
}
