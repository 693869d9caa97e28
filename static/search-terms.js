// Finds the words of the index that one typed word may mean, and how surely.
import { slipCounter, UNSPACED } from "./search-words.js";

export const SURE = { exact: 1, form: 0.7, start: 0.55, slip: 0.5, slippedForm: 0.42, twoSlips: 0.35, inside: 0.22 };
const LONG_WORD = 8; // letters, from which two slips are forgiven
const LONG_STEM = 5; // letters, from which a slip is forgiven together with another ending
const MOST_GUESSES = 4; // in each field, as each may lie in another file

const sorted = (word) => [...word].sort().join("");

// Gives a function that says how surely a word is what was typed, if that has slips in it.
function slipJudge(typed, grammar, isBold) {
  const stems = grammar.stemLengths(typed), longStems = stems.filter((length) => length >= LONG_STEM);
  const most = typed.length > LONG_STEM ? 2 : 1, compare = slipCounter(typed, most, longStems[0]);
  const shortened = typed.endsWith("s") && typed.length >= LONG_STEM && typed.slice(0, -1); // as "maths" is
  return (word) => {
    if (shortened && word.length > LONG_WORD && word.startsWith(shortened)) return SURE.slippedForm;
    // A short word is a slip from many others, so in text it may not be shorter than what was typed.
    const table = word.length >= Math.min(typed.length - (isBold ? most : 0), LONG_STEM) && compare(word);
    if (!table) return 0;
    const slips = table[typed.length][word.length], longer = Math.max(typed.length, word.length);
    if (slips === 1) return SURE.slip;
    const others = grammar.stemLengths(word).filter((length) => length >= LONG_STEM);
    if (longStems.some((stem) => others.some((other) => table[stem][other] <= 1))) return SURE.slippedForm;
    // "phyton" has the right letters, and one of them in the wrong place.
    if (slips === 2 && most === 2 && (longer >= LONG_WORD || sorted(typed) === sorted(word))) return SURE.twoSlips;
    // The slip is in the start of a longer word, or in a word that the title has with an "s", as in "Ohm's law".
    const isBegun = word.length > typed.length && table[typed.length][typed.length] === 1;
    return isBold && isBegun && (typed.length > LONG_STEM || word.slice(typed.length) === "s") ? SURE.twoSlips : 0;
  };
}

const maySlip = (typed) => /^\D[^+#]{2,38}$/.test(typed) && !UNSPACED.test(typed);

async function spelledRightly(typed, field, grammar) {
  const stems = new Set(grammar.stems(typed));
  const mayBeBegun = field.isTitles || typed.length > 2 || UNSPACED.test(typed);
  if (!mayBeBegun) return { matches: (await field.has(typed)) ? [{ field, word: typed, sure: SURE.exact }] : [] };
  const { words, isCut } = await field.wordsFrom(grammar.start(typed), typed);
  const sureness = (word) => {
    if (word === typed || (UNSPACED.test(typed) && word.startsWith(typed))) return SURE.exact;
    if (grammar.stems(word).some((stem) => stems.has(stem))) return SURE.form;
    return word.startsWith(typed) && !/[+#]/.test(word.slice(typed.length)) ? SURE.start : 0;
  };
  return { isCut, matches: words.map((word) => ({ field, word, sure: sureness(word) })).filter(({ sure }) => sure) };
}

// The words that hold the typed one, and `withSlips` those that it may be a slip for.
async function guessed(typed, field, grammar, withSlips) {
  const judge = withSlips && maySlip(typed) ? slipJudge(typed, grammar, field.isTitles) : null;
  const looksInside = typed.length >= (field.isTitles ? 3 : 4), matches = [];
  for (const word of judge || looksInside ? await field.wordsNear(typed) : []) {
    const sure = judge?.(word) || (looksInside && word.includes(typed) ? SURE.inside : 0);
    if (sure) matches.push({ field, word, sure, isGuess: sure !== SURE.inside });
  }
  matches.sort((one, other) => other.sure - one.sure || one.word.length - other.word.length);
  return { matches: matches.slice(0, MOST_GUESSES) };
}

// A word that the site has is taken as meant. Without `mayGuess`, only the word and its forms count.
export async function meanings(grammar, fields, typed, mayGuess) {
  const found = await Promise.all(fields.map((field) => spelledRightly(typed, field, grammar)));
  const plain = found.flatMap(({ matches }) => matches), isExact = plain.some(({ sure }) => sure === SURE.exact);
  // "procesing" looks like a form of "process" in some text, and may still be a slip for a word of a title.
  const isInDoubt = (field) => !plain.some((match) => match.field === field || !field.isTitles);
  const guesses = fields.filter((field) => mayGuess && isInDoubt(field));
  found.push(...(await Promise.all(guesses.map((field) => guessed(typed, field, grammar, !isExact)))));
  const matches = found.flatMap(({ matches }) => matches).filter(({ sure }) => mayGuess || sure >= SURE.form);
  await Promise.all(matches.map(async (match) => (match.postings = await match.field.postings(match.word))));
  return { typed, matches, isExact, isCut: found.some(({ isCut }) => isCut) };
}

// Where other words are passed over, a bold guess at this one would find a page for any query at all.
export function withoutGuesses(term) {
  const least = term.typed.length > LONG_STEM ? SURE.slip : SURE.start;
  return { ...term, matches: term.matches.filter(({ sure }) => sure >= least) };
}
