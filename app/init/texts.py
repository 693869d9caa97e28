"""The files that `init` writes."""

SETTINGS = """\
# Twinmap's settings. To use one, remove the # before it.

# The site's public address, which every line of the sitemap starts with.
{address}

# The name on the map and on every page.
# title = "My site"

{source}
# Files to leave out, written as in .gitignore.
# exclude = ["notes/", "TODO.md"]

# The look: a picture beside the site's name, a folder that is published as it is (put favicon.svg there), a CSS file
# that follows ours, and a folder of templates that replace ours.
# logo = "logo.svg"
# static = "static"
# stylesheet = "brand.css"
# templates = "templates"

[map]
# A larger site's map is spread over several pages.
# links_per_page = 100

[sitemap]
# One sitemap for each "kind" of page, "section" or "language"; or "none", for a single file.
# split = "kind"
"""

IMPORTED = """\
# Addresses, languages and order follow this file. A setting here wins over it.
import_from = {file}
"""

BUILT = """\
# Pages to list although nothing links to them, written as in .gitignore.
# include = ["landing/"]
"""

OWN = """\
# The folder of Markdown files: content if there is one, otherwise this folder.
# content = "content"

# The first language lives at /, and each other one at /CODE/.
# languages = ["en", "ru"]

# The zone of times that are written without one.
# timezone = "UTC"
"""

STARTER = {
    "content/_index.md": """\
---
title: My site
description: A new site, with a short guide to writing its pages.
---

This page is the file `content/_index.md`. Change its title and this text to your own.

The [guide](guide/_index.md) shows how to add more pages, and the [site map](/map/) lists them all.
""",
    "content/guide/_index.md": """\
---
title: Guide
description: How to add pages and arrange them.
---

A folder is a section, and its `_index.md` describes it. Delete `content/guide` when you no longer need it.
""",
    "content/guide/add-a-page.md": """\
---
title: Add a page
description: Save a Markdown file, and it appears on the map and in the sitemap.
weight: 1
---

Save a file such as `content/about.md`, and it becomes the page `/about/`:

```markdown
# About us

The first paragraph describes the page on the map.
```

To choose the title or the description yourself, put them between two lines of `---` at the top, as this file does.
""",
    "content/guide/order-and-drafts.md": """\
---
title: Order pages and keep drafts
description: Put pages in reading order, and hold back those that are not ready.
weight: 2
---

These lines go between the `---` at the top of a file:

| Line | Effect |
|---|---|
| `weight: 1` | Pages with lower numbers come first |
| `draft: true` | The page is not published; `twinmap serve --preview` shows it |
| `kind: textbook` | In an `_index.md`, numbers the pages below it as chapters |
""",
}
