"""Every kind of file that is recognised. A new one is an entry here, and needs no code."""

from dataclasses import replace

from soccer_model import statistics
from soccer_model.data.layout import Headings, Layout, Shape
from soccer_model.data.schema import RESULTS, SHOTS, SIDE_COUNTS
from soccer_model.statistics import Subject

FOOTBALL_DATA_CREDIT = (
    "football-data.co.uk: free for private individuals and for league match prediction only, and "
    "not for commercial or data-training products that use automated bots, scrapers or AI; all "
    "rights reserved."
)
FPL_CREDIT = (
    "Fantasy Premier League, which owns the data, by way of "
    "github.com/vaastav/Fantasy-Premier-League."
)
FPL_CORE_LINK = "https://github.com/olbauday/FPL-Core-Insights"
FPL_CORE_CREDIT = f"FPL-Core-Insights, at {FPL_CORE_LINK}."
KAGGLE_CREDIT = 'Kaggle "Football Events" by Alin Secareanu.'

# football-data.co.uk's prices, the best first. Closing odds are never read: fixtures lack them.
BOOKS = [
    [book + end for end in ("h", "d", "a", ">2.5", "<2.5")] for book in ("avg", "bbav", "b365")
]


BOOK_COLUMNS = [heading for book in BOOKS for heading in book]


def _headings(**columns: str) -> Headings:
    return {ours: tuple(others.split()) for ours, others in columns.items()}


def _for_each_side(column: str, words: str, home: str = "", away: str = "") -> Headings:
    """Such as home_shots, ShotsHome, h_shot and home_team_shots. `home` and `away` add codes."""
    return {
        f"{side}_{column}": (
            *(
                heading
                for word in (column, *words.split())
                for name in (side, f"{side}_team", side[0])
                for heading in (name + word, word + name)
            ),
            *codes.split(),
        )
        for side, codes in {"home": home, "away": away}.items()
    }


# For each count: other words for it, then the codes of the home side's and the away side's.
_COUNT_WORDS = {
    "goals": ("goal score goal_count ft gf", "fthg hg", "ftag ag"),
    "shots": ("sh shot total_shots shots_total attempts goal_attempts", "hs", "as"),
    "shots_on_target": ("sot shot_on_target on_target target shots_on_goal", "hst", "ast"),
    "corners": ("corner corner_count corner_kicks ck", "hc", "ac"),
    "yellow_cards": ("yellows yellow yellow_card yc crdy", "hy", "ay"),
    "fouls": ("fouls_committed fls", "hf", "af"),
    "xg": ("expected_goals expected_goals_xg", "team_a_xg", "team_b_xg"),
}
_WHEN = _headings(
    date="match_date date_gmt date_utc utc_date game_date datetime date_time kickoff_time kickoff "
    "timestamp day",
    time="kickoff_time kickoff ko start_time",
    time_zone="tz",
    league="div division comp competition league_name competition_name tournament",
    season="",
    status="match_status",
    referee="ref referee_name",
)
_TEAMS = _headings(
    home="home_team home_team_name home_name home_side team_home h_team team_h ht team1",
    away="away_team away_team_name away_name away_side team_away visitor visitors a_team team_a at "
    "team2",
)
_PRICES = (
    _for_each_side("odds", "odd price win_odds", "odds_ft_home_team_win", "odds_ft_away_team_win")
    | _headings(
        draw_odds="odds_draw odd_draw odds_d odd_d d_odds draw_price odds_x odds_ft_draw",
        over_odds="odds_over odd_over over_2.5_odds odds_over_2.5 odds_ft_over25 over2.5",
        under_odds="odds_under odd_under under_2.5_odds odds_under_2.5 odds_ft_under25 under2.5",
    )
    | dict.fromkeys(BOOK_COLUMNS, ())
)
_COUNTS = {
    column: headings
    for count in SIDE_COUNTS
    for column, headings in _for_each_side(count, *_COUNT_WORDS[count]).items()
}
_PLAYER = _headings(player="player_name name", position="pos player_position")
_SIDE = _headings(
    team="squad club team_name",
    opponent="opp opponent_team opponent_name opposition against vs",
    at_home="home_away h_a is_home was_home venue side home",
)
_OF_PLAYERS = ("player", "player_name", "position", "pos")
_GAME = ("date", "home", "away")

MATCHES = Layout(
    "a matches file",
    Shape.MATCH,
    _WHEN | _TEAMS | _COUNTS | _PRICES | _headings(minutes="", extra_time="aet"),
    _GAME,
    any_of=tuple(RESULTS),
)
FIXTURES = Layout(
    "a fixtures file",
    Shape.FIXTURE,
    _WHEN | _TEAMS | _PRICES,
    _GAME,
    never=(
        *_OF_PLAYERS,
        *(heading for pair in RESULTS for c in pair for heading in (c, *_COUNTS[c])),
    ),
)
SCORES = replace(
    MATCHES,
    columns=MATCHES.columns
    | _headings(
        score="ft_score score_ft full_time_score final_score scoreline full_time ft result"
    ),
    required=(*_GAME, "score"),
    any_of=(),
    marks=("score",),
    never=(*_OF_PLAYERS, "home_goals", *_COUNTS["home_goals"]),
)
TEAM_LOG = Layout(
    "a row for each team and match",
    Shape.TEAM_IN_MATCH,
    _WHEN
    | _SIDE
    | {count: (f"{count}_for", *_COUNT_WORDS[count][0].split()) for count in SIDE_COUNTS}
    | {f"{count}_against": (f"{count}_conceded", f"opponent_{count}") for count in SIDE_COUNTS}
    | _headings(
        goals_against="ga goals_conceded opponent_goals", xg_against="xga", pkatt="", pk=""
    ),
    ("date", "team", "opponent", "at_home"),
    any_of=tuple((stat.column,) for stat in statistics.of(Subject.TEAM)),
    marks=("team",),
    never=_OF_PLAYERS,
)
SHOT_LOG = Layout(
    "a row for each shot",
    Shape.SHOT,
    _WHEN
    | _TEAMS
    | _for_each_side("goals", _COUNT_WORDS["goals"][0])
    | _headings(at_home="h_a home_away side", outcome="result shot_result shot_outcome"),
    (*_GAME, "at_home", "outcome"),
    marks=("home", "at_home", "outcome"),
    never=SHOTS,
)
APPEARANCES = Layout(
    "an appearances file",
    Shape.APPEARANCE,
    {"date": _WHEN["date"]}
    | _PLAYER
    | _SIDE
    | _headings(
        goals="gls goal goals_scored",
        player_id="",
        match_id="game_id fixture_id",
        started="start starter starts is_starter",
        minutes="min mins minutes_played",
        shots=_COUNT_WORDS["shots"][0],
        shots_on_target=_COUNT_WORDS["shots_on_target"][0],
        assists="ast assist",
        fantasy_assists="fpl_assists",
        red_cards="red_card reds crdr",
        xg="expected_goals",
        xa="expected_assists xag",
    ),
    ("date", "player", "position", "goals"),
    marks=("player",),
)


def _from_football_data(layout: Layout, title: str) -> Layout:
    return replace(
        layout,
        title=title,
        marks=("div", "hometeam"),
        credit=FOOTBALL_DATA_CREDIT,
        own_dates=r"\d\d/\d\d/(?:\d\d){1,2}",
    )


SITE_FIXTURES = _from_football_data(FIXTURES, "football-data.co.uk's fixtures")
FPL_PLAYERS = Layout(
    "Fantasy Premier League's list of players",
    Shape.FPL_PLAYER,
    _headings(id="", code="", first_name="", second_name="", web_name="")
    | _headings(element_type="", team=""),
    ("id", "code", "first_name", "second_name"),
    marks=("code", "second_name"),
)
FPL_TEAMS = Layout(
    "Fantasy Premier League's list of teams",
    Shape.FPL_TEAM,
    _headings(id="", name=""),
    ("id", "name"),
    marks=("short_name", "strength"),
)
KAGGLE_MATCHES = Layout(
    "Kaggle's ginf.csv",
    Shape.KAGGLE_MATCH,
    MATCHES.columns | _headings(id_odsp=""),
    ("id_odsp", *_GAME),
    marks=("id_odsp",),
    never=SHOTS,
    credit=KAGGLE_CREDIT,
)


def _from_core(what: str, shape: Shape, required: str, others: Headings, marks: str = "") -> Layout:
    columns = dict.fromkeys(required.split(), ()) | others
    return Layout(
        f"FPL-Core-Insights' {what}",
        shape,
        columns,
        tuple(required.split()),
        tuple((marks or required).split()),
        credit=FPL_CORE_CREDIT,
        in_utc=True,
    )


CORE = (
    _from_core(
        "matches",
        Shape.CORE_MATCH,
        "date home away match_id gameweek finished",
        _headings(date="kickoff_time", home="home_team", away="away_team") | _COUNTS,
        marks="match_id gameweek finished home_team_elo",
    ),
    _from_core(
        "appearances",
        Shape.CORE_APPEARANCE,
        "player_id match_id minutes goals",
        _headings(minutes="minutes_played", shots="total_shots", shots_on_target="", assists="")
        | _headings(xg="", xa="", start_min=""),
        marks="player_id match_id minutes_played start_min",
    ),
    _from_core(
        "list of players",
        Shape.CORE_PLAYER,
        "player_code player_id first_name second_name web_name team_code position",
        {},
    ),
    _from_core("list of teams", Shape.CORE_TEAM, "code name", {}, marks="short_name pulse_id elo"),
    _from_core(
        "availability",
        Shape.CORE_STATUS,
        "id gw status",
        _headings(chance="chance_of_playing_next_round", news="", price="now_cost")
        | _headings(minutes="", started="starts", goals="goals_scored", red_cards="")
        | _headings(fantasy_assists="assists", xg="expected_goals", xa="expected_assists"),
    ),
    _from_core(
        "shots",
        Shape.CORE_SHOT,
        "match_id shot_index player_id outcome",
        _headings(start_x="", start_y=""),
    ),
    _from_core("line-ups", Shape.CORE_LINE_UP, "match_id player_id is_starting", {}),
)

# The most particular first: a sheet takes the first that suits it and lacks nothing.
LAYOUTS = (
    *CORE,
    Layout(
        "Kaggle's events.csv",
        Shape.KAGGLE_EVENT,
        _headings(id_odsp="", time="", event_type="", side="", shot_outcome=""),
        ("id_odsp", "time", "event_type", "side"),
        marks=("id_odsp", "event_type"),
    ),
    KAGGLE_MATCHES,
    Layout(
        "a Fantasy Premier League gameweek",
        Shape.FPL_APPEARANCE,
        _headings(date="kickoff_time", player="name", position="", team="", element="", fixture="")
        | _headings(minutes="", goals="goals_scored", at_home="was_home", started="starts")
        | _headings(xg="expected_goals", fantasy_assists="assists", xa="expected_assists")
        | _headings(opponent_team="", price="value", red_cards=""),
        ("date", "player", "element", "fixture", "minutes", "goals"),
        marks=("element", "fixture"),
        credit=FPL_CREDIT,
    ),
    FPL_PLAYERS,
    FPL_TEAMS,
    Layout(
        "Fantasy Premier League's schedule",
        Shape.FPL_FIXTURE,
        _headings(team_h="", team_a=""),
        ("team_h", "team_a"),
        marks=("id", "kickoff_time", "team_h", "team_a"),
    ),
    Layout(
        "Understat's log of one player",
        Shape.OWN_APPEARANCE,
        _TEAMS
        | _headings(date="", position="", goals="", minutes="time")
        | _headings(shots="", assists="", xg="", xa=""),
        (*_GAME, "position", "goals"),
        marks=("roster_id", "h_team"),
        never=("player",),
    ),
    replace(
        APPEARANCES,
        title="API-Football's appearances",
        shape=Shape.LISTED_APPEARANCE,
        marks=("match_date", "team_id", "player_id"),
    ),
    APPEARANCES,
    SHOT_LOG,
    SCORES,
    SITE_FIXTURES,
    FIXTURES,
    _from_football_data(MATCHES, "a football-data.co.uk season"),
    replace(MATCHES, title="FootyStats' matches", marks=("date_gmt",), blanks=("-1",)),
    TEAM_LOG,
    MATCHES,
)
# Results, if a file has any, are then beside the point.
AS_FIXTURES = tuple(replace(layout, never=()) for layout in (SITE_FIXTURES, FIXTURES))
# The layouts whose columns a user may map their own headings to.
PLAIN = (MATCHES, TEAM_LOG, SHOT_LOG, APPEARANCES, FIXTURES, SCORES)
