"""Draws each `mermaid` block as an image, in which no script runs and the drawing keeps its styles."""

import re
from base64 import b64encode
from functools import lru_cache

from lxml import etree

from ... import garbage_collector
from ...model.problems import Failure, Problem, warning
from ..elements import Element, new, replace, text_of
from ..inert import inert
from ..layout import layout_of
from ..source import Held, Note, Source
from ..spelling import spelled
from .highlight import language_of

# It names no page, so a site gets it once.
NOT_INSTALLED = warning(
    "diagram", "mermaid", "diagrams are shown as code, for lack of the extra", "pip install 'twinmap[diagrams]'"
)
_LONGEST = 10_000
_MOST = 100  # on one page
_FITS_A_PHONE, _FITS_THE_TEXT = 480, 672  # pixels
_SMALLEST_SCALE = 0.8  # at which the words can still be read
# The library would drop a formula, and write x<sup>2</sup> as x2.
_FORMULA = re.compile(r"\$\$(?P<tex>[^$\n]++)\$\$|<(?P<tag>su[bp])>(?P<script>[^<\n]++)</su[bp]>")


def draw_diagrams(body: Element, source: Source) -> list[Problem]:
    """Gives a warning for each that stays as code."""
    blocks = [block for block in body.iter("pre") if len(block) and language_of(block[0]) == "mermaid"]
    faults = {}
    for number, block in enumerate(blocks):
        text = text_of(block)
        try:
            if len(text) > _LONGEST or number >= _MOST:
                raise ValueError(f"a page may have {_MOST} diagrams, of {_LONGEST:,} characters each")
            replace(block, _shown(*_drawn(text)))
        except ImportError:
            return [NOT_INSTALLED]
        except (ValueError, Failure) as fault:
            message = f"the diagram is shown as code: {str(fault)[:200]}"
            faults[_bare(text)] = Note(
                "diagram", message, 'check its syntax, and put a label with brackets in "quotes"'
            )
    return Source("", source.original).warnings(_placed(faults, source.original)) if faults else []


@lru_cache(maxsize=64)
def _drawn(text: str) -> tuple[str, str, float, float]:
    """The image's address, its words, its width and its height."""
    import mmdr

    garbage_collector.free_all_at_exit()
    svg = etree.fromstring(inert(mmdr.render(_FORMULA.sub(_spelled, text)).svg().encode(), ""))
    for line in svg.iterfind(".//{*}g[@class='today']"):  # a Gantt chart would show the day of the build
        line.clear()
    described = [svg.findtext("{*}title"), svg.findtext("{*}desc")]
    labels = (" ".join(label.itertext()) for label in svg.iter("{*}text"))
    words = ", ".join(" ".join(one.split()) for one in (described if any(described) else labels) if one and one.strip())
    width, height = map(float, svg.get("viewBox", "0 0 600 400").split()[2:])
    return f"data:image/svg+xml;base64,{b64encode(etree.tostring(svg)).decode()}", words, width, height


def _spelled(found: re.Match[str]) -> str:
    tex = found["tex"] or f"{{}}{'^' if found['tag'] == 'sup' else '_'}{{{found['script']}}}"
    return spelled(Held("inline", tex, tex, 0)) or found["tex"] or found[0]


def _shown(address: str, words: str, width: float, height: float) -> Element:
    """A wide one scrolls, as its words would be too small if it shrank to fit."""
    scale = min(1, max(_SMALLEST_SCALE, _FITS_THE_TEXT / max(width, 1)))
    box, image = new("div", "diagram"), new("img", "wide" if width > _FITS_A_PHONE else "")
    image.attrib.update(
        {"src": address, "alt": words, "width": f"{width * scale:.0f}", "height": f"{height * scale:.0f}"}
    )
    box.set("tabindex", "0")
    box.append(image)
    return box


def _placed(faults: dict[str, Note], text: str) -> list[tuple[int, Note]]:
    """Each at the fence that holds its diagram."""
    layout = layout_of(text)
    ends = dict(layout.code)
    starts = {_bare(text[code : ends[start]]): start for start, code in layout.fences}
    return [(starts.get(diagram, 0), note) for diagram, note in faults.items()]


def _bare(code: str) -> str:
    """Without the margins and the closing fence, which only the source has."""
    return re.sub(r"[\s>`~]", "", code)
