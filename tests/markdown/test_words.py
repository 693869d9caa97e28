"""What may be prose stays prose, and whatever is left out has a warning on its line."""

import random
import re
from urllib.parse import unquote

import pytest
from bodies import find, text_of, warnings_of
from sites import page

from twinmap.disk.stamps import stamp_of
from twinmap.markdown.summary.skim import skim
from twinmap.model.problems import Failure

PROSE = "The river rises each spring and floods the low fields by the mill."


@pytest.mark.parametrize(
    "text",
    [
        "You can also\nexport default settings to a file\nand load them later.",
        "export default settings to a file, or\nexport function names {as here}.",
        'import "duty" is due',
        "It is 5$/day or 20$/week, or US$5 and US$10.",
        "Цена 10$, скидка 2$.",
        "価格は$5で、送料は$です",
        "Set $HOME/bin:$PATH, ${A}${B} and $a->$b.",
        "Cheap is $$ and dear is $$$.",
        "Use Vec<T> or List<String> for <your name here>.",
        "The set {x=1} and {a, b} and {* stars *} and {!wow!}",
        "Drop <table name> if a<b and c>d.",
        "See https://a.example/$a$/b now.",
        "Take x ^2",
        "[Anna]: Hello",
        "??? what is this",
        "In R, x[[1]] is an item.",
    ],
)
def test_prose_that_looks_like_syntax_is_shown_as_typed(render, text):
    assert text_of(render(text)) == " ".join(text.split())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"\[in the margin\]", "[in the margin]"),
        (r'\[gallery ids="4,5"\]', '[gallery ids="4,5"]'),
        (r"One file\(s\) for \$5 or \$x\$", "One file(s) for $5 or $x$"),
        ("*a*{word}\n{two words}", "a{word} {two words}"),
        ("From $5 to 10$.", "From $5 to 10$."),
        ("It costs $10, or 20.50$ abroad.", "It costs $10, or 20.50$ abroad."),
        ("x\n\n## GET /users {id}", "x GET /users {id}"),
    ],
)
def test_escapes_and_braces_keep_their_words(render, text, shown):
    body = render(text)
    assert (text_of(body), body.problems) == (shown, ())


def test_markup_between_prices_is_read(render):
    text = "Plans cost **$5/month** or **$50/year**, as [$1](a.md) or [$2](b.md) say of `$` and $x$."
    body = render(text)
    assert find(body, "//strong/text() | //@href | //mi/text()") == ["$5/month", "$50/year", "a.md", "b.md", "x"]
    assert not body.problems
    assert skim(text, heading=False, description=True).description.startswith("Plans cost $5/month or $50/year")


@pytest.mark.parametrize(
    "text", ["7 %% 2 is 1 and 8 %% 2 is 0", "A $few more words$ here", r"Some \[n = 4\] here", r"\[size = 40\]", "$$"]
)
def test_what_is_ambiguous_stays_with_a_warning(render, text):
    body = render(f"x\n\n{text}")
    assert (find(body, "string(p[2])"), warnings_of(body)) == (text.replace("\\", ""), [("ambiguous", 3)])


@pytest.mark.parametrize("marker", [".obsidian/app.json", "../.obsidian/app.json", "notes/.obsidian/app.json", None])
def test_a_vaults_remarks_stay_private(site, marker):
    text = "# A %%SECRET%%\n\nOne %% SECRET $x %% $y$ two. ^my-id\n\n%%SECRET\n\n![](SECRET.png)%% `%%`"
    text += "\n\n$$a %%SECRET%%$$ ![[a.png|%%SECRET%%]]\n\nx %%SECRET"
    files = {"notes/a.md": text, "notes/SECRET.png": "x", **({marker: "{}"} if marker else {})}
    built = site(files, "" if marker else 'syntax = ["obsidian"]').build()
    assert not built.holds("SECRET")
    assert built.html("/notes/a/").xpath("//main//code/text() | //main//span/@id") == ["my-id", "%%"]


def test_a_backtick_in_a_remark_does_not_turn_the_next_inside_out(site):
    assert not site({"a.md": "%% a ` b %% c `d\n\n%% SECRET %%"}, 'syntax = ["obsidian"]').build().holds("SECRET")


def test_remarks_are_hidden_once_the_folder_becomes_a_vault(site, monkeypatch):
    monkeypatch.setattr("twinmap.sources.markdown.scan.settled_stamp", lambda stat, now: stamp_of(stat))
    folder = site({"a.md": "The mill stands %% SECRET %% by the river."})
    assert "content/a.md:1: error" in folder.refusal()
    assert not folder.write({".obsidian/app.json": "{}"}).build().holds("SECRET")


@pytest.mark.parametrize(
    "text",
    [
        "The plan is ready. %% SECRET: ask first %% It starts in May.",
        "It is ready. %%SECRET%%",
        "- %%SECRET%% An item",
        "It starts in May %% the SECRET date %% and ends in June.",
        "It costs 5 %% a SECRET price %% each.",
        "It is ready. %% SECRET\n\nand more %% It starts in May.",
    ],
)
def test_a_remark_within_a_line_outside_a_vault_is_an_error_that_offers_both_fixes(client, text):
    web = client({"a.md": f"---\ntitle: A\ndescription: B\n---\n{PROSE}\n\n## More\n\n{text}", "b.md": ""})
    assert all(words in web.folder.refusal() for words in ("a.md:9: error", 'syntax = ["obsidian"]', r"%\%"))
    assert (web.get("/a/").status_code, "/a/" in web.get("/map/").text) == (404, False)


@pytest.mark.parametrize(
    "text", ["So n %% k and total %% 2 are equal.", "Up by 5%% or even 10%% a year.", r"Done. %\% Shown %\% Next."]
)
def test_remainders_and_percent_signs_are_no_remark(render, text):
    assert text_of(render(text)) == text.replace("\\", "")


def test_a_link_leads_to_a_blocks_id(site):
    built = site({"a.md": f"{PROSE} ^k1x9zz", "b.md": "See [[a#^k1x9zz]]."}).build()
    assert built.html("/b/").xpath("//main//@href") == ["/a/#k1x9zz"]
    assert built.html("/a/").xpath("string(//p[span/@id='k1x9zz'])").strip() == PROSE


@pytest.mark.parametrize(
    "text", ["川は[[山]]から流れて、やがて広い海にたどり着きます。", "ذهبنا إلى ال[[山]] في الصباح الباكر مع الأصدقاء."]
)
def test_a_wiki_link_may_follow_a_letter(site, text):
    built = site({"a.md": text, "山.md": ""}).build()
    assert [path for path, _ in built.links("/a/")] == ["/山/"]
    assert text.replace("[[山]]", "山") in built.row("/a/")


def test_an_index_that_names_no_page_keeps_its_brackets(render):
    assert text_of(render("Use table[[name]].", resolve=lambda _: None)) == "Use table[[name]]."


def test_a_heading_that_is_not_the_title_stays(render):
    assert find(render("# Back up your disk", title="Setup"), "h2/text()") == ["Back up your disk"]


def test_python_markdowns_tight_heading_is_the_title(site):
    built = site({"a.md": page("#Installing it\n\nx", markdown="python-markdown"), "b.md": "#tag"}).build()
    assert (built.label("/a/"), built.label("/b/")) == ("Installing it", "B")
    assert built.html("/a/").xpath("//h1/text() | //h2/text()") == ["Installing it"]


def test_a_callouts_title_needs_no_quotes(render):
    assert find(render("!!! note Some *words*\n    Text."), "string(div/p[@class='callout-title'])") == "Some words"


@pytest.mark.parametrize(
    "text",
    [
        f"status: done\n\n# Trip\n\n{PROSE}",
        f"Owner: Team\nCreated time: March 4, 2025 9:30 AM\n# Trip\n\n{PROSE}",
        f"# Trip\n\nOwner: Team\nCreated time: March 4, 2025 9:30 AM\nTags: walks, rivers\n\n{PROSE}",
        f'# Trip\n\n[caption id="a" width="300"]![](a.png) The mill before the flood.[/caption]\n\n{PROSE}',
    ],
)
def test_properties_and_captions_are_shown_but_label_nothing(render, text):
    found, body = skim(text, heading=True, description=True), render(text, title="Trip")
    assert (found.heading, found.description, body.title_id) == ("Trip", PROSE, "trip")
    assert re.search("done|Team|The mill", body.html) and "[caption" not in body.html


def test_entities_in_front_matter_are_read(site):
    built = site({"a.md": page(title='"Tea &#8211; milk &amp; a=1&copy=2 &lt;b&gt;"')}).build()
    assert built.label("/a/") == built.html("/a/").findtext(".//h1") == "Tea – milk & a=1&copy=2 <b>"


@pytest.mark.parametrize("info", ['python title="a b.py"', 'python {filename="a b.py"}', '{.python title="a b.py"}'])
def test_a_fence_shows_its_title(render, info):
    body = render(f"- x\n\n    ```{info}\n    if a: b\n    ```")
    assert find(body, "//p[@class='code-title'][following-sibling::pre]/text()") == ["a b.py"]
    assert (find(body, "string(//pre)"), find(body, "//code/@class")) == ("if a: b\n", ["language-python"])


def test_a_tables_spare_cells_are_warned_of(render):
    assert warnings_of(render("| a | b |\n|---|---|\n| 1 | 2 |\n| `|x|` | lost |")) == [("left-out", 4)]


def test_a_gap_is_marked_once_but_never_within_an_address(render):
    body = render("Ask {{< name >}} [now](/a{{< b >}}).\n\n{* a.py *}\n{* b.py *}", translate=str.upper)
    assert text_of(body) == "Ask […] now. [NOT SHOWN HERE]"
    assert find(body, "//@href") == ["/a"]


WORDS = [
    ["river", "mill", "export", "default", "import", "note", "spring", "HOME", "x"],
    ["река", "цена", "мельница"],
    ["نهر", "سعر", "طاحونة"],
    ["川", "価格", "みず"],
    ["नदी", "कीमत", "पानी"],
]
SIGNS = [
    "$",
    "$",
    "$$",
    "%",
    "%%",
    "{",
    "}",
    "{{",
    "}}",
    "{%",
    "%}",
    "[",
    "]",
    "[[",
    "]]",
    ":",
    "]:",
    ":::",
    "(",
    ")",
    "5",
]


def random_lines(chance):
    """Lines of prose, in which a number makes each word unlike all others."""
    script, count = chance.choice(WORDS), iter(range(100, 1000))
    lines = []
    for _ in range(chance.randrange(1, 7)):
        parts = [
            chance.choice(SIGNS) if chance.random() < 0.5 else f"{chance.choice(script)}{next(count)}q"
            for _ in range(chance.randrange(1, 9))
        ]
        lines += ["".join(part + chance.choice(["", " ", " "]) for part in parts).strip(), *[""] * chance.randrange(2)]
    return lines


def test_every_word_is_shown_unless_a_warning_names_its_line(render):
    chance = random.Random(13)
    for _ in range(1500):
        lines = random_lines(chance)
        text = "\n".join(lines)
        try:
            body = render(text)
        except Failure as failure:  # nothing is published, so nothing is lost
            assert "%%" in lines[failure.problems[0].line - 1]
            continue
        # As on GitHub, [a](b) is a link, and what it points to is no word of the text.
        shown = text_of(body) + unquote(" ".join(find(body, "//@href | //@title")))
        warned = {problem.line for problem in body.problems}
        for number, line in enumerate(lines, 1):
            lost = [word for word in re.findall(r"\d{3}q", line) if word not in shown]
            assert not lost or number in warned, text


def test_the_scan_and_the_page_agree_on_the_title(render):
    chance = random.Random(14)
    for _ in range(1500):
        first, *rest = random_lines(chance)
        text = "\n".join([f"# Start {first}", "", *rest])
        try:
            title = skim(text, heading=True, description=False).heading
        except Failure:
            with pytest.raises(Failure):
                render(text)
            continue
        body = render(text, title=title)
        assert title.startswith("Start") and body.title_id and "Start" not in body.html, text
        lost = [word for word in re.findall(r"\d{3}q", first) if word not in title]
        assert not lost or "](" in first or any(problem.line == 1 for problem in body.problems), text
