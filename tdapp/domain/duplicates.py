"""Records that may be one person. These are only ever suggestions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from tdapp.domain.names import given_first, name_key, plain

SAME, SPELLING, TURNED, SHORTENED, RESPELT = REASONS = (
    "the same name",
    "one letter apart",
    "the same names in another order",
    "a shorter form of the name",
    "two letters apart",
)
_FIGURES = re.compile(r"\d+")  # a number is there to tell two people apart
_LONG_WORD = 7  # in a shorter one, two letters make another name
_NEIGHBOURS = 5  # of each name in a group, so that a crowd of namesakes does not give every pair of them


class DifferentPeople(NamedTuple):
    """The officer's word that two records which look alike are two people."""

    player: int
    other: int
    id: int = 0


def similar_names(names: Iterable[tuple[int, str]]) -> dict[tuple[int, int], str]:
    """Pairs of ids, the lower first, with the reason. An id may come with several names.

    Only names that share a key are compared, and a name has about as many keys as letters, so the time is linear.
    """
    names = list(names)
    groups: dict[int, list[int]] = defaultdict(list)
    first: dict[int, int] = {}  # most keys have one name, which needs no list
    for n, (_, name) in enumerate(names):
        for key in set(map(hash, _keys(name))):
            if first.setdefault(key, n) != n:
                groups[key].append(n)
    pairs = set()
    for key, group in groups.items():
        group = sorted([first[key], *group], key=lambda n: name_key(names[n][1]))
        pairs |= {(one, other) for at, one in enumerate(group, 1) for other in group[at : at + _NEIGHBOURS]}
    found: dict[tuple[int, int], str] = {}
    for one, other in pairs:
        (id, name), (other_id, other_name) = sorted((names[one], names[other]))
        if id != other_id and (reason := _likeness(name, other_name)):
            found[id, other_id] = min(reason, found.get((id, other_id), reason), key=REASONS.index)
    return found


@lru_cache(maxsize=1 << 16)
def _words(name: str) -> list[str]:
    return plain(given_first(name)).replace("-", " ").replace(".", " ").split() or [""]


def _keys(name: str) -> Iterator[str]:
    key, words = name_key(name), _words(name)
    yield key
    # Two names that are one edit apart are alike once at most one letter is dropped from each.
    yield from (key[:n] + key[n + 1 :] for n in range(len(key)))
    yield " ".join(sorted(words))
    yield from (f"{words[0][:1]}. {surname}" for surname in words[1:])
    yield f"{words[0]} {words[-1][:1]}."


def _likeness(name: str, other: str) -> str:
    if _FIGURES.findall(name) != _FIGURES.findall(other):
        return ""
    edits = OSA.distance(name_key(name), name_key(other), score_cutoff=2)
    short, long = _words(name), _words(other)
    if len("".join(short)) > len("".join(long)):
        short, long = long, short
    if edits == 0 or short == long:
        return SAME
    if edits == 1:
        return SPELLING
    if sorted(short) == sorted(long):
        return TURNED
    same_given = long[0].startswith(short[0]) or short[0].startswith(long[0])
    if same_given and short[1:] and set(short[1:]) <= set(long[1:]):
        return SHORTENED
    unshared = [word for word in long if word not in short]
    return RESPELT if edits == 2 and len(unshared) == 1 < len(long) and len(unshared[0]) >= _LONG_WORD else ""
