import re

from msgspec import Struct
from sites import PROJECT

from twinmap.model import settings


def test_the_manual_names_every_setting():
    tables = [kind for kind in vars(settings).values() if isinstance(kind, type) and issubclass(kind, Struct)]
    keys = {
        key for kind in tables if kind not in (settings.Origin, settings.Problem) for key in kind.__struct_fields__
    } - {"origin"}
    quoted = " ".join(re.findall(r"`([^`\n]+)`", (PROJECT / "docs/settings.md").read_text("utf-8")))
    assert keys - set(re.findall(r"\w+", quoted)) == set()
