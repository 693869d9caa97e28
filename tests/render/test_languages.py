from sites import page


def test_folders_and_suffixes_pair_and_the_head_agrees_with_the_sitemap(site):
    files = {"a.md": "", "a.pt_BR.md": "", "uz-Latn/a.md": "", "b.md": "", "b.PT-br.md": page(draft=True)}
    built = site(files, 'languages = ["en", "pt_BR", "uz-Latn"]').build()
    links = {"en": "/a/", "pt-BR": "/pt_BR/a/", "uz-Latn": "/uz-Latn/a/", "x-default": "/a/"}
    for path in links.values():
        assert built.alternates(path) == links
        assert {
            a.get("hreflang"): built.path(a.get("href")) for a in built.html(path).xpath("head/link[@hreflang]")
        } == links
    assert built.alternates("/b/") == {}


def test_each_language_has_its_own_map(site):
    built = site(
        {"../en/docs/a.md": "", "../ru/docs/b.md": ""}, 'languages = ["en", "ru"]\ncontent = "{language}/docs"'
    ).build()
    assert (list(built.on_map()), list(built.on_map("/map/ru/"))) == (["/", "/a/"], ["/ru/", "/ru/b/"])
    assert built.alternates("/map/ru/") == {"en": "/map/", "ru": "/map/ru/", "x-default": "/map/"}


def test_pages_with_other_addresses_pair_by_key_or_by_file_name(site):
    files = {"a.md": page(translation_key=1), "ru/b.md": page(translationKey=1), "c.md": "", "c.ru.md": page(slug="s")}
    built = site(files, 'languages = ["en", "ru"]').build()
    assert (built.alternates("/a/")["ru"], built.alternates("/c/")["ru"]) == ("/ru/b/", "/ru/s/")


def test_a_code_that_search_engines_reject_has_no_hreflang(site):
    built = site({"a.md": "", "a.pcm.md": ""}, 'languages = ["en", "pcm"]').build()
    assert (built.alternates("/a/"), built.alternates("/pcm/a/")) == ({}, {})
    assert '"pcm"' in built.said


def test_a_translation_stays_under_a_draft_section(site):
    files = {"a.md": "", "plans/_index.md": page(draft=True), "plans/b.ru.md": "# SECRET"}
    assert not site(files, 'languages = ["en", "ru"]').build().holds("SECRET")


def test_a_translation_keeps_the_order_of_its_original(site):
    files = {"a.md": page(order=2), "b.md": page(order=1), "a.ru.md": "", "b.ru.md": ""}
    assert list(site(files, 'languages = ["en", "ru"]').build().on_map("/map/ru/")) == ["/ru/", "/ru/b/", "/ru/a/"]
