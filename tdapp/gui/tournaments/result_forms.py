"""What can be done to a game, besides typing its scores."""

from typing import TYPE_CHECKING

from tdapp.actions.corrections import correction_effects
from tdapp.actions.results import clear_result, enter_unplayed, record_high_word, record_starter
from tdapp.domain.slips import not_played
from tdapp.domain.tournaments import Game, Kind
from tdapp.errors import Refusal
from tdapp.gui.forms import Form
from tdapp.gui.widgets import Choice, NumberField, TextField, label
from tdapp.reports.results import in_words

if TYPE_CHECKING:
    from tdapp.gui.tournaments.results import ResultsTab

_ALONE: list[tuple[Kind, Kind | None]] = [("bye", None), ("forfeit", None), ("excused", None)]
_TOGETHER: list[tuple[Kind, Kind | None]] = [
    *(("forfeit", "bye"), ("bye", "forfeit"), ("excused", "bye"), ("bye", "excused")),
    *(("forfeit", "forfeit"), ("excused", "excused"), ("forfeit", "excused"), ("excused", "forfeit")),
]


def ask_unplayed(tab: "ResultsTab", game: Game) -> None:
    """The options are numbered, so that the number pad can choose."""
    event, effects = tab.current, label(role="quiet")
    options = [not_played(game, *kinds) for kinds in (_TOGETHER if game.opponent else _ALONE)]

    def on_choice() -> None:
        if game.kind is not None:
            effects.setText(" ".join(correction_effects(tab.session.db, what.value())))

    def save() -> None:
        new = what.value()
        said = f"Saved: {in_words(event, new)}."
        tab.store(game, lambda db: enter_unplayed(db, game.id, new.kind, new.opponent_kind, bool(game.kind)), said)

    form = Form(tab, f"Not played: round {game.round}", "An opponent who turned up wins. The game is not rated.")
    what = Choice("What happened", [(f"{n}  {in_words(event, g)}", g) for n, g in enumerate(options, 1)], on_choice)
    form.add("kind", "", what)
    form.add("effects", "", effects)
    on_choice()
    form.ask(save, letters_wide=80)


def clear(tab: "ResultsTab", game: Game) -> None:
    tab.store(game, lambda db: clear_result(db, game.id), "The result is cleared. Undo brings it back.")


def swap_starter(tab: "ResultsTab", game: Game) -> None:
    if game.opponent is None:
        raise Refusal("Nobody starts a bye.")
    starter = game.opponent if game.started == 1 else game.player
    record_starter(tab.session.db, game.id, starter)
    tab.pad.clear(f"Saved: {tab.current.names[starter]} started.")


def ask_high_word(tab: "ResultsTab", game: Game) -> None:
    event = tab.current
    form = Form(tab, f"High word, round {game.round}")
    players = [(event.names[player], event.entry_of[player].id) for player in game.players]
    who = form.add("player", "Player", Choice("Player", players))
    word = form.add("word", "Word", TextField("Word"))
    score = form.add("score", "Score", NumberField("Score", "score"))
    form.ask(lambda: record_high_word(tab.session.db, who.value(), word.text(), score.whole() or 0, game.round))
