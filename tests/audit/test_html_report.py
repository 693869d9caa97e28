"""The report as one page."""

from html_folders import html
from lxml.html import document_fromstring
from sites import run

from twinmap.audit.findings import CHECK_OF_KIND
from twinmap.audit.overview import KIND_TITLES


def test_the_page_has_each_part_needs_no_other_file_and_keeps_others_text_as_text(site):
    title = "&lt;script&gt;alert(1)&lt;/script&gt;"
    files = {"index.html": html(title, links=["a.html"]), "a.html": html(title)}
    old = site(["/", "/%3Cimg%20src=x%3E"], files | {"<img src=x>": html("Old")}, name="<b>old")
    result = run("audit", site(["/", "/a.html"], files), "--since", old, "--format", "html")
    report = document_fromstring(result.stdout)
    assert (result.exit_code, report.findtext(".//h1")) == (1, "Failed")
    assert report.xpath("//h2/text()")[:4] == ["Problems", "Changes", "Checklist", "Clicks from the home page"]
    assert [row.text_content().split() for row in report.xpath("//tbody/tr")] == [["01"], ["11"]]
    assert all(text in report.text_content() for text in ("<script>alert(1)</script>", "/<img src=x>", "<b>old"))
    assert report.xpath("//script | //link | //*[@src or @href]") == []


def test_every_kind_of_problem_has_a_heading():
    assert KIND_TITLES.keys() == CHECK_OF_KIND.keys()
