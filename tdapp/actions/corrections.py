"""What correcting a result would change, to be shown before it is done."""

from dataclasses import replace

from tdapp.actions.draws import stale_round
from tdapp.domain.events import Event
from tdapp.domain.names import listed
from tdapp.domain.prizes import Prize, award, ordinal, prize_title
from tdapp.domain.standings import standings
from tdapp.domain.tournaments import Game
from tdapp.rating.events import expected_so_far
from tdapp.store.database import Database
from tdapp.store.events import load_event


def correction_effects(db: Database, corrected: Game) -> list[str]:
    """Sentences on the places, prizes, draws and sheets that would change. Nothing is stored."""
    before = load_event(db, corrected.tournament)
    after = replace(before, games=tuple(corrected if game.id == corrected.id else game for game in before.games))
    grade = corrected.grade
    was = {standing.player: standing.place for standing in standings(before, grade)}
    moves = [
        f"{after.names[s.player]} {ordinal(was[s.player])} to {ordinal(s.place)}"
        for s in standings(after, grade)
        if s.place != was[s.player]
    ]
    effects = [f"Places: {listed(moves, most=5)}." if moves else "No place changes."]

    prizes = db.select(Prize, tournament=corrected.tournament)
    old, new = _winners(before, prizes), _winners(after, prizes)
    if changed := [f"{prize_title(p)} to {listed(new[p]) or 'nobody'}" for p in prizes if old[p] != new[p]]:
        effects.append(f"Prizes: {'; '.join(changed)}.")

    if not before.tournament.finished and before.rounds_drawn(grade) > corrected.round:
        with db.rehearsal():
            with db.change("rehearsal"):
                db.update(corrected)
            stale = stale_round(db, grade)
        effects.append(f"Round {stale} would be paired differently." if stale else "The draws stand.")
    sheets = [
        f"standings from round {corrected.round} on",
        "both players' records",
        *["the prize list"] * bool(changed),
    ]
    return [*effects, f"Reprint {listed(sheets)}."]


def _winners(event: Event, prizes: list[Prize]) -> dict[Prize, list[str]]:
    awards = award(event, prizes, expected_so_far(event)) if prizes else []
    return {prize: sorted(event.names[p] for p in awarded.shares) for awarded in awards for prize in awarded.prizes}
