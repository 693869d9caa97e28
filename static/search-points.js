// Gives each page its points for one word: in its title, in its text, and in the title of a section above it.
import { LEVELS } from "./search-index.js";
import { SURE } from "./search-terms.js";

const POINTS = { title: 10, address: 5, above: 4, heading: 5.5, description: 2.5, often: 3.5 };
const TIMES = [1, 2.4, 5, 11, 24]; // that a word stands in a text, for each level

// As in BM25, each further use of a word adds less, and a long page needs more of them.
function inText(level, length) {
  const times = TIMES[level % TIMES.length], place = Math.floor(level / TIMES.length);
  const often = (POINTS.often * times) / (times + 0.6 + 0.9 * length);
  return often + [0, POINTS.description, POINTS.heading][place] * (0.6 + 0.4 / Math.max(length, 1));
}

export class Tally {
  reasons = new Map(); // each page, with the match that gave it the most points

  constructor(index, term) {
    const { parents } = index, column = () => new Float32Array(parents.length);
    const [title, text, filled, named, above, exact] = Array.from({ length: 6 }, column);
    Object.assign(this, { term, title, text, filled, above, exact });
    for (const match of term.matches) {
      const { field, sure } = match, own = field.isTitles ? title : text;
      for (const posting of match.postings) {
        const at = Math.floor(posting / LEVELS), level = posting % LEVELS;
        const full = field.isTitles ? (level ? POINTS.title : POINTS.address) : inText(level, index.lengthOf(at));
        const points = full * sure;
        if (sure === SURE.exact) exact[at] = 1;
        if (points <= own[at]) continue;
        if (points > Math.max(title[at], text[at])) this.reasons.set(at, match);
        own[at] = points;
        if (field.isTitles && level) [filled[at], named[at]] = [Math.min(sure + 0.3, 1) / level, POINTS.above * sure];
      }
    }
    parents.forEach((parent, at) => parent >= 0 && (above[at] = Math.max(named[parent], above[parent])));
    this.rarity = 1 + Math.log(parents.length / (this.reasons.size || 1));
  }

  own = (at) => Math.max(this.title[at], this.text[at]) + Math.min(this.title[at], this.text[at]) / 8;
}
