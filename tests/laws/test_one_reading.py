"""One reading: a folder and a server give the same maps. Agreement: what `map` lists, `audit` passes."""

import json
import random
import shutil

import pytest
from html_folders import BASE, HtmlFolder
from secrets_in_html import AsFolder, ByServer, generated_html
from secrets_in_markdown import SEEDS
from sites import run

pytestmark = pytest.mark.parametrize("seed", range(16 * SEEDS))


def test_a_site_has_the_same_maps_as_a_folder_and_through_a_server(tmp_path, server, seed):
    made = generated_html(random.Random(seed))
    sites = [way_in(HtmlFolder(tmp_path / way_in.__name__ / "site"), made, server) for way_in in (AsFolder, ByServer)]
    as_folder, by_server = (site.map() for site in sites)
    assert list(by_server.on_map()) == list(as_folder.on_map())
    ours = [{name: data for name, data in site.published().items() if name[0] != "."} for site in sites]
    assert ours[0] == ours[1]


@pytest.mark.parametrize("way_in", [AsFolder, ByServer])
def test_the_audit_finds_no_error_in_what_map_lists(built_folder, server, seed, way_in):
    made = generated_html(random.Random(seed))
    site = way_in(built_folder({}), made, server)
    listed = len(site.map().entries)
    if way_in is ByServer:  # the upload
        shutil.copytree(site.out, site.folder.out, dirs_exist_ok=True)
    place = server.url if way_in is ByServer else site.out
    report = json.loads(
        run("audit", place, "--base-url", BASE, "--all", "--site", site.folder.root, "--format", "json").stdout
    )
    assert [problem for problem in report["problems"] if problem["severity"] == "error"] == []
    assert [problem for problem in report["problems"] if problem["kind"] == "unlisted"] == []
    assert report["counts"]["urls"] == listed
