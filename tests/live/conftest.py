import pytest


@pytest.fixture
def live(client, clock):
    """A client whose `save` writes files and reads them in, and whose `wait` lets seconds pass at once."""

    def make(*arguments, **options):
        web = client(*arguments, **options)
        site = web.application.extensions["twinmap"].live
        site.do_pending_work(60)

        def save(files):
            web.folder.write({name: text for name, text in files.items() if text is not None})
            for name in (name for name, text in files.items() if text is None):
                (web.folder.root / "content" / name).unlink()
            web.refresh()

        def wait(seconds):
            clock.ahead += seconds
            web.refresh()
            site.do_pending_work(60)

        web.site, web.save, web.wait, web.status = site, save, wait, lambda path: web.get(path).status_code
        return web

    return make
