"""Works out the tree that a site's author had in mind: each page's parent, and the reading order."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import inf

from msgspec import Struct

from ...model.names import natural, readable
from ...model.records import Group
from ..html.links import Files, stem_of
from ..html.menu import Step
from ..html.page import HtmlPage

DATE_FOLDER = re.compile(r"(?:19|20)\d\d|[01]\d|[0-3]\d").fullmatch
DIGIT = re.compile(r"\d").search
folder_title = lru_cache(4096)(readable)
DEEPEST = 32
MOST_LOOSE = 20


class Facts(Struct, frozen=True):
    """What is known of a listed page apart from its HTML."""

    page: HtmlPage
    title: str
    date: str = ""
    weight: float | None = None  # from its source's front matter
    outline: tuple[Step, ...] = ()  # its way down the site's outline
    section: str = ""  # a link to the page of its source's folder


class Place(Struct, frozen=True):
    parent: str  # a file, or "" for the top of the map
    groups: tuple[Group, ...]
    order: int


class Node(Struct, eq=False):
    """A page, or a heading with no file."""

    title: str
    file: str = ""
    name: str = ""  # for sorting
    outline: float = inf  # its position in the outline and in the menu
    menu: float = inf
    date: str = ""
    parent: "Node | None" = None
    children: list["Node"] = []

    def pages(self) -> Iterator[str]:
        if self.file:
            yield self.file
        for child in self.children:
            yield from child.pages()


class Structure:
    """Of the listed pages of one language."""

    def __init__(self, facts: Mapping[str, Facts], files: Files, home: str, language: str) -> None:
        self.facts, self.files, self.language = facts, files, language
        index = f"/{files.index_name}"
        self.nodes = {
            file: Node(own.title, file, stem_of(file).removesuffix(index), date=own.date) for file, own in facts.items()
        }
        self.top = self.nodes.get(home) or Node("")
        self.by_stem = {node.name: node for node in self.nodes.values()}
        self.headings: dict[tuple[Node, str], Node] = {}
        self.in_folder: dict[tuple[str, bool], Node] = {}  # the parent of a folder's dated, or undated, pages
        self.lists: dict[str, dict[str | None, int]] = {}  # the order in which a page links to others
        self.folder_sizes = Counter[str]()
        for own_folder, size in Counter(stem.rpartition("/")[0] for stem in self.by_stem).items():
            self.folder_sizes.update(dict.fromkeys(folders_from(own_folder), size))
        self.chains = chains(facts, files)

    def places(self) -> dict[str, Place]:
        others = [node for node in self.nodes.values() if node is not self.top]
        # What a page says of itself comes first, so that a guess from a path can never stand in its way.
        unplaced = [node for node in others if not self.attach(node, self.declared_parent(node))]
        for node in unplaced:
            if not self.attach(node, self.parent_by_path(node)):
                node.parent = self.top
        self.group_by_year(unplaced)
        for node in (*others, *self.headings.values()):
            if node.parent:
                node.parent.children.append(node)
        found = {self.top.file: Place("", (), 0)} if self.top.file else {}
        self.place_children(self.top, self.top.file, (), found)
        return found

    def group_by_year(self, nodes: list[Node]) -> None:
        """Many posts beside undated pages would bury them, and could not be cut into ranges of dates."""
        posts = [node for node in nodes if node.date]
        counts = Counter(node.parent for node in posts)
        mixed = {node.parent for node in (*self.nodes.values(), *self.headings.values()) if not node.date}
        for node in posts:
            if node.parent and node.parent in mixed and counts[node.parent] > MOST_LOOSE:
                year = node.date[:4]
                node.parent = self.heading(node.parent, year)
                node.parent.date = year

    def attach(self, node: Node, parent: Node | None) -> bool:
        above, depth = parent, 0
        while above and above is not node:
            above, depth = above.parent, depth + 1
        if above or not 0 < depth <= DEEPEST:
            return False
        node.parent = parent
        return True

    def node_at(self, link: str) -> Node | None:
        return self.nodes.get(self.files[link] or "")

    def heading(self, parent: Node, title: str) -> Node:
        if (parent, title) not in self.headings:
            self.headings[parent, title] = Node(title, name=title, parent=parent)
        return self.headings[parent, title]

    def declared_parent(self, node: Node) -> Node | None:
        own = self.facts[node.file]
        if own.outline:
            node.outline = own.outline[-1].position
            return self.follow(own.outline[:-1], node, "outline") or self.top
        page = own.page
        # A link that only ends like the page's path may lead to another page, or to another version of the site.
        menu = page.menu if page.menu and (not page.menu[-1].link or self.node_at(page.menu[-1].link) is node) else ()
        if not (menu or page.breadcrumbs or page.up or page.category):
            return None
        linked = (self.node_at(link) for link in (*reversed(page.breadcrumbs), page.up))
        named = next((above for above in linked if above and above is not node), None)
        if named in (None, self.top) and (category := self.category_of(node)):
            return category
        node.menu = menu[-1].position if menu else inf
        # The menu may add headings between a page and the parent that it names.
        in_menu = next(filter(None, (self.node_at(step.link) for step in reversed(menu[:-1]))), self.top)
        if named and named is not in_menu and named is not self.top:
            return named
        return self.follow(menu[:-1], node, "menu") or named

    def category_of(self, node: Node) -> Node | None:
        """A list shows its posts' categories too. One with no link counts only where no page stands above the post."""
        page = self.facts[node.file].page
        if not page.category or (page.teasers and not page.paragraphs) or self.node_at(page.category.link) is node:
            return None
        above = (self.by_stem.get(folder, self.top) for folder in folders_from(node.name.rpartition("/")[0]))
        if not page.category.link and (not node.date or any(other is not self.top for other in above)):
            return None
        return self.node_at(page.category.link) or (
            self.heading(self.top, title) if (title := page.category.title) else None
        )

    def follow(self, steps: tuple[Step, ...], node: Node, ranking: str) -> Node | None:
        """The last of the steps down an outline or a menu, making the headings on the way."""
        parent = None
        for step in steps:
            above = self.node_at(step.link)
            if above is node:
                break
            if not above and step.title:
                above = self.heading(parent or self.top, step.title)
                setattr(above, ranking, step.position)
            parent = above or parent
        return parent

    def parent_by_path(self, node: Node) -> Node:
        """The nearest page above it, and a heading for each folder between that holds several pages."""
        section = self.node_at(self.facts[node.file].section)
        if section and section is not self.top and not node.name.startswith(f"{section.name}/"):
            return section
        key = node.name.rpartition("/")[0], bool(node.date)
        if key not in self.in_folder:
            self.in_folder[key] = self.parent_in_folder(*key)
        return self.in_folder[key]

    def parent_in_folder(self, own_folder: str, is_dated: bool) -> Node:
        parent, names = self.top, []
        for folder in folders_from(own_folder):
            if folder in self.by_stem or self.top.name == folder:
                parent = self.by_stem.get(folder, self.top)
                break
            name = folder.rpartition("/")[2]
            is_whole_site = self.folder_sizes[folder] >= len(self.nodes) - 1 and not DATE_FOLDER(name)
            says_nothing = is_whole_site or name == "category" or (DATE_FOLDER(name) and is_dated)
            if self.folder_sizes[folder] > 1 and not says_nothing:
                names.append(name)
        for name in reversed(names):
            parent = self.heading(parent, folder_title(name))
        return parent

    def place_children(self, node: Node, parent: str, groups: tuple[Group, ...], found: dict[str, Place]) -> None:
        for order, child in enumerate(self.in_order([merged(child) for child in node.children], parent)):
            if child.file:
                found[child.file] = Place(parent, groups, order)
                self.place_children(child, child.file, (), found)
            else:
                self.place_children(child, parent, (*groups, Group(child.title, order)), found)

    def in_order(self, siblings: list[Node], parent: str) -> list[Node]:
        """By the outline, "next" links, the menu, weight, newest first, the parent's list, then title or name."""
        if len(siblings) < 2:
            return siblings
        is_numbered = 2 * sum(bool(DIGIT(node.name.rpartition("/")[2])) for node in siblings) > len(siblings)
        siblings.sort(key=lambda node: natural(node.name if is_numbered else node.title, self.language))
        if len(siblings) > MOST_LOOSE and not is_numbered:  # a few sections would be lost in a long alphabet of pages
            siblings.sort(key=lambda node: not node.children)
        if listed := self.as_listed(siblings, parent):
            siblings.sort(key=listed.__getitem__)
        siblings.sort(key=lambda node: node.date or "~", reverse=True)
        links = {
            node: min((self.chains[f] for f in self.first_pages(node) if f in self.chains), default=None)
            for node in (siblings if self.chains else ())
        }
        shared = Counter(link[0] for link in links.values() if link)
        chain_of = {node: link for node, link in links.items() if link and shared[link[0]] > 1}
        dates = [node.date for node in sorted(chain_of, key=chain_of.__getitem__) if node.date]
        if dates == sorted(dates) and dates[:1] != dates[-1:]:  # a blog's "next" only leads to the newer post
            chain_of = {node: link for node, link in chain_of.items() if not node.date}
        siblings.sort(key=lambda node: (node.menu, self.weight(node), node not in chain_of))
        # The siblings on one chain stand together, where the first of them would.
        starts: dict[object, int] = {}
        keys = {}
        for at, node in enumerate(siblings):
            chain, step = chain_of.get(node, (node, 0))
            keys[node] = node.outline, starts.setdefault(chain, at), step
        return sorted(siblings, key=keys.__getitem__)

    def as_listed(self, siblings: list[Node], parent: str) -> dict[Node, float]:
        """Where the parent first links to each, if it links to nearly all, and most have no other order."""
        ordered = sum(bool(node.date) or node.menu < inf or node.file in self.chains for node in siblings)
        if not parent or 2 * ordered > len(siblings):
            return {}
        if parent not in self.lists:
            links = dict.fromkeys(map(self.files.__getitem__, self.facts[parent].page.links))
            self.lists[parent] = {file: at for at, file in enumerate(links)}
        listed, places, missed = self.lists[parent], {}, 0
        for node in siblings:
            pages = (node,) if node.file else node.children
            places[node] = min((listed[page.file] for page in pages if page.file in listed), default=inf)
            missed += places[node] == inf
            if 10 * missed > len(siblings):
                return {}
        return places

    def first_pages(self, node: Node) -> Iterator[str]:
        return iter([node.file]) if node.file in self.chains else node.pages()

    def weight(self, node: Node) -> float:
        weight = self.facts[node.file].weight if node.file else None
        return inf if weight is None else weight


def merged(node: Node) -> Node:
    """A heading joins one that is all it holds, and gives way to a page with the same title, which is its overview."""
    if node.file:
        return node
    if len(node.children) == 1:
        node.children = [only := merged(node.children[0])]
        if not only.file:
            node.title, node.children = f"{node.title} / {only.title}", only.children
    page = next((c for c in node.children if c.file and c.title.casefold() == node.title.casefold()), None)
    if not page:
        return node
    page.children += (child for child in node.children if child is not page)
    page.outline, page.menu = node.outline, node.menu
    return page


def folders_from(folder: str) -> Iterator[str]:
    """This one, and each above it."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]


def chains(facts: Mapping[str, Facts], files: Files) -> dict[str, tuple[str, int]]:
    """For each page that "next" links join to others: the first page of its chain, and its own place along it."""
    following = {file: to for file, own in facts.items() if (to := files[own.page.next]) in facts and to and to != file}
    targets = set(following.values())
    found: dict[str, tuple[str, int]] = {}
    # A ring has no first page, so it is cut at the page nearest the top of the site.
    for first in sorted(following, key=lambda file: (file in targets, len(stem_of(file)), file)):
        file, step = first, 0
        while file and file not in found:
            found[file] = first, step
            file, step = following.get(file, ""), step + 1
    return found
