"""Tells one game: its moves, the master's hints, and the choices that mattered most."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import Any

from rich.console import RenderableType

from analyzer.common.text import in_words, plural
from analyzer.displays.wording import caveats
from analyzer.stats.estimates import Estimate
from analyzer.studies.hints import Adviser, Hint, ReviewedMove
from analyzer.studies.replay import Replay
from analyzer.studies.results import as_json
from reports.number_format import format_amount, format_change, format_estimate
from reports.terminal import text_table

_MOST_HINTS = 6
_WIDTH = 79
_TOO_FEW = "too few games were found that agree with all that the seat has seen."


def narrate(played: Replay) -> Iterator[str]:
    """Tell a game line by line, as far as it got."""
    setup, seated = played.setup, enumerate(played.setup.seated(played.number))
    yield f"{setup.game.title}, game {played.number} of seed {played.seed}"
    yield ", ".join(f"seat {seat}: {each.label}" for seat, each in seated)
    yield from caveats(setup)
    yield from played.narration.narrate(setup.rules, played.state, played.events)
    if not played.fault:
        yield from ("", *ending(played))


def ending(played: Replay) -> Iterator[str]:
    """Tell the final scores, and who won."""
    terms, has_rivals = played.setup.game.terms, played.setup.game.has_rivals(played.setup.players)
    if scores := played.scores:
        whose = " of each seat's team" if terms.has_teams and has_rivals else ""
        shown = scores if has_rivals else scores[:1]
        yield f"Final {terms.score}s{whose}: {', '.join(map(str, shown))}"
    if not played.winners:
        yield f"The game is {'cut off, and ' if played.state.history.unfinished else ''}lost."
    elif has_rivals:
        winners = in_words(f"seat {seat} ({played.lineup[seat]})" for seat in played.winners)
        yield f"The win goes to {winners}."
    elif played.setup.game.has("success", played.setup.players):
        yield "The game is won."


def _method_note(adviser: Adviser) -> str:
    if adviser.is_judged:
        return "The chances are the master's own judgement, which may be some points out."
    return (
        "Masters played on many times, from games that agree with all that the seat has seen. "
        "A rival's earlier moves were read as the master's, allowing for slips."
    ) + " What the rules only say, and keep in no field, was not used." * adviser.is_of_file


def hint_table(hints: Sequence[Hint], adviser: Adviser) -> RenderableType:
    """Show the best few moves, with the master's choice and what each is worth."""
    rows = [
        [each.move, f"{each.share:.0%} of the time" if each.share else ""]
        + ([_format_worth(each.worth, adviser.unit)] if each.worth else [])
        for each in hints[:_MOST_HINTS]
    ]
    if hints[0].worth is None:
        return text_table(
            "", ["move", "the master plays it"], rows, f"No move is rated: {_TOO_FEW}"
        )
    worth = "chance of winning" if adviser.unit == "rate" else f"expected {adviser.unit}"
    return text_table("", ["move", "the master plays it", worth], rows, _method_note(adviser))


def _format_worth(worth: Estimate, unit: str) -> str:
    if worth.low is None:
        return f"{worth.mean:.1%}" if unit == "rate" else format_amount(worth.mean, unit)
    return format_estimate(*worth, unit)


def explained(
    played: Replay, adviser: Adviser | None, who: dict[int, str] | None = None
) -> tuple[dict[str, Any], list[str]]:
    """Review a game's choices, as keys of its record and in words. `who` names the seats."""
    if adviser is None or not played.is_over or played.fault:
        return {}, []
    who = who or {seat: f"seat {seat} ({name})" for seat, name in enumerate(played.lineup)}
    choices = adviser.review(played, list(who))
    keys = {"explained": as_json(choices), "unweighed": adviser.unweighed}
    return keys, list(_tell_review(choices, who, adviser))


def _tell_review(
    choices: Sequence[ReviewedMove], who: dict[int, str], adviser: Adviser
) -> Iterator[str]:
    """Tell each seat's costliest and best choices, line by line."""
    for seat, name in who.items():
        own = [each for each in choices if each.seat == seat]
        costly = [each for each in own if each.difference.mean < 0]
        gainful = [each for each in own if each.difference.mean > 0]
        yield ""
        yield f"The choices that cost {name} most:" if costly else f"No choice clearly cost {name}."
        for each in costly:
            yield from _tell_choice(each, f"The master's {each.other}", adviser.unit)
        if gainful:
            yield f"The choices that gained {name} most, and that the master makes too:"
        for each in gainful:
            yield from _tell_choice(each, f"The next best, {each.other},", adviser.unit)
    yield ""
    if adviser.unweighed:
        yield from wrap(f"{plural(adviser.unweighed, 'choice')} went unrated: {_TOO_FEW}", _WIDTH)
    what = "a chance of winning" if adviser.unit == "rate" else "an expected score"
    yield from wrap(
        f"Each figure is {what}, from what that seat knew. {_method_note(adviser)}", _WIDTH
    )


def _tell_choice(choice: ReviewedMove, other: str, unit: str) -> Iterator[str]:
    worth, other_worth = (format_amount(each, unit) for each in (choice.worth, choice.other_worth))
    yield from wrap(f"{choice.situation}:", _WIDTH, initial_indent="  ", subsequent_indent="  ")
    yield f"    {choice.chosen} gave {worth}. {other} gives {other_worth}."
    if choice.difference.low is not None:
        yield f"    The difference is {format_change(*choice.difference, unit)}."
