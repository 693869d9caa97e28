// Makes the elements that show a match. Every text is set as text, never as HTML.
import { hitsIn } from "./search-quote.js";

const MOST_LANGUAGES = 8;
const SCRIPTS = { Hans: ["Hani"], Hant: ["Hani"], Jpan: ["Hani", "Hira", "Kana"], Kore: ["Hang"] };

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function marked(tag, text, marks, className = "") {
  const holder = element(tag, className ? { className } : {});
  let done = 0;
  for (const { start, end } of hitsIn(text, marks)) {
    if (end <= done) continue;
    if (start > done || !done) holder.append(text.slice(done, start), element("mark"));
    holder.lastChild.append(text.slice(Math.max(start, done), end));
    done = end;
  }
  holder.append(text.slice(done));
  holder.normalize();
  return holder;
}

export function option(link) {
  link.tabIndex = -1;
  link.setAttribute("role", "option");
  return link;
}

// Shows the passage that holds the words, and leads the link to its heading.
function showQuote(link, { title, href }, quoted, marks) {
  link.querySelector(".sentence")?.remove();
  if (!quoted) return;
  const { id, heading, sentence } = quoted, isOwn = heading && !heading.includes(title);
  if (id) link.href = `${href}#${encodeURIComponent(id)}`;
  if (isOwn) link.firstChild.after(marked("small", heading, marks, "heading"));
  if (sentence) link.append(marked("small", sentence, marks, "sentence"));
}

// A match further down the list has its text fetched when it comes into view.
function quoteWhenSeen(link, entry, marks) {
  link.append(element("small", { className: "sentence" }));
  const observer = new IntersectionObserver(async (changes) => {
    if (!changes.some(({ isIntersecting }) => isIntersecting)) return;
    observer.disconnect();
    showQuote(link, entry, await entry.quote().catch(() => null), marks);
  });
  observer.observe(link);
}

export function matchOption(entry, marks) {
  const { title, number, href, name, trail, quote } = entry;
  const link = option(element("a", { href })), line = marked("span", title, marks);
  if (number) line.prepend(element("span", { className: "number", textContent: number }), " ");
  link.append(line);
  const way = trail.length > 3 ? [trail[0], "…", ...trail.slice(-2)] : trail;
  if (way.length) link.append(marked("small", way.join(" › "), marks));
  if ("quoted" in entry) showQuote(link, entry, entry.quoted, marks);
  else if (quote) quoteWhenSeen(link, entry, marks);
  else if (!line.querySelector("mark") && hitsIn(name, marks).length) link.append(marked("small", `…/${name}`, marks));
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

// Links to the maps of other languages: those in whose script the query is, if it is not in this one's.
// Where it found nothing as typed, those in the same script are offered too, or failing any, all of them.
export function otherMapOptions({ language, maps, elsewhere }, query, isFound) {
  const others = maps.filter(({ tag }) => tag !== language), alike = others.filter(({ tag }) => isWrittenAs(tag, query));
  const offered = isFound ? (isWrittenAs(language, query) ? [] : alike) : alike.length ? alike : others;
  return offered.slice(0, MOST_LANGUAGES).map(({ name, href }) =>
    option(
      element("a", {
        className: "further",
        href: `${href}?q=${encodeURIComponent(query)}`,
        textContent: elsewhere.replace("%(language)s", name),
      }),
    ),
  );
}
