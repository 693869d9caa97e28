"""Makes queries as visitors type them, and asks them of a search box."""

import random
import re

ASK = """async (queries) => {
  const box = document.querySelector(".finder"), input = box.querySelector("input"), answers = [];
  for (const query of queries) {
    input.value = query;
    input.dispatchEvent(new Event("input"));
    do await new Promise((resolve) => setTimeout(resolve)); while (box.ariaBusy || !box.querySelector("p").textContent);
    answers.push([...box.querySelectorAll("[role=option]:not(.further)")].map((link) => link.getAttribute("href")));
  }
  return answers;
}"""
NONSENSE = ["qwxzv", "blorptang", "zzzz", "asdfghjkl", "xkcdq wvut", "фывапр", "ъъъъ", "jjkkllmm", "purple giraffe"]


def answers(tab, queries):
    """For each query, the addresses that the box offers."""
    return dict(zip(queries, tab.evaluate(ASK, list(queries)), strict=True))


def slip(word, rng):
    at = rng.randrange(len(word) - 1)
    letter = rng.choice("abcdefghiklmnoprstu" if word.isascii() else "абвгдеиклмнопрсту")
    return rng.choice(
        [
            word[:at] + word[at + 1 :],
            word[:at] + letter + word[at:],
            word[:at] + letter + word[at + 1 :],
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
        ]
    )


def with_slips(title, seed):
    """One slip in the title's longest word, and every other time two if that is long."""
    rng, word = random.Random(f"{seed} {title}"), max(re.findall(r"[^\W\d_]+|$", title), key=len)
    if len(word) < 4:
        return title.lower()
    if len(word) >= 10 and rng.random() < 0.5:
        return title.replace(word, slip(word[:5], rng) + slip(word[5:], rng)).lower()
    return title.replace(word, slip(word, rng)).lower()


def in_other_number(title):
    """An English title with its last word in the plural or the singular."""
    for ending, other in (("ies", "y"), ("ss", "sses"), ("s", ""), ("y", "ies"), ("x", "xes"), ("", "s")):
        if title.endswith(ending):
            return (title.removesuffix(ending) + other).lower()
    raise AssertionError
