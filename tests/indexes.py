"""Reads the search index of a built folder."""

import json

from twinmap.render.search import groups, index


def in_small_files(monkeypatch):
    """Gives a small site the many files and groups of a large one."""
    monkeypatch.setattr(index, "BLOCK", 16)
    monkeypatch.setattr(index, "BYTES_A_FILE", {"titles": 20, "words": 50, "endings": 200, "texts": 50})
    monkeypatch.setattr(groups, "GROUP_BYTES", 3000)


def indexed_passages(built, start="/map/"):
    """For each address in reading order, the id, heading and text of each passage."""
    folder = built.file(f"{start}search/x").parent
    texts = {href: own for file in folder.glob("texts-*") for href, (_, own) in json.loads(file.read_bytes()).items()}
    blocks = (json.loads((folder / f"pages-{n}.json").read_bytes()) for n in range(len(list(folder.glob("pages-*")))))
    return {href: texts[href] for block in blocks for href in block["data"]["hrefs"] if href}


def indexed_headings(built):
    """For each address, the text and id of each heading that a link can lead to."""
    passages = indexed_passages(built).items()
    return {href: [[heading, name] for name, heading, _ in own if heading and name] for href, own in passages}
