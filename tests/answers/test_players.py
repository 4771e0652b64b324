import numpy as np
import pytest

import soccer_model
from soccer_model import SoccerModelError
from soccer_model.answers.players import directory
from soccer_model.answers.rankings import of_match, ranking
from soccer_model.data import simulate
from soccer_model.models.player.base import Situation, next_matches
from soccer_model.models.player.roster import Roster
from soccer_model.models.player.scorer_forecast import ScorerMatchTables
from soccer_model.statistics import Subject
from soccer_model.store import library


def player(name, **options):
    return soccer_model.scorers([name], **options).players[0]


@pytest.mark.parametrize(
    "typed", ["154", "L. Messi", "lionel messi", "Messi", "Lionel Messi (Barcelona)"]
)
def test_a_player_is_found_by_id_or_any_spelling(typed):
    assert player(typed).label == "Lionel Messi (Barcelona)"


def test_players_who_share_a_name_are_never_guessed_between():
    known = directory(library.load(None, Subject.PLAYER))
    shared = known.players.name[known.players.name.duplicated()].iloc[0]
    with pytest.raises(SoccerModelError, match=r"fits \d+ players"):
        player(shared)
    assert all(known.find(known.link_name(key)) == key for key in known.labels)
    with pytest.raises(SoccerModelError, match="Did you mean: Neymar"):
        player("Naymar")


@pytest.mark.parametrize("model", ["scorer", "scorer-match", "logistic"])
def test_the_ranking_agrees_with_each_players_answer(model):
    dataset = library.load(None, Subject.PLAYER)
    table = ranking(dataset, dataset.fit(model, "scored"), Situation(), everyone=True)
    # A ranking that follows the situation is made on demand, from one gamma for each player.
    within = 0.005 if model == "scorer-match" else 1e-6
    for key, row in table[::300].iterrows():
        answer = player(key, model=model)
        assert row["mean"] == pytest.approx(answer.mean)
        np.testing.assert_allclose([row.low, row.high], answer.hdi or np.nan, atol=within)


def test_messi_at_75_percent():
    low, high = (player("Messi", model="scorer-match", win_prob=chance) for chance in (0.3, 0.75))
    assert low.mean < high.mean < 0.7
    assert high.goals.over(0) == pytest.approx(high.mean)
    assert high.chance.sample().mean() == pytest.approx(high.mean, abs=0.003)
    assert np.mean(
        (high.chance.sample() > high.hdi[0]) & (high.chance.sample() < high.hdi[1])
    ) == pytest.approx(0.95, abs=0.01)


def test_what_a_dataset_cannot_support_is_refused_with_the_reason():
    for options, cause in [
        ({"substitute": True}, "does not say who started"),
        ({"model": "scorer", "win_prob": 0.7}, "treats every appearance alike"),
        ({"opponent": "Barcelona"}, "plays for Barcelona"),
        ({"opponent": "Lyon", "win_prob": 0.7}, "one or the other"),
    ]:
        with pytest.raises(SoccerModelError, match=cause):
            player("Messi", **options)


def test_a_new_player_gets_the_positions_wider_forecast_at_any_team():
    answer = soccer_model.scorers(["New forward"], model="scorer-match")
    (new,), usual = answer.players, answer.position("Forward")
    base, shape, attack, trait = (
        answer.fit.draws(name, variant="without odds", **at)[:, None, None]
        for name, at in {
            "base": {"position": "Forward"},
            "shape": {"position": "Forward"},
            "attack_sd": {},
            "trait": {"quality": "novelty"},
        }.items()
    )
    times = answer.fit.tables[ScorerMatchTables].time_spread.start.to_numpy()
    times = times * answer.fit.tables[ScorerMatchTables].positions.start["Forward"]
    nodes, weights = np.polynomial.hermite_e.hermegauss(15)

    def by_team(novelty):
        ease = np.exp(attack * nodes[:, None] + trait * novelty)
        return (1 - (1 + base / shape * ease * times) ** -shape).mean((0, 2))

    novelty = answer.fit.tables[Roster].players.query("position == 'Forward'").novelty.mean()
    assert usual.mean == pytest.approx(by_team(novelty)[7])
    assert new.mean == pytest.approx(by_team(novelty) @ weights / weights.sum(), rel=0.003)
    assert np.ptp(new.hdi) > 2 * np.ptp(usual.hdi())
    assert "no record" in str(new)


def test_an_opponent_without_a_record_is_any_team_and_not_an_average_one():
    fit = library.load(None, Subject.PLAYER).fit("scorer-match", "scored")
    average, unknown, other = (
        fit.model.predict(
            fit, next_matches({"154": fit.tables[Roster].player("154")}, Situation(opponent=team))
        ).rates(0)
        for team in (None, "Newtown", "Oldtown")
    )
    effect, spread = (
        np.log(unknown.mean / average.mean),
        fit.draws("defence_sd", variant="without odds"),
    )
    assert effect.std() == pytest.approx(np.sqrt(np.mean(spread**2)), rel=0.03)
    assert abs(np.corrcoef(effect, np.log(other.mean / average.mean))[0, 1]) < 0.06


def test_a_player_is_compared_with_their_position_in_their_own_match():
    def neymar(*chances):
        answer = soccer_model.scorers(["Neymar", "Messi"][: len(chances)], win_prob=chances)
        return answer.as_dict()["players"][0]

    assert neymar(0.1, 0.1) == neymar(0.1, 0.11) == neymar(0.1)


def test_role_and_odds_move_the_chance(simulated):
    def chance(**options):
        return player("10", model="scorer-match", dataset=simulated, **options).mean

    assert chance(substitute=True) < 0.6 * chance()
    assert chance(win_prob=0.2) < chance(win_prob=0.8)


def test_a_matchs_likeliest_scorers_are_those_of_the_scorers_page(files, home):
    simulated = soccer_model.fit(files.values(), "no line-up", models=["match", "scorer-match"])
    hosts, _ = of_match(
        soccer_model.match("Simulated 1", "Simulated 2", dataset=simulated), simulated
    )
    alone = player(hosts.index[0], dataset=simulated, opponent="Simulated 2", at_home=True)
    assert (alone.team, alone.mean) == ("Simulated 1", pytest.approx(hosts.if_starts.iloc[0]))


def test_a_transferred_player_keeps_their_record(tmp_path, home):
    rows = simulate.appearances(simulate.matches())
    star = rows.groupby("player_id").goals.sum().idxmax()
    last = rows.index[rows.player_id == star][-1]
    rows.loc[last, ["team", "opponent"]] = rows.loc[last, ["opponent", "team"]].to_numpy()
    rows.to_csv(tmp_path / "a.csv", index=False)
    dataset = soccer_model.fit(tmp_path / "a.csv", "moved", models=["scorer-match"])
    moved, new = soccer_model.scorers([str(star), "New forward"], dataset=dataset).players
    assert (moved.team, moved.appearances) == (rows.team[last], 28)
    assert moved.mean > new.mean


def test_the_four_required_columns_are_enough(tmp_path, home):
    rows = simulate.appearances(simulate.matches(4, 10))
    rows[["date", "player", "position", "goals"]].to_csv(tmp_path / "a.csv", index=False)
    dataset = soccer_model.fit(tmp_path / "a.csv", "bare")
    for model in dataset.models("scored"):
        assert 0 < player("Simulated 1 no. 10", model=model, dataset=dataset).mean < 0.7
    with pytest.raises(SoccerModelError, match="no odds, nor whole teams"):
        player("Simulated 1 no. 10", dataset=dataset, win_prob=0.5)


def test_each_player_can_have_a_match_of_their_own(simulated, eve_of_the_fixtures):
    fixture = simulated.rows["fixtures"].iloc[0]
    keys = [f"{team} no. 10" for team in (fixture.home, fixture.away)]
    own = soccer_model.scorers(
        keys, opponent=[fixture.away, fixture.home], at_home=[True, False], dataset=simulated
    )
    assert (
        own.players[1].mean
        == player(keys[1], opponent=fixture.home, at_home=False, dataset=simulated).mean
    )

    coming = soccer_model.scorers(keys, next_match=True, dataset=simulated).players
    prices = fixture[["home_odds", "draw_odds", "away_odds", "over_odds", "under_odds"]].tolist()
    match = soccer_model.match(
        fixture.home, fixture.away, odds=prices[:3], goals_odds=prices[3:], dataset=simulated
    )
    for found, squad in zip(coming, of_match(match, simulated), strict=True):
        assert found.mean == pytest.approx(squad.if_starts[found.id], abs=1e-9)
    assert f"away to {fixture.home}" in str(coming[1])
    with pytest.raises(SoccerModelError, match="one for each of the 2 players"):
        soccer_model.scorers(keys, win_prob=[0.2, 0.3, 0.4], dataset=simulated)
