"""Records the staked rows of a priced sheet in the ledger, and says what was done."""

from collections.abc import Iterator, Mapping

import pandas as pd

from soccer_model import clock
from soccer_model.answers import schedule
from soccer_model.answers.placing import Placed
from soccer_model.answers.pricing import Outcomes
from soccer_model.answers.words import listed
from soccer_model.store import ledger
from soccer_model.store.dataset import Dataset

_MAX_LISTED = 5


def record_bets(
    dataset: Dataset,
    staked: pd.DataFrame,
    fixtures: pd.DataFrame,
    priced: Mapping[int, tuple[Placed, Outcomes]],
    unpriced_count: int,
) -> str:
    coming = fixtures[schedule.not_begun(fixtures, clock.now())]
    matches = {index: ledger.Match.of(dataset, fixture) for index, fixture in coming.iterrows()}
    entries = []
    for index, row in staked.to_dict("index").items():
        placed, outcomes = priced[index]
        if match := matches.get(placed.fixture):
            key = f"{match.home} {match.away} {placed.bet.stat} {placed.bet.player}"
            terms = placed.bet.to_terms() | {c: row[c] for c in ("odds", "stake", "bookmaker")}
            said = {c: row[c] for c in ("subject", "probability", "edge")}
            said["simulated"] = outcomes.simulated(placed.bet, key).tolist()
            entries.append((match, terms, said))
    receipt = ledger.add_bets(dataset, entries)
    skipped = {
        "Already in the ledger": receipt.duplicate_count,
        "Not recorded, because the match has kicked off or has no date": len(staked) - len(entries),
        "Not recorded, because they could not be priced": unpriced_count,
    }
    details = [f"{cause}: {count}." for cause, count in skipped.items() if count]
    details += _describe_earlier_bets(receipt)
    if receipt.added_count and len(doubted := staked[staked.suspicious]):
        slips = listed(f"“{row.bet}” at {row.odds:.2f}" for row in doubted.itertuples())
        details.append(f"Check the odds of {slips}. A slip can be struck out of the ledger.")
    if not (details or receipt.added_count):
        return "No row has a stake, so nothing was recorded."
    noun, replay = "bet" if receipt.added_count == 1 else "bets", " as a replay" * clock.is_replay()
    return " ".join([f"Recorded {receipt.added_count} {noun}{replay}.", *details])


def _describe_earlier_bets(receipt: ledger.Receipt) -> Iterator[str]:
    for mark, state in {ledger.Mark.STRUCK: "struck out", ledger.Mark.VOID: "voided"}.items():
        if ids := [str(bet_id) for bet_id, own in receipt.marked.items() if own is mark]:
            bets = f"bets {listed(ids)}" if ids[1:] else f"bet {ids[0]}"
            yield f"Already in the ledger but {state}, until you restore them: {bets}."
    for old, new in receipt.corrections[:_MAX_LISTED]:
        yield (
            f"Bet {new['id']} ({_describe_terms(new['terms'])}) corrects bet {old['id']} "
            f"({_describe_terms(old['terms'])}), which is now struck out."
        )
    if more := len(receipt.corrections[_MAX_LISTED:]):
        yield f"Other bets that were corrected likewise: {more}."
    if receipt.corrections:
        yield "If you placed both, restore the earlier bet."


def _describe_terms(terms: ledger.Json) -> str:
    return f"stake {terms['stake']:,.2f}" + (", if they start" if terms.get("if_starts") else "")
