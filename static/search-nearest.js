// The page for a wrong address: turns to that address's language, and offers the pages nearest to it.
import { openIndex } from "./search-index.js";
import { element } from "./search-options.js";
import { search } from "./search-rank.js";
import { namesIn, slipCounter, wordsOf } from "./search-words.js";

const SHOWN = 5;
const COMPARED = 30; // pages
const DEEPEST = 6; // folders
const LONGEST = 200; // letters of an address that are compared

const partsOf = (path) => namesIn(path).map((name) => wordsOf(name).join(" ")).filter(Boolean);

// Gives a function that says how many slips away a text is: Infinity for more than one in four letters, or four in all.
function slipsFrom(typed) {
  const most = Math.min(Math.floor(typed.length / 4), 4), compare = slipCounter(typed, most);
  return (text) => {
    const slips = compare(text)?.[typed.length][text.length];
    return slips <= most ? slips : Infinity;
  };
}

const pathOf = (index, { href }) => partsOf(href.slice(index.box.base.length));

// The pages whose titles or addresses have these words.
async function named(index, query, mayBeLoose = true) {
  const found = await search(index, query, [index.titles]);
  return found.isLoose && !mayBeLoose ? [] : found.entries(0, COMPARED);
}

// The pages whose last name is nearly the one typed, the nearest by their whole address first.
async function byAddress(index, parts) {
  const [name, whole] = [parts.at(-1), parts.join("/")].map((text) => slipsFrom(text.slice(0, LONGEST)));
  const found = (await named(index, parts.at(-1))).map((entry) => {
    const own = pathOf(index, entry);
    return { ...entry, slips: own.length ? name(own.at(-1)) + Math.min(whole(own.join("/")), 5) : Infinity };
  });
  return found.filter(({ slips }) => slips < Infinity).sort((one, other) => one.slips - other.slips);
}

// The page of the nearest folder that does exist, short of the home page.
async function byFolder(index, parts) {
  for (let length = Math.min(parts.length - 1, DEEPEST); length > 0; length--) {
    const isIt = (entry) => `${pathOf(index, entry)}` === `${parts.slice(0, length)}`;
    const folder = (await named(index, parts[length - 1])).find(isIt);
    if (folder) return folder;
  }
}

// The words of the address as a query: its last name, and failing that each folder above.
async function byWords(index, parts) {
  let found = await named(index, parts.slice(-2).join(" "), false);
  for (const query of parts.toReversed().slice(0, 3)) if (!found.length) found = await named(index, query);
  return found;
}

// Most static hosts have one such page for the whole site.
async function turnToLanguage() {
  const roots = JSON.parse(document.querySelector(".nearest").dataset.roots);
  const root = roots.find((root) => `${location.pathname}/`.startsWith(root));
  const response = root && (await fetch(`${root}404.html`));
  const page = response && new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page?.querySelector(".nearest")) return;
  Object.assign(document.documentElement, { lang: page.documentElement.lang, dir: page.documentElement.dir });
  document.title = page.title;
  document.body.replaceWith(page.body);
}

await turnToLanguage();
const holder = document.querySelector(".nearest");
const index = await openIndex(holder.dataset.index);
const parts = partsOf(location.pathname.slice(index.box.base.length));
if (parts.length) {
  const found = [...(await byAddress(index, parts)), ...(await byWords(index, parts))];
  const pages = new Map([...new Map(found.map((entry) => [entry.href, entry]))].slice(0, SHOWN));
  const folder = await byFolder(index, parts);
  if (folder) pages.set(folder.href, folder);
  for (const [href, { title, trail }] of pages) {
    const item = holder.querySelector("ul").appendChild(element("li"));
    item.append(element("a", { href, textContent: title }), " ", element("small", { textContent: trail.join(" › ") }));
  }
  holder.hidden = !pages.size;
}
