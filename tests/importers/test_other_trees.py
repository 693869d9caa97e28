"""The habits of Jekyll, Docusaurus, VitePress, Obsidian, Zola and Eleventy, whose settings are not read."""

import pytest
from bodies import rendered
from generators import tree

from twinmap.markdown.summary.skim import skim
from twinmap.markdown.surroundings import ALONE, Surroundings

BASE = ("--base-url", "https://example.org")
PROSE = "A lens bends light towards its focus."


class Vault(Surroundings):
    def in_vault(self):
        return True


def shown(text, around=ALONE):
    return rendered(text, title="T", around=around)


@pytest.mark.parametrize(
    "unseen",
    [
        "%%\nFor my eyes.\n\nOnly 5% done.\n%%",
        "{/* For my *eyes*. */}",
        "{# For my eyes. #}",
        "* TOC\n{:toc}",
        "[[toc]]",
        "export const Red = ({children}) => (\n  <b>{children}</b>\n);",
    ],
)
def test_comments_and_directives_reach_neither_the_page_nor_its_description(unseen):
    text = f"{unseen}\n\n{PROSE}"
    assert shown(text).html == f"<p>{PROSE}</p>"
    assert skim(text, heading=False, description=True).description == PROSE


@pytest.mark.parametrize("text", ["A lens %%check this%% bends light.", "A lens bends %% or not %% light. ^a1b2c3"])
def test_obsidians_remarks_within_a_line_stay_private(text):
    assert "%" not in shown(text, Vault()).html
    assert skim(text, heading=False, description=True, around=Vault()).description == "A lens bends light."


@pytest.mark.parametrize(
    "text", ["Use %% for a sign, as in 100%%", "%%time and %%timeit measure", "Pull %%IMAGE%% now", "So a %% b is left"]
)
def test_percent_signs_that_are_no_comment_stay(text):
    assert shown(text).html == f"<p>{text}</p>"


@pytest.mark.parametrize("target", ["{{ site.baseurl }}/a.md", '{{ "/a.md" | relative_url }}', "@/a.md"])
def test_links_from_the_sites_root_are_followed(target):
    assert shown(f"[A]({target})").html == '<p><a href="/a.md">A</a></p>'


@pytest.mark.parametrize(
    ("header", "is_listed"),
    [
        ('---json\n{"draft": true}', False),
        ("---js\n{\n  title: 'A',\n  draft: true\n}", False),
        ("---\nunlisted: true", False),
        ("---\ndate: git Last Modified", True),
        ("---\ndate: Created", True),
        ('---\npermalink: "/{{ page.fileSlug }}/"', True),
        ("---\npermalink: /:categories/:title/", True),
    ],
)
def test_front_matter_that_their_own_generator_accepts_builds(tmp_path, header, is_listed):
    built = tree(tmp_path, {"content/a.md": f"{header}\n---\n{PROSE}", "content/b.md": ""}).build(*BASE)
    assert set(built.listed) - {"/", "/map/"} == ({"/a/", "/b/"} if is_listed else {"/b/"})
