"""Holds the edition that is being served."""

import os
import time

from ..configure import load_settings, missing_base_url
from ..outputs import Outputs
from ..problems import Failure
from ..terminal import show_problems
from ..tree.load import load_site
from ..tree.site import Options
from .edition import Edition


class LiveSite:
    def __init__(self, site: str | os.PathLike[str], base_url: str | None, own_url: str, preview: bool) -> None:
        settings = load_settings(site, base_url)
        if not settings.base_url:
            if not own_url:
                raise Failure(missing_base_url(settings))
            settings = load_settings(site, own_url)
        loaded = load_site(settings, Options(preview=preview))
        if not loaded.pages:
            raise Failure(*loaded.problems)
        show_problems(loaded.problems)
        self.edition = Edition(Outputs(loaded), None)
        self.edition.modified = int(time.time())
