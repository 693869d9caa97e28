"""A Mermaid block is drawn as an image that runs nothing, or stays as code with a warning."""

import subprocess
import sys
from base64 import b64decode

import pytest
from bodies import find, warnings_of
from lxml import etree
from sites import TWINMAP

from twinmap.markdown.body import diagrams

MELTING = "flowchart LR\n  A[Ice] --> B[Water]"


def fenced(diagram):
    return f"```mermaid\n{diagram}\n```\n"


def drawing(body):
    return etree.fromstring(b64decode(find(body, "string(//img/@src)").removeprefix("data:image/svg+xml;base64,")))


@pytest.mark.parametrize(
    ("diagram", "words"),
    [
        (MELTING, "Ice, Water"),
        (f"{MELTING}\n  accTitle: Melting", "Melting"),
        ('graph TD\n  A["H<sub>2</sub>O"] --> B["$$x^2 + 1$$"]', "H₂O, x² + 1"),
    ],
)
def test_a_diagram_is_an_image_with_its_words(render, diagram, words):
    body = render(fenced(diagram))
    assert (find(body, "//img/@alt"), find(body, "//pre"), body.problems) == ([words], [], ())
    assert words.split(", ")[-1] in "".join(drawing(body).itertext())


def test_a_drawing_holds_no_script_and_no_clock(render):
    hostile = render(fenced('graph TD\n  A["<img src=x onerror=a()><script>b()</script>"]\n  click A "javascript:c()"'))
    assert not drawing(hostile).xpath("//@onerror | //*[local-name()='script'] | //@*[contains(., 'javascript')]")
    chart = render(fenced("gantt\n  dateFormat YYYY-MM-DD\n  Term :2020-01-01, 9d"))
    assert not drawing(chart).xpath("//*[@class='today']")


@pytest.mark.parametrize("faulty", ["flowchart LR\nA[Ice --> B", "no such kind", "graph TD\n" + "A-->B\n" * 2000])
def test_a_faulty_diagram_stays_as_code_with_a_warning_at_its_line(render, faulty):
    quoted = "".join(f"> {line}\n" for line in fenced(faulty).splitlines())
    body = render(f"{fenced(MELTING)}\n{quoted}")
    assert (len(find(body, "//img")), warnings_of(body)) == (1, [("diagram", 6)])
    assert find(body, "string(//pre)").strip() == faulty.strip()


def test_without_the_extra_a_site_gets_one_warning(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "mmdr", None)
    diagrams._drawn.cache_clear()
    built = site({f"{name}.md": fenced(MELTING) * 2 for name in "abc"}).build()
    assert (built.said.count("warning"), built.said.count("twinmap[diagrams]")) == (1, 1)
    assert len(built.html("/a/").xpath("//pre")) == 2


def test_a_build_with_a_diagram_ends_in_silence(site):
    folder = site({"a.md": fenced(MELTING)})
    done = subprocess.run([*TWINMAP, "build", folder.root, "-o", folder.out], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
