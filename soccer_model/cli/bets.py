"""The commands that price a sheet and show the ledger."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import soccer_model
from soccer_model.cli import out_file, output
from soccer_model.cli.options import DatasetName, Json, OptionalOut, Out, Replace


def sheet(out: Out, dataset: DatasetName = None, replace: Replace = False) -> None:
    """Write this week's price sheet, with everything but the odds."""
    file = out_file.OutFile(out, out_file.FILLED_IN, [], replace)
    file.check()
    file.write(soccer_model.sheet(dataset=dataset))


def value(
    sheet: Annotated[Path, Argument(help="With home, away, market, pick and odds.")],
    dataset: DatasetName = None,
    if_starts: Annotated[bool, Option("--if-starts", help="Suppose that players start.")] = False,
    kelly: Annotated[float | None, Option(help="Suggest this fraction of Kelly's stake.")] = None,
    record: Annotated[
        bool, Option("--record", help="Put rows with a stake in the ledger.")
    ] = False,
    out: OptionalOut = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Price a sheet of bets, and rank it by edge."""
    from soccer_model.answers.betting_record import in_words

    file = out and out_file.OutFile(out, out_file.VALUE, [sheet], replace)
    if file:
        file.check()
    answer = soccer_model.value(sheet, dataset=dataset, if_starts=if_starts, kelly=kelly)
    if answer.rows.empty:
        raise soccer_model.SoccerModelError(
            "\n".join(["No row can be priced.", *answer.causes[:20]])
        )
    if record:
        output.tell(answer.record())
    if file:
        file.write(answer.to_frame())
    output.show(as_json, as_json and answer.as_dict(), answer, in_words())


def ledger(
    out: Annotated[
        Path | None, Option(help="A CSV file to write the bets to.", dir_okay=False)
    ] = None,
    forecasts: Annotated[Path | None, Option(help="One for the forecasts.", dir_okay=False)] = None,
    replays: Annotated[
        bool | None, Option("--replays/--live", help="Which entries to show.")
    ] = None,
    strike: Annotated[list[int] | None, Option(help="The id of a bet to strike out.")] = None,
    void: Annotated[list[int] | None, Option(help="The id of one to void.")] = None,
    restore: Annotated[list[int] | None, Option(help="The id of one to bring back.")] = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Frozen forecasts and recorded bets, and how they went."""
    from soccer_model.store.ledger_file import path

    of_bets, of_forecasts = (
        out_file.OutFile(file, header, [path()], replace) if file else None
        for file, header in [(out, out_file.BETS), (forecasts, out_file.FROZEN)]
    )
    for file in filter(None, (of_bets, of_forecasts)):
        file.check()
    answer = soccer_model.ledger(
        replays=replays, strike=strike or (), void=void or (), restore=restore or ()
    )
    if of_bets:
        of_bets.write(answer.bets)
    if of_forecasts:
        of_forecasts.write(answer.forecast_table())
    output.show(as_json, as_json and answer.as_dict(), answer)
