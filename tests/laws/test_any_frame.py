"""Any frame: a main text has the same title, description and words, whatever menus, icons and notices surround it."""

from random import Random

import pytest
from indexes import indexed_headings, indexed_passages

from twinmap.sources.html.frame import main_of, strip_frame
from twinmap.sources.html.parser import parse
from twinmap.sources.html.words import visible_text

NOUNS = ("loom", "kiln", "hive", "anvil", "lathe", "quill", "sail", "plough", "barrel", "candle", "ladder", "mill")
KATEX = (
    '<span class="katex"><span class="katex-mathml"><math><semantics><msup><mi>x</mi><mn>2</mn></msup>'
    '<annotation encoding="application/x-tex">x^2</annotation></semantics></math></span>'
    '<span class="katex-html" aria-hidden="true">x2</span></span>'
)
SQUARES = (
    KATEX,
    "x<sup>2</sup>",
    r"\(x^2\)",
    "$x^2$",
    r'<span class="math inline">x^2</span>',
    '<img class="math" src="x.png" alt="x^2">',
    '<span class="MathJax_Preview">x2</span><script type="math/tex">x^2</script>',
    "<math><msup><mi>x</mi><mn>2</mn></msup></math>",
    '<mjx-container><svg></svg><mjx-assistive-mml><math alttext="x^2"></math></mjx-assistive-mml></mjx-container>',
)
# In each of the frame's parts, {} stands for words that no other page has, so repeating cannot give them away.
ORNAMENTS = (
    "",
    '<span class="material-icons">local_fire_department</span>',
    '<i class="fa fa-link" aria-hidden="true">\uf0c1</i>',
    '<span class="sr-only">{}</span>',
    '<span class="visually-hidden">{}</span>',
    "<svg><title>{}</title></svg>",
    "<noscript>{}</noscript>",
    '<a href="#here">¶</a>',
    '<a class="headerlink" href="#here">link</a>',
    '<sup><a href="#note">1</a></sup>',
    '<span role="tooltip">{}</span>',
    '<span class="sidenote">{}</span>',
    "<del>{}</del>",
)
NOTICES = (
    "<nav><h2 id=m>{}</h2><p>{}</p></nav>",
    "<aside><p>{}</p></aside>",
    "<footer><div class=content><p>{}</p></div></footer>",
    '<div class="breadcrumbs"><span>You are here:</span> {}</div>',
    '<div id="wiki__toc" class="wiki__toc"><h3>{}</h3><ul><li><a href="#part">A part</a></ul></div>',
    '<div id="toc"><h2>{}</h2></div>',
    '<div class="cookie-banner"><p>{}</p></div>',
    '<div role="dialog"><h2 id=d>{}</h2><p>{}</p></div>',
    "<form><h3 id=f>{}</h3><p>{}</p><input name=q></form>",
    '<div class="comments-area"><h2 id=c>{}</h2><article><p>{}</p></article></div>',
    '<div id="sidebar"><article><p>{}</p></article></div>',
    '<a class="skip-link screen-reader-text" href="#content">{}</a>',
    '<h2 class="sr-only" id="s">{}</h2>',
    "<noscript><p>{}</p></noscript>",
    '<a id="content"></a>',
    '<div id="main"></div>',
)
WRAPPERS = (
    "{}",
    "<main>{}</main>",
    "<main><article>{}</article></main>",
    '<div role="main">{}</div>',
    '<div id="main-content">{}</div>',
    '<div class="page has-comments with-toc">{}</div>',
    "<article>{}</article>",
    "<form>{}</form>",
)
TITLES = ("{title}", "{title} | Acme", "Acme: {title}", "{title} [Acme]", "{name} [Acme]", "Acme")


def framed(random, name, title, pattern, wrapper):
    def filled(part):
        return part.replace("{}", f"The frame of page {random.getrandbits(40)} has a whole sentence of its own to say.")

    def ornament():
        return filled(random.choice(ORNAMENTS))

    def notices():
        parts = random.sample(NOTICES, random.randrange(4))
        return "".join(filled(part) for part in parts if not part[:6] == wrapper[:6] == "<form>")  # forms do not nest

    square = random.choice(SQUARES)
    text = (
        f"{notices()}<h1>{ornament()}{title}{ornament()}</h1>{notices()}"
        f"<p>{ornament()}A {name} takes up {square} of the floor{ornament()}, and is worth the room.</p>"
        f'<h2 id="content">Content of a {name}{ornament()}</h2><p>Wood.</p>{notices()}'
    )
    head = f"<!doctype html><html lang=en><meta charset=utf-8><title>{pattern.format(title=title, name=name)}</title>"
    return f"{head}<body>{notices()}{wrapper.format(text)}{notices()}"


@pytest.mark.parametrize("seed", range(40))
def test_a_main_text_reads_the_same_in_any_frame(built_folder, seed):
    random = Random(seed)
    pattern, wrapper = random.choice(TITLES), random.choice(WRAPPERS)
    titles = {name: f"Your first {name.title()}" for name in random.sample(NOUNS, 8)}
    pages = {f"{name}.html": framed(random, name, title, pattern, wrapper) for name, title in titles.items()}
    home = "<title>Acme</title>" + "".join(f'<a href="{file}">Go</a>' for file in pages)
    built = built_folder(pages | {"index.html": home}).map()
    headings = list(indexed_headings(built).values())
    assert sorted(filter(None, headings)) == [[[f"Content of a {name}", "content"]] for name in sorted(titles)]
    for name, title in titles.items():
        opening = f"{title} A {name} takes up x² of the floor, and is worth the room."
        assert (built.label(f"/{name}.html"), built.row(f"/{name}.html")) == (title, opening)
        indexed = " ".join(f"{heading} {text}" for _, heading, text in indexed_passages(built)[f"/{name}.html"])
        assert indexed.split() == f"{opening} Content of a {name} Wood.".split()
        main = main_of(parse(pages[f"{name}.html"].encode()))
        strip_frame(main)
        assert visible_text(main) == f"{opening} Content of a {name} Wood."
