// Makes the elements that show a match. Every text is set as text, never as HTML.
import { fold, wordsOf } from "./search-words.js";

const WORD = /([\p{L}\p{N}\p{M}'’]+)/u;
const SCRIPTS = { Hans: ["Hani"], Hant: ["Hani"], Jpan: ["Hani", "Hira", "Kana"], Kore: ["Hang"] };

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// A word as what lies before, within and after a part of its folded form.
function parted(word, part) {
  const letters = word.match(/\P{M}\p{M}*/gu) ?? [];
  const owners = letters.flatMap((letter, at) => Array(fold(letter).length).fill(at));
  const at = Math.max(fold(word).indexOf(part), 0), start = owners[at], end = owners[at + part.length - 1] + 1;
  return [letters.slice(0, start), letters.slice(start, end), letters.slice(end)].map((some) => some.join(""));
}

function marked(tag, text, marks) {
  const holder = element(tag);
  for (const piece of text.split(WORD)) {
    const part = marks.get(fold(piece));
    const [before, match, after] = part ? parted(piece, part) : [piece, "", ""];
    holder.append(before, match && element("mark", { textContent: match }), after);
  }
  holder.normalize();
  return holder;
}

export function option(link) {
  link.tabIndex = -1;
  link.setAttribute("role", "option");
  return link;
}

export function matchOption({ title, number, href, name, description, heading, trail }, marks) {
  const link = option(element("a", { href })), line = marked("span", title, marks);
  if (number) line.prepend(element("span", { className: "number", textContent: number }), " ");
  link.append(line);
  if (heading) link.append(Object.assign(marked("small", heading, marks), { className: "heading" }));
  const way = trail.length > 3 ? [trail[0], "…", ...trail.slice(-2)] : trail;
  if (way.length) link.append(marked("small", way.join(" › "), marks));
  // The description, from just before the word, or else the address is shown where it is the reason for the match.
  const isMatch = (word) => marks.has(word);
  if (!heading && !wordsOf(title).some(isMatch)) {
    const pieces = (description ?? "").split(" "), at = pieces.findIndex((piece) => wordsOf(piece).some(isMatch));
    const shown = at > 3 ? ["…", ...pieces.slice(at - 3)] : pieces;
    if (at >= 0) link.append(marked("small", shown.join(" "), marks));
    else if (wordsOf(name).some(isMatch)) link.append(marked("small", `…/${name}`, marks));
  }
  return link;
}

function isWrittenAs(tag, query) {
  try {
    const { script } = new Intl.Locale(tag).maximize();
    return (SCRIPTS[script] ?? [script]).some((name) => new RegExp(`\\p{sc=${name}}`, "u").test(query));
  } catch {
    return false; // a language that the browser does not know
  }
}

// Links to the maps of other languages, if the query is in their script and not in this one's.
export function otherMapOptions({ language, maps, elsewhere }, query) {
  const others = isWrittenAs(language, query) ? [] : maps.filter(({ tag }) => isWrittenAs(tag, query));
  return others.slice(0, 5).map(({ name, href }) =>
    option(
      element("a", {
        className: "further",
        href: `${href}?q=${encodeURIComponent(query)}`,
        textContent: elsewhere.replace("%(language)s", name),
      }),
    ),
  );
}
