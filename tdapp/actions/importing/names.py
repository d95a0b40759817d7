"""Match the people in files to players. Likeness alone never does more than raise a question."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial

from tdapp.actions.importing.choices import Choices, Outcome, Question, Who
from tdapp.actions.players import clubs, keep_as_alias, new_player
from tdapp.domain.names import LONGEST_NAME, listed, name_key, plain
from tdapp.domain.players import Alias, Player, Redirect
from tdapp.formats.contents import Contents, Person, Problem
from tdapp.formats.tou import NAME_WIDTH
from tdapp.store.database import Database

_BRACKETED = re.compile(r"(.+) \(([^()]+)\)?")
Rounds = dict[str, set[tuple[int, int]]]  # by name, each tournament and round
_SHORTEST_NEAR = 5  # Ana and Ann are not a misspelling of each other


def people_in(contents: Contents) -> Iterable[Person]:
    yield from (row.person for found in contents.lists for row in found.rows)
    yield from (person for event in contents.events for person in event.people.values())


class Names:
    """The players of one database, as an import finds and adds them."""

    def __init__(self, db: Database, batch: Sequence[Contents], choices: Choices, outcome: Outcome) -> None:
        self._db, self._batch, self._choices, self._outcome = db, batch, choices, outcome
        self._players = {player.id: player for player in db.select(Player)}
        self._clubs = {plain(club): club for club in clubs(db)}
        self._by_uuid = {row.uuid: row.player for row in db.select(Redirect)}
        self._by_uuid |= {player.uuid: player.id for player in self._players.values()}
        self._by_key: dict[str, list[int]] = {}
        self._by_cut: dict[str, list[int]] = {}  # those with long names, as a TOU file would have them
        self._spellings: dict[str, str] = {}
        self._added: dict[int, Person] = {}
        for player in self._players.values():
            self._index(player.id, player.name)
        for alias in db.select(Alias):
            self._index(alias.player, alias.name)

    def club(self, name: str) -> str:
        """As it is already spelt here."""
        return self._clubs.setdefault(plain(name), name)

    def identified(self, person: Person) -> list[int]:
        return list(dict.fromkeys(self._by_uuid[uuid] for uuid in person.uuids if uuid in self._by_uuid))

    def match(self, contents: Contents, wanted: Mapping[Person, int]) -> dict[Person, int]:
        """Players for those who are `wanted`, who come with their rows. Anyone in doubt is for now a new player."""
        everyone = set(people_in(contents)) | set(contents.others)
        found = {person: ids[0] for person in everyone if (ids := self.identified(person))}
        taken = {id: person for person, id in found.items()}
        present = set(taken).union(*(self._named(person.name) for person in everyone - found.keys()))
        near = partial(self._near, present=present, rounds=cache(partial(_rounds_played, contents)))
        namesakes: dict[str, list[Person]] = defaultdict(list)
        for person in everyone:
            namesakes[name_key(person.name)].append(person)
        for person, row in wanted.items():
            if person not in found:
                others = [other for other in namesakes[name_key(person.name)] if _distinct(person, other)]
                id = self._decide(Problem(contents.source, row, ""), person, others, taken, near)
                found[person] = id
                taken.setdefault(id, person)
                present.add(id)
            for uuid in person.uuids:
                if uuid not in self._by_uuid:
                    self._by_uuid[uuid] = self._db.insert(Redirect(found[person], uuid)).player
        return found

    def remember(self, id: int, name: str) -> None:
        """Keep another spelling of a player's name."""
        if id not in self._by_key.get(name_key(name), ()):
            self._db.insert(Alias(id, name))
            self._index(id, name)

    def renamed(self, old: Player, name: str) -> None:
        """The old name stays, as an alias."""
        keep_as_alias(self._db, old.id, old.name)
        self._index(old.id, name)

    def merged(self, keep: int, duplicate: int) -> None:
        self._by_uuid = {uuid: keep if id == duplicate else id for uuid, id in self._by_uuid.items()}
        for ids in [*self._by_key.values(), *self._by_cut.values()]:
            ids[:] = dict.fromkeys(keep if id == duplicate else id for id in ids)
        del self._players[duplicate]

    def _decide(
        self,
        at: Problem,
        person: Person,
        others: list[Person],
        taken: Mapping[int, Person],
        near: Callable[[str], list[int]],
    ) -> int:
        name, bearers = person.name, self._named(person.name)
        if person.nth > 1:
            bearers = bearers + self._named(_numbered(person))
        free = [id for id in bearers if not (id in taken and _distinct(person, taken[id]))]
        at_club = [id for id in free if person.club and plain(self._players[id].club) == plain(person.club)]
        elsewhere = {plain(other.club) for other in others} - {""}
        free = at_club or [id for id in free if plain(self._players[id].club) not in elsewhere]
        fallback, namesakes = None, False
        if len(free) > 1:
            cause, namesakes = f"{name} could be", name_key(name) in self._by_key
        elif not free:
            cause, free = f"{name} is not a known name, but is close to", near(name)
        elif at_club or free[0] in taken or not (others or (person.uuids and person.club and self._club_of(free[0]))):
            if person.uuids:
                self._outcome.notes.append(f"{at.where}: {name} was added there too, and is taken as the same person.")
            if len(name) > NAME_WIDTH and not _BRACKETED.fullmatch(name):
                self.remember(free[0], name)
            return free[0]
        elif person.club:
            cause = f"{name} of {person.club} may or may not be"
        else:
            cause, fallback = f"two players are called {name}, and this one may or may not be", free[0]
        who = self._ask(at._replace(cause=cause), person, free, namesakes, fallback) if free else None
        if who is None:
            return self._add(at, person)
        if not bearers:
            self.remember(who, name)
        return who

    def _ask(self, at: Problem, person: Person, ids: list[int], namesakes: bool, fallback: int | None) -> int | None:
        # Someone whom this import adds has another id each time that it is rehearsed.
        by_who: dict[Who, int] = {self._added.get(id, id): id for id in ids}
        options = {who: self._described(id, numbered=namesakes) for who, id in by_who.items()}
        answers, key = self._choices.answers, (at.source, person)
        answered = key in answers and (answers[key] is None or answers[key] in by_who)
        settled = answered or (self._choices.accept_new and not namesakes)
        problem = at._replace(cause=f"{at.cause} {listed(list(options.values())).replace(' and ', ' or ')}")
        self._outcome.questions.append(Question(problem, person, options, not settled, namesakes))
        return by_who.get(answers[key]) if answered else fallback

    def _add(self, at: Problem, person: Person) -> int:
        # With no club to tell them apart, later files could never say which of two namesakes they meant.
        name = _numbered(person) if person.nth > 1 and not person.uuids else person.name
        player = new_player(name, self.club(person.club))
        player = self._db.insert(player._replace(uuid=person.uuids[0]) if person.uuids else player)
        self._players[player.id], self._added[player.id], self._by_uuid[player.uuid] = player, person, player.id
        self._index(player.id, name)
        self._outcome.new_players[player.id] = at._replace(cause=name)
        return player.id

    def _index(self, id: int, name: str) -> None:
        self._spellings.setdefault(name_key(name), name)
        for index, spelling in [(self._by_key, name), (self._by_cut, name[:NAME_WIDTH])][
            : 1 + (len(name) > NAME_WIDTH)
        ]:
            if id not in (ids := index.setdefault(name_key(spelling), [])):
                ids.append(id)

    def _named(self, name: str) -> list[int]:
        """Whoever bears the name: as it is, cut short here or there, or as a namesake is printed with their club."""
        if found := self._by_key.get(key := name_key(name)):
            return found
        if (parts := _BRACKETED.fullmatch(name)) and len(bearers := self._by_key.get(name_key(parts[1]), [])) > 1:
            return [id for id in bearers if parts[2] == str(id) or plain(self._club_of(id)).startswith(plain(parts[2]))]
        if len(name) > NAME_WIDTH:
            cut = name_key(name[:NAME_WIDTH])
            return [id for id in self._by_key.get(cut, []) if id not in self._by_cut.get(cut, ())]
        return self._by_cut.get(key, [])

    def _near(self, name: str, present: set[int], rounds: Callable[[], Rounds]) -> list[int]:
        """Those with a like name who are not in the file, or who play in its tournament but never in its rounds."""

        def take_turns(key: str) -> bool:
            own, other = rounds()[name_key(name)], rounds()[key]
            return own.isdisjoint(other) and not {event for event, _ in own}.isdisjoint(event for event, _ in other)

        keys = self._likenesses.get(name_key(name), ())
        return sorted({id for key in keys for id in self._by_key.get(key, ()) if id not in present or take_turns(key)})

    @cached_property
    def _likenesses(self) -> dict[str, list[str]]:
        """Among all the names here and in the files, found once, so that the time is linear."""
        from tdapp.domain.duplicates import similar_names

        spellings = {name_key(p.name): p.name for each in self._batch for p in people_in(each)} | self._spellings
        keys, found = list(spellings), defaultdict(list)
        for pair in similar_names(enumerate(spellings.values())):
            one, other = (keys[n] for n in pair)
            if min(len(one), len(other)) >= _SHORTEST_NEAR:
                found[one].append(other)
                found[other].append(one)
        return found

    def _club_of(self, id: int) -> str:
        return self._players[id].club

    def _described(self, id: int, numbered: bool) -> str:
        player = self._players[id]
        mark = player.club or (id if numbered else "")
        return f"{player.name} ({mark})" if mark else player.name


def _rounds_played(contents: Contents) -> Rounds:
    rounds: Rounds = defaultdict(set)
    for n, event in enumerate(contents.events):
        for game in event.games:
            for player in game.players:
                rounds[name_key(event.people[player].name)].add((n, game.round))
    return rounds


def _numbered(person: Person) -> str:
    return f"{person.name[: LONGEST_NAME - 8]} ({person.nth})"


def _distinct(one: Person, other: Person) -> bool:
    """Whether one file says that these are two people."""
    clubs_differ = bool(one.club and other.club) and plain(one.club) != plain(other.club)
    return one.uuids != other.uuids or one.nth != other.nth or clubs_differ
