"""Unchibasami's table, as the seat to move sees it. Of the state, only the view is read."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from analyzer.common.text import in_words, plural
from analyzer.games.unchibasami.narration import Pot
from analyzer.games.unchibasami.options import poop_cards
from analyzer.model.events import Event
from analyzer.model.rules import Rules
from kernels.compiler.records import Record
from kernels.games.unchibasami.state import PASS, Back, EventKind, Phase
from reports.terminal import card_row, framed, labelled, seat_table, styled

_MOST_DRAWN = 20
_QUESTIONS = {
    Phase.ENTRY: "Enter with a card? With no valid pinch, the {forced_wins} untied entry wins.",
    Phase.UPGRADE: "Cover your maggot with a fly? The fly becomes your entry.",
    Phase.PINCH: "Pinch with a {species}? The {pinch_wins} untied pinch takes the pot.",
}


def situation(rules: Rules, state: Record, events: Sequence[Event]) -> str:
    """Say in a few words where the game stands, with the hand and the pot."""
    view = state.known
    hand = " ".join(_names(rules, view.hand))
    return f"{_title(view, events)}, holding {hand}, with {_worth(rules, view)} in the pot"


def draw(
    rules: Rules, state: Record, events: Sequence[Event], names: Sequence[str], legal: Sequence[int]
) -> RenderableType:
    """Draw the pot, the pile, the seats, the hand and the question to the player."""
    view, seats, bid_cards = state.known, range(rules.players), rules.deck.bid_card_names
    pot = Pot(rules)
    for event in events:
        pot.follow(event)
    faces = [styled(f"{each:+}", "red" if each < 0 else "green") for each in pot.cards]
    worth = styled(_worth(rules, view), "bold")
    if view.pot.doubled:
        worth.append(" under a DOUBLE", "bold yellow")
    if flips := min(view.rules.flips_to_come[view.phase], view.unseen.plain):
        worth.append(f", with {plural(flips, 'more flip')} to come", "not bold")
    entries = ["-" if each == PASS else bid_cards[each] for each in view.entries[: len(seats)]]
    columns: dict[str, Sequence[RenderableType]] = {
        "points": [str(view.scores[seat]) for seat in seats],
        "entry": list(map(_card, entries)),
        "cards left, in hand and stock": [
            Text(" ").join(map(_card, _names(rules, view.cards_left[seat]))) for seat in seats
        ],
    }
    species = "fly" if entries[view.seat].startswith("F") else "maggot"
    return framed(
        _title(view, events),
        labelled(
            [
                (
                    "Pot",
                    card_row(faces) if 0 < len(faces) <= _MOST_DRAWN else Text(" ").join(faces),
                ),
                ("Worth", worth),
                ("Pile", " ".join(_pile(rules, view))),
            ]
        ),
        "",
        seat_table(names, view.seat, columns),
        "",
        labelled(
            [("Hand ", card_row(map(_card, _names(rules, view.hand)))), ("Bonus", _bonus(rules))]
        ),
        "",
        _QUESTIONS[Phase(view.phase)].format(species=species, **rules.options),
    )


def _title(view: Record, events: Sequence[Event]) -> str:
    rounds = sum(event.kind == EventKind.ROUND for event in events)
    return f"Round {rounds}, {Phase(view.phase).name.lower()}"


def _names(rules: Rules, mask: int) -> list[str]:
    return [name for card, name in enumerate(rules.deck.bid_card_names) if mask >> card & 1]


def _card(name: str) -> Text:
    return styled(name, {"F": "cyan", "M": "magenta"}.get(name[0], ""))


def _worth(rules: Rules, view: Record) -> int:
    return rules["double_factor"] * view.pot.magnitude if view.pot.doubled else view.pot.total


def _pile(rules: Rules, view: Record) -> Iterator[str]:
    """List the cards left in the pile. Nobody has seen a special's face, so those are counted."""
    plain = Counter(
        value
        for card, (value, back) in enumerate(poop_cards(rules))
        if back == Back.PLAIN and not view.seen[card]
    )
    values = [f"{value:+}(x{n})" if n > 1 else f"{value:+}" for value, n in sorted(plain.items())]
    specials = {"DOUBLE": view.unseen.doubles, "toilet": view.unseen.toilets}
    parts = [" ".join(values)] if values else []
    parts += [plural(count, name) for name, count in specials.items() if count]
    yield f"{plural(view.pile_left, 'card')}: {in_words(parts)}." if parts else "It is empty."
    if view.top_back != Back.PLAIN:
        yield f"A {'DOUBLE' if view.top_back == Back.DOUBLE else 'toilet'} is on top."


def _bonus(rules: Rules) -> str:
    kept = zip(("F", "M", "FF", "FM", "MM"), rules["bonus"], strict=True)
    return "For ending with only " + ", ".join(f"{left}: {points}" for left, points in kept)
