"""Finding players by any of their names, and those who have left, on the shipped replay."""

import pytest

import soccer_model
from soccer_model import SoccerModelError
from soccer_model.answers import finder
from soccer_model.answers.players import directory
from soccer_model.data.names import AmbiguousNameError
from soccer_model.store import library

REPLAY = library.load(library.REPLAY)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("Jimenez", "Raúl Jiménez (Fulham)"), ("Silva", "Bernardo Silva (Manchester City)")],
)
def test_a_surname_offers_those_who_are_known_by_a_first_name(typed, expected):
    known = directory(REPLAY)
    with pytest.raises(AmbiguousNameError) as error:
        known.find(typed)
    assert expected in error.value.suggestions
    assert len({known.find(label) for label in error.value.suggestions}) == len(
        error.value.suggestions
    )
    assert expected in [hit.label for hit in finder.find(typed)]


def test_a_player_who_has_left_gets_no_forecast_for_their_old_club():
    (son,) = soccer_model.scorers("Son Heung-min", model="scorer-match", dataset=REPLAY).players
    assert (son.team, son.label.endswith("(formerly Tottenham)")) == (None, True)
    assert directory(REPLAY).record(son.id)["team"] != "Tottenham"

    never_played = directory(REPLAY).players.query("not current and appearances == 0").index[0]
    with pytest.raises(SoccerModelError, match="no current squad, and has no appearance"):
        soccer_model.scorers(never_played, dataset=REPLAY)
