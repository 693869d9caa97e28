"""What the search box must know of its site. This goes in the index, so that no page has to carry it."""

from ..frame import Frame


def for_box(frame: Frame) -> dict[str, object]:
    language = frame.language
    return {
        "base": frame.base_path,
        "language": language.tag,
        "maps": frame.versions(frame.maps),
        "some": language.gettext("%(shown)s of %(num)s"),
        "more": language.gettext("Show more"),
        "elsewhere": language.gettext("Search in another language: %(language)s"),
        "guess": language.gettext("No page has “%(typed)s”. Showing “%(shown)s”."),
    }
