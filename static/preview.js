// Reloads the page when the site changes, and marks the links to unpublished pages.
(() => {
  const script = document.currentScript;
  const address = new URL("preview.txt", script.src);

  const drafts = new Set(document.getElementById("twinmap-drafts")?.content.textContent.split(" "));
  for (const link of document.querySelectorAll("main a[href]")) {
    const hasBadge = link.nextElementSibling?.matches(".draft"); // as on the map
    if (!hasBadge && drafts.has(link.getAttribute("href"))) link.classList.add("twinmap-unpublished");
  }

  // Short polls, since a held connection would take one of the server's few threads for each open tab.
  async function poll() {
    try {
      const response = await fetch(address);
      if (response.status === 404) return location.reload(); // the map has moved, and this address with it
      if (response.ok && (await response.text()) !== script.dataset.version) return location.reload();
    } catch {
      // The server is restarting.
    }
    setTimeout(poll, 250);
  }
  poll();
})();
