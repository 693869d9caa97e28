// The one script on every page. It wakes the search box, whose own code is fetched only when someone uses it.

const REMEMBERED = "twinmap:query";
let cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

// A browser may refuse storage, and then only Back forgets the query.
function withStorage(use) {
  try {
    return use(sessionStorage, `${REMEMBERED} ${location.pathname}`);
  } catch {
    return null;
  }
}

function attach(box) {
  const input = box.querySelector("input");
  let working;

  async function use(action) {
    working ??= import("./search-box.js").then(({ SearchBox }) => new SearchBox(box));
    try {
      action(await working);
    } catch {
      working = undefined;
      box.querySelector("[role=status]").textContent = box.dataset.failed;
    }
  }

  const update = () => use((searchBox) => searchBox.update());
  input.addEventListener("focus", update);
  input.addEventListener("input", () => {
    withStorage((storage, key) => storage.setItem(key, input.value));
    update();
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    use((searchBox) => searchBox.enter());
  });
  box.hidden = false;

  // The map takes ?q= from another language's box. On any other page that may be the owner's.
  const asked = box.closest(".map") && new URLSearchParams(location.search).get("q");
  const query = withStorage((storage, key) => (cameBack ? storage.getItem(key) : storage.removeItem(key))) ?? asked;
  if (query) {
    input.value = query;
    if (cameBack) input.focus({ preventScroll: true });
    update();
  }
  cameBack = false;
}

document.addEventListener("keydown", (event) => {
  const target = event.composedPath()[0];
  if (event.key === "Escape") {
    for (const menu of document.querySelectorAll(".twinmap .languages[open]")) {
      menu.open = false;
      if (menu.contains(target)) menu.querySelector("summary").focus();
    }
  }
  // Within an owner's theme or application, the key may be that of their own search.
  const input = document.querySelector("body.twinmap .finder input");
  const isTyping = target.isContentEditable || target.matches?.("input, textarea, select");
  if (event.key === "/" && input && !isTyping && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    input.focus();
    input.select();
  }
});
document.addEventListener("pointerdown", ({ target }) => {
  for (const menu of document.querySelectorAll(".twinmap .languages[open]")) menu.open = menu.contains(target);
});

// The other language's map page opens at the same section.
document.addEventListener("click", ({ target }) => {
  const link = target.closest?.(".twinmap .languages [data-anchor]");
  if (link) link.hash = link.dataset.anchor;
}, true);

// Some themes swap a page's content without loading it anew, and a module then does not run a second time.
addEventListener("popstate", () => (cameBack = true));
addEventListener("click", () => (cameBack = false), true);
const attachAll = () => document.querySelectorAll(".twinmap .finder[hidden]").forEach(attach);
new MutationObserver(attachAll).observe(document.documentElement, { childList: true, subtree: true });
attachAll();
