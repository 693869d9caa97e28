from functools import partial

import pytest
from bodies import rendered


@pytest.fixture(params=["commonmark", "python-markdown"])
def render(request):
    """Renders a body in each dialect."""
    return partial(rendered, dialect=request.param)
