"""Store the tournaments that files hold, so that nothing counts twice."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from hashlib import sha256
from itertools import islice
from pathlib import PurePath
from typing import cast

from tdapp.actions.importing.choices import Choices, Item, Outcome
from tdapp.actions.tournaments import MOST_ROUNDS, change_tournament, create_tournament
from tdapp.domain.careers import PublishedResult
from tdapp.domain.imports import Imported
from tdapp.domain.names import counted, listed, name_key, plain
from tdapp.domain.players import Player
from tdapp.domain.tournaments import Entry, Game, Grade, Tournament
from tdapp.errors import Refusal
from tdapp.formats.contents import FileEvent, Person, Problem
from tdapp.rating.ledger import already_published
from tdapp.store.database import Database

Fact = tuple[object, ...]
_REPLACES = "; replaces the published figures"
_MOST_CORRECTIONS = 3  # that are named
_OFFICERS = ("major", "joined")  # settings that a corrected file does not overrule


def fingerprint(event: FileEvent) -> str:
    """The same for the same content, whatever the file's name, the order of its rows or the spelling of names."""
    who = {number: f"{name_key(p.name)}/{p.nth}" for number, p in event.people.items()}
    grades = {grade.id: name for name, grade in event.grades.items()}
    lines = [f"{grades[g.grade]} {g.round} {who[g.player]} {who.get(g.opponent or 0)} {g[6:-1]}" for g in event.games]
    lines += [f"{who[result.player]} {result[2:-1]}" for result in event.published]
    if event.settings:
        lines += map(str, [event.name, event.date, event.settings, event.entries, event.grades, event.high_words])
    return sha256("\n".join(sorted(lines)).encode()).hexdigest()


def item(event: FileEvent, date: dt.date, result: str) -> Item:
    games = sum(game.kind == "played" for game in event.games) or sum(row.games for row in event.published) // 2
    return Item(event.source, event.name, date, len(event.people), games, result)


def _facts(games: Iterable[Game], published: Iterable[PublishedResult]) -> Counter[Fact]:
    """What two versions of one tournament have in common, however their rounds and grades are written."""
    played = [(g.player, g.score, g.opponent or 0, g.opponent_score) for g in games if g.kind == "played"]
    facts: Counter[Fact] = Counter(side if side[0] < side[2] else side[2:] + side[:2] for side in played)
    facts.update(("published", *result[1:5]) for result in published)
    return facts


class Day:
    """The tournaments of one date, to which an import adds."""

    def __init__(self, db: Database, date: dt.date, choices: Choices, outcome: Outcome) -> None:
        self.date, self._db, self._choices, self._outcome = date, db, choices, outcome
        self._holders: dict[Fact, dict[int, int]] = defaultdict(dict)  # how many times each tournament has it
        self._sizes: Counter[tuple[int, bool]] = Counter()  # by tournament, and whether published
        self._names: dict[str, int] = {}
        self._fresh: dict[int, tuple[str, int]] = {}  # those of this import: the source, and the place among items
        for tournament in db.select(Tournament, date=date):
            self._names[plain(tournament.name)] = id = tournament.id
            self._hold(id, _facts(db.select(Game, tournament=id), db.select(PublishedResult, tournament=id)))

    def add(self, event: FileEvent, players: Mapping[Person, int], mark: str) -> None:
        """`mark` is the event's fingerprint."""
        ids = {number: players[person] for number, person in event.people.items()}
        games = [Game._make((*g[:4], ids[g.player], ids.get(g.opponent or 0), *g[6:])) for g in event.games]
        published = [result._replace(player=ids[result.player]) for result in event.published]
        _check_distinct(event, ids, games)
        facts, outcome = _facts(games, published), self._outcome
        old, same = self._earlier_version(event, facts)
        result = self._verdict(event, old, same, facts.total(), mark) if old else "Added"
        if old and result.startswith("Skipped"):
            result += self._against_published(old, games) if same else ""
            if result.endswith(_REPLACES):
                result = f"Already here as {old.name}{_REPLACES}"
            outcome.items.append(item(event, self.date, result))
            return
        # Only our own files say who was regraded, so another's correction must not undo it.
        regraded = self._db.select(Entry, tournament=old.id, regraded=True) if old and not event.settings else []
        tournament = self._place(event, old, games, facts)
        self._fill(tournament, event, ids, games, published)
        again = self._db.select(Entry, tournament=tournament.id, player=[entry.player for entry in regraded])
        self._db.update(*(entry._replace(regraded=True) for entry in again))
        self._db.insert(Imported(mark, self.date, event.source, tournament.id, event.written))
        self._hold(tournament.id, facts)
        self._names[plain(tournament.name)] = tournament.id
        self._fresh[tournament.id] = event.source, len(outcome.items)
        result += "" if tournament.finished else ", not finished"
        result += self._against_published(tournament, games) if games else ", as published"
        outcome.items.append(item(event, self.date, result)._replace(what=tournament.name))
        outcome.tournaments.append(tournament.id)

    def _note_corrections(self, old: Tournament, held: Counter[Fact], facts: Counter[Fact]) -> str:
        """Gives the note as the audit trail's reason too, since there every game is deleted and added again."""
        db = self._db

        def said(results: Counter[Fact]) -> str:
            sides = [zip(fact[::2], fact[1::2], strict=True) for fact in islice(results, _MOST_CORRECTIONS)]
            each = [", ".join(f"{db.get(Player, cast(int, who)).name} {score}" for who, score in two) for two in sides]
            return "; ".join(each + [f"{len(results) - len(each)} more"] * (len(results) > len(each))) or "nothing"

        if not held or held == facts:
            return ""
        note = f"{old.name} had {said(held - facts)}. In its place it has {said(facts - held)}."
        self._outcome.notes.append(note)
        return note

    def _seen(self, mark: str) -> bool:
        return self._db.count(Imported, fingerprint=mark, date=self.date) > 0

    def _hold(self, id: int, facts: Counter[Fact]) -> None:
        for fact, count in facts.items():
            holders = self._holders[fact]
            holders[id] = holders.get(id, 0) + count
            self._sizes[id, fact[0] == "published"] += count

    def _release(self, id: int, facts: Counter[Fact]) -> None:
        self._hold(id, Counter({fact: -count for fact, count in facts.items()}))

    def _earlier_version(self, event: FileEvent, facts: Counter[Fact]) -> tuple[Tournament | None, bool]:
        """By identity, by having mostly the same results, or by name; and whether the results are all the same."""
        db, kind = self._db, not event.games
        shared: Counter[int] = Counter()
        for fact, count in facts.items():
            for id, held in self._holders.get(fact, {}).items():
                shared[id] += min(count, held)
        found = [tournament.id for tournament in db.select(Tournament, uuid=event.settings.get("uuid", ""))]
        found += [id for id, n in shared.most_common(1) if 2 * n > min(facts.total(), self._sizes[id, kind])]
        # Two files of one import with a title in common and different games are two tournaments.
        if (named := self._names.get(plain(event.name))) and not (named in self._fresh and self._sizes[named, kind]):
            found.append(named)
        if not found:
            return None, False
        return db.get(Tournament, found[0]), 0 < shared[found[0]] == facts.total() == self._sizes[found[0], kind]

    def _verdict(self, event: FileEvent, old: Tournament, same: bool, size: int, mark: str) -> str:
        db, outcome, replace = self._db, self._outcome, self._choices.replace
        # A director's corrected file needs no asking, but a tournament that was run in this database does.
        imports = db.select(Imported, tournament=old.id) if old.uuid == event.settings.get("uuid") else []
        corrected = bool(imports) and event.written >= imports[-1].written
        repeat = self._seen(mark) and not self._choices.regraded
        if same and (repeat or old.id in self._fresh or not (replace or corrected)):
            return f"Skipped: already here as {old.name}"
        if old.id in self._fresh and (held := self._sizes[old.id, not event.games]):
            other, at = self._fresh[old.id]
            wins = size > held or (size == held and replace)
            kept, dropped = (event.source, other) if wins else (other, event.source)
            if not replace:
                cause = f"most of its results are also in {kept}, so it seems to be another version of {old.name}"
                outcome.damage.append(Problem(dropped, 0, cause, "Left out"))
            if wins:
                outcome.items[at] = outcome.items[at]._replace(result=f"Skipped: {kept} supersedes it")
            return "Added" if wins else f"Skipped: {kept} supersedes it"
        if old.finished and not db.count(Entry if event.games else PublishedResult, tournament=old.id):
            return "Added"
        if not corrected:
            how = f"from {imports[-1].source}, which is newer" if imports else "with other results"
            outcome.conflicts.append(f"{event.source}: {old.name}, {old.date}, is already here {how}.")
        return "Replaces the earlier version"

    def _place(self, event: FileEvent, old: Tournament | None, games: list[Game], facts: Counter[Fact]) -> Tournament:
        """A new tournament, or the old one emptied of what the file replaces."""
        db = self._db
        settings = {"finished": all(game.kind for game in games), **event.settings}
        if games and "rounds" not in settings:
            settings["rounds"] = min(max(Counter(p for game in games for p in game.players).values()), MOST_ROUNDS)
        name = event.name
        for suffix in (PurePath(event.source).stem[:40], len(self._names) + 1):
            if self._names.get(plain(name)) not in (None, old and old.id):
                name = f"{event.name[:150]} ({suffix})"
        if old is None:
            return create_tournament(db, name, self.date, **settings)
        if not games:
            self._release(old.id, _facts([], results := db.select(PublishedResult, tournament=old.id)))
            db.delete(*results)
            return old
        held = _facts(db.select(Game, tournament=old.id), [])
        self._release(old.id, held)
        db.delete(*db.select(Grade, tournament=old.id))
        db.delete(*db.select(Entry, tournament=old.id))
        settings |= {key: getattr(old, key) or settings[key] for key in _OFFICERS if key in settings}
        settings["finished"] |= db.count(PublishedResult, tournament=old.id) > 0
        if event.settings or self._choices.name:
            self._names.pop(plain(old.name), None)
            settings["name"] = name
        return change_tournament(db, old.id, self._note_corrections(old, held, facts), date=self.date, **settings)

    def _fill(
        self,
        tournament: Tournament,
        event: FileEvent,
        ids: Mapping[int, int],
        games: list[Game],
        published: list[PublishedResult],
    ) -> None:
        db, id = self._db, tournament.id
        grades = {grade.id: db.insert(grade._replace(tournament=id)).id for grade in event.grades.values()}
        entries = {
            ids[number]: Entry(id, ids[number], grades.get(entry.grade or 0), *entry[3:])
            for number, entry in event.entries.items()
        }
        db.insert_all(list(entries.values()))
        db.insert_all(
            [Game(id, grades[game.grade], *game[2:]) for game in games if game.kind or not tournament.finished]
        )
        db.insert_all(
            [w._replace(tournament=id, grade=grades[w.grade], player=ids[w.player]) for w in event.high_words]
        )
        db.insert_all([result._replace(tournament=id) for result in published])

    def _against_published(self, tournament: Tournament, games: list[Game]) -> str:
        """Say if published figures stand in place of these games, or take them away if that was asked for."""
        db = self._db
        played = Counter(player for game in games if game.kind == "played" for player in game.players)
        holding = [id for (id, published), size in self._sizes.items() if published and size]
        results = [result for result in db.select(PublishedResult, tournament=holding) if result.games]
        if not (
            already_published(played, {result.player for result in results}) or (tournament.id in holding and played)
        ):
            return ""
        self._outcome.covered += 1
        if not self._choices.replace_published:
            return "; the published figures stand"
        going = [result for result in results if result.player in played]
        if more := sum(result.games > played[result.player] for result in going):
            fewer = f"{counted(more, 'player')} fewer games than the published figures did"
            self._outcome.notes.append(f"{tournament.name} gives {fewer}. Another event may need importing too.")
        for result in going:
            self._release(result.tournament, _facts([], [result]))
        db.delete(*going)
        # Any published figure on the tournament itself would stop its games from being rated.
        if rest := db.select(PublishedResult, tournament=tournament.id):
            holder = create_tournament(db, f"{tournament.name[:150]} (published)", self.date, finished=True)
            db.update(*(result._replace(tournament=holder.id) for result in rest))
            self._release(tournament.id, _facts([], rest))
            self._hold(holder.id, _facts([], rest))
        for id in {result.tournament for result in going}:
            if not db.count(PublishedResult, tournament=id) + db.count(Entry, tournament=id):
                db.delete(emptied := db.get(Tournament, id))
                self._names.pop(plain(emptied.name), None)
        return _REPLACES


def _check_distinct(event: FileEvent, ids: Mapping[int, int], games: list[Game]) -> None:
    """Two names may be one player, as after a merge, unless the file has them in one round."""
    if len(set(ids.values())) == len(ids):
        return
    seats = Counter((g.round or -n, player) for n, g in enumerate(games, 1) for player in g.players)
    seats.update((0, ids[result.player]) for result in event.published)
    for (_, player), count in seats.items():
        if count > 1:
            names = listed([event.people[number].name for number in ids if ids[number] == player])
            raise Refusal(f"{event.source}: {names} both play in {event.name}, so they cannot be one player.")
