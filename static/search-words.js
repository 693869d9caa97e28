// What counts as a word, as a form of a word, and as a slip in one. app/render/search/words.py folds as this does.

// Accents, Hebrew and Arabic vowel marks, joiners and apostrophes. Indic vowel signs are letters, and stay.
const IGNORED = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0640\u00ad\u200c-\u200f'`‘’ʻʼ]/g;
const ALIKE = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", ي: "ی", ك: "ک" };
const UNLIKE = new RegExp(`[${Object.keys(ALIKE).join("")}]`, "g");
const SCRIPTS = "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3005\\u3040-\\u30ff\\u3400-\\u9fff\\u{20000}-\\u{3ffff}";
export const UNSPACED = new RegExp(`[${SCRIPTS}]`, "u");
// A run of a script without spaces, a name such as C++ or F#, or a word.
const WORD = new RegExp(`[${SCRIPTS}]+|[a-z](?:\\+\\+|#(?![a-z0-9]))|[^ +#${SCRIPTS}]+`, "gu");
const JOINER = /(?<=[\p{L}\p{N}])[-_\u2010\u2011]+(?=[\p{L}\p{N}])/gu;
const COMPOUND = /[\p{L}\p{N}]+(?:[-_\u2010\u2011]+[\p{L}\p{N}]+)*/gu;
const ELIDED = /(?<=[\p{L}\p{N}_]['’])[\p{L}\p{N}_]{3,}/gu;
export const PIECE = /[\p{L}\p{N}][-\p{L}\p{N}\p{M}_'`‘’+#\u00ad\u200c-\u2011]*/gu; // holds one word or several

export function fold(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(IGNORED, "").replace(UNLIKE, (letter) => ALIKE[letter]);
  return plain.replace(/[^\p{L}\p{N}\p{M}+#]/gu, " ");
}

// Where a script has no spaces, each letter makes a word together with the next.
function paired(run) {
  return UNSPACED.test(run) ? [...run].map((letter, at, letters) => letter + (letters[at + 1] ?? "")) : [run];
}

const runsOf = (text) => fold(text).match(WORD) ?? [];
export const wordsOf = (text) => runsOf(text).flatMap(paired);
export const joined = (text) => text.replace(JOINER, "");

// The words under which a text is found: Wi-Fi also under "wifi", and l'eau under "eau".
export function wordsIn(text) {
  if (/^[a-z]+$/i.test(text)) return [text.toLowerCase()];
  const compounds = (text.match(COMPOUND) ?? []).filter((found) => joined(found) !== found).map(joined);
  return wordsOf([text, ...compounds, ...(text.match(ELIDED) ?? [])].join(" "));
}

// The words of a query. The last letter of a run is in its last pair already.
export const typedWords = (text) =>
  runsOf(text).map(paired).flatMap((pairs) => (pairs.length > 1 ? pairs.slice(0, -1) : pairs));

// The words as a reader parts them: "3.2" is one, and a script without spaces is parted by the browser's dictionary.
export function unitsOf(text) {
  const pieces = UNSPACED.test(text) ? Array.from(new Intl.Segmenter([], { granularity: "word" }).segment(text), (one) => one.segment) : [text];
  return pieces.join(" ").split(/(\d+(?:\.\d+)+)/).flatMap((piece, at) => (at % 2 ? [piece] : typedWords(piece)));
}

// The names in an address, without its file's ending.
export function namesIn(path) {
  let text = path;
  try {
    text = decodeURIComponent(path);
  } catch {
    // It is taken as it was typed.
  }
  return text.replace(/(?:\/index)?\.[a-z]{2,4}$/i, "").split("/").filter(Boolean);
}

const chained = (...parts) =>
  parts.reduce((starts, ends) => starts.flatMap((start) => ["", ...wordsOf(ends)].map((end) => start + end)), [""]);

// Two words are forms of each other if both are one stem with an ending. A stemmer would have to run on every word
// of the index, and this needs only the words that begin alike.
const ENDINGS = {
  en: wordsOf(`s es e ed d ing ings y ies ied er ers est ly al ally ion ions ation ations ate ated ates ating ic ics
    ical ment ments ness ity ities is um a us i ean ian ices ex ix`),
  de: wordsOf("e en er es em n s ern ens nen t st et te ten est ung ungen isch ische ischen ischer isches ieren"),
  es: wordsOf(`s es a as o os e ar er ir an en ado ada ados adas ido ida idos idas ando iendo amos emos imos
    acion aciones mente ico ica icos icas`),
  ru: wordsOf(`а я о е и ы у ю ь ей ой ом ем ам ям ах ях ов ев ью ами ями ия ие ии ию ием иям иях иями ья ье ьи ьев
    ый ая ое ые ых ым ую ого ому ыми яя ее их им юю его ему ими ть ать ять ить еть ет ит ут ют ат ят ает ают аем ется
    ются ться аться иться ение ения ении ению ением ениях ание ания ании анию анием ите йте ьте айте яйте уйте
    итесь овать`),
  uz: [
    ...chained("lar", "i si im ing imiz ingiz", "ni ning ga ka qa da dan dagi"), // the plural, the owner and the case
    ...wordsOf("moq sh ish ng gan di adi ydi"), // of verbs
  ],
};
// The words of a question, and "chapter" before a number, which a page need not hold.
const FILLERS = {
  en: `a an the of in on at to for from by with about and or is are was be do does did can i my we you it its what whats
    how why when where which who vs chapter`,
  de: `der die das den dem des ein eine einen einer und oder von vom zu zum zur im in mit für ist sind was wie warum wo
    ich man kapitel`,
  es: "el la los las un una de del en a al y o con por para es son que como cual donde se capítulo",
  ru: "в во на о об с со к по из для от и или что такое это как почему зачем где когда какой ли глава",
  ja: "の は が を に で と とは です ます か 何 なぜ",
  zh: "的 是 了 吗 和 什么 怎么 如何 为什么",
  uz: "va yoki bilan uchun haqida bu nima qanday nega qachon bob",
};
const SHORTEST_STEM = 3;

export class Grammar {
  // English always counts, as its terms are in every language's pages, and Russian is known by its letters.
  constructor(language) {
    const codes = [language.split("-")[0].toLowerCase(), "en", "ru"];
    this.endings = new Set(codes.flatMap((code) => ENDINGS[code] ?? []));
    this.fillers = new Set(codes.flatMap((code) => typedWords(FILLERS[code] ?? "")));
  }

  // Each length at which the rest of the word is an ending, or nothing. The shortest comes first.
  stemLengths(word) {
    const lengths = [];
    for (let length = SHORTEST_STEM; length < word.length; length++) {
      if (this.endings.has(word.slice(length))) lengths.push(length);
    }
    return [...lengths, word.length];
  }

  stems(word) {
    const stems = this.stemLengths(word).map((length) => word.slice(0, length));
    // "running" doubles its letter, and "чисел" and "ошибок" gain a vowel. "luces" is from "luz".
    const doubled = word.match(/^(.{2,}([bdgmnprt]))\2(?:ing|ed|er)s?$/);
    const vowel = word.match(/^(.+[^аеиоуыэюя])[ое]([клнмцр])ь?$/);
    if (doubled) stems.push(doubled[1]);
    if (vowel) stems.push(vowel[1] + vowel[2]);
    if (word.length > 4 && word.endsWith("ces")) stems.push(`${word.slice(0, -3)}z`);
    return stems;
  }

  // What all forms of a word begin with.
  start(word) {
    const stem = this.stems(word).reduce((one, other) => (other.length < one.length ? other : one));
    return /.{2}[клнмцрcz]$/.test(stem) ? stem.slice(0, -1) : stem; // the last letter may change or move
  }
}

// Gives a function that compares `typed` with a word. That gives a table whose [i][j] is the fewest slips (a letter
// added, lost, changed, or swapped with the next) between the first i letters typed and the first j of the word.
// It gives null once the first `needed` letters typed are more than `most` slips away. The table is reused.
export function slipCounter(typed, most, needed = typed.length) {
  const width = typed.length + most;
  const newRow = (_, i) => Int16Array.from({ length: width + 1 }, (_, j) => i + j);
  const table = Array.from({ length: typed.length + 1 }, newRow);
  return (word) => {
    const last = Math.min(word.length, width);
    for (let i = 1; i <= typed.length; i++) {
      const row = table[i], above = table[i - 1];
      let fewest = i;
      for (let j = 1; j <= last; j++) {
        let slips = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (typed[i - 1] === word[j - 1] ? 0 : 1));
        if (i > 1 && j > 1 && typed[i - 1] === word[j - 2] && typed[i - 2] === word[j - 1]) {
          slips = Math.min(slips, table[i - 2][j - 2] + 1);
        }
        row[j] = slips;
        if (slips < fewest) fewest = slips;
      }
      if (fewest > most && i <= needed) return null;
    }
    return table;
  };
}
