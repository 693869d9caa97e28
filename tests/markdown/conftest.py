import pytest

from twinmap.markdown.body.pipeline import render_body


@pytest.fixture(params=["commonmark", "python-markdown"])
def render(request):
    """Renders a body in each dialect, with every link alive."""
    defaults = {"title": "Title", "dialect": request.param, "trust": False, "resolve": str, "translate": str}
    return lambda text, **options: render_body(text, **defaults | options)
