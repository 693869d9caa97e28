// Finds the matched words in a text, and chooses the passage and the sentence that show them best.
import { fold, PIECE, wordsIn, wordsOf } from "./search-words.js";

const SHOWN = 200; // letters of a sentence
const LEAD = 50; // of them, at most, before the first match
const NEAR = 110; // letters within which words count as standing together
const SENTENCE_START = /^.*(?:[.!?:]["”’)]?\s|[。！？])/su;

// Where a part of a piece's folded form lies in the piece itself.
function placeOf(part, piece) {
  const letters = [...piece.matchAll(/\P{M}\p{M}*/gu)], folded = letters.map(([letter]) => fold(letter).trim());
  const owners = letters.flatMap((letter, at) => Array(folded[at].length).fill(letter));
  const at = folded.join("").indexOf(part), last = owners[at + part.length - 1];
  return at < 0 ? { start: 0, end: piece.length } : { start: owners[at].index, end: last.index + last[0].length };
}

// Each match in a text, in order: its start, its end, the word that was typed for it, and how sure it is.
export function hitsIn(text, marks, known = new Map()) {
  const hits = [];
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    if (!known.has(piece)) {
      const own = wordsIn(piece).filter((word) => marks.has(word)).map((word) => marks.get(word));
      const placed = own.map((mark) => ({ ...mark, ...placeOf(mark.part, piece) }));
      known.set(piece, placed.sort((one, other) => one.start - other.start));
    }
    for (const hit of known.get(piece)) hits.push({ ...hit, start: index + hit.start, end: index + hit.end });
  }
  return hits;
}

// The share of the query that some hits make up.
function share(hits, rarities) {
  let held = 0, all = 0;
  for (const [typed, rarity] of rarities) {
    held += rarity * hits.reduce((most, hit) => (hit.typed === typed ? Math.max(most, 0.5 + hit.sure / 2) : most), 0);
    all += rarity;
  }
  return held / all;
}

// The first of the hits with which the most words stand together.
function bestStretch(hits, rarities) {
  let best = { start: 0, together: 0 };
  for (const [at, { start }] of hits.entries()) {
    const together = share(hits.slice(at, at + 30).filter(({ end }) => end <= start + NEAR), rarities);
    if (together > best.together) best = { start, together };
  }
  return best;
}

function sentenceAt(text, start) {
  const earliest = Math.max(start - LEAD, 0), before = text.slice(earliest, start);
  const opening = before.match(SENTENCE_START)?.[0].length ?? (earliest ? undefined : 0);
  const from = earliest + (opening ?? before.indexOf(" ") + 1), rest = text.slice(from, from + SHOWN);
  const shown = from + SHOWN < text.length ? `${rest.replace(/\s\S{0,20}$/, "")}…` : rest;
  return ((opening === undefined ? "… " : "") + shown).replace(/\p{Surrogate}/gu, "");
}

// The id, heading and sentence of a page's best passage. `closeness` is above 1 where the words stand together there.
export function quoteOf([description, passages], marks, rarities, phrase) {
  const known = new Map(), hasPhrase = (text) => phrase.includes(" ") && ` ${wordsOf(text).join(" ")} `.includes(` ${phrase} `);
  let best = null, id = "";
  for (const [own, heading, text] of [...passages, [null, "", description]]) {
    id = own === null ? "" : own || id; // a heading with no id is reached by the one before
    const above = hitsIn(heading, marks, known), below = hitsIn(text, marks, known);
    if (!above.length && !below.length) continue;
    const headed = share(above, rarities), { start, together } = bestStretch(below, rarities);
    const sentence = sentenceAt(text, headed >= together ? 0 : start);
    const filled = (headed * above.length) / Math.max(wordsOf(heading).length, above.length, 1);
    const inOrder = hasPhrase(heading) ? 1 : hasPhrase(sentence) ? 0.6 : 0;
    const points = share([...above, ...below], rarities) + Math.max(headed, together) + headed ** 2 + filled + inOrder;
    const score = points + Math.min(below.length, 10) / 100;
    const closeness = 1 + Math.max(points - 2, 0) / 12;
    if (score > (best?.score ?? 0)) best = { id, heading, sentence, score, inOrder, closeness };
  }
  return best;
}
