"""Says how far a result's masters can be trusted, for every command that seats one."""

from collections.abc import Iterator, Sequence
from typing import Any

from analyzer.displays.wording import SEATS_NOT_ESTABLISHED, trust_reason, weakness_warnings
from analyzer.model.setup import Setup
from reports.language import phrase, tr

WEAK_NOTE = phrase("A master here is weak, so its figures say little about the game.")
MET_NOBODY = phrase(
    "No plain player checked the masters, and in a long game they often lose to one. List a bot in "
    "STRATEGIES before you rely on their figures."
)
REPEATED = (
    "Neither the rules nor the bots use chance, so each seating plays the same game again and "
    "again, and no conclusion is drawn from it. Let a bot vary its play with view.chance."
)
# These find out about a player or about real games, so their findings stay beside a weak master.
_KEEP_FINDINGS = ("learn", "playtests")
_COMPARE_SEATS = ("compare", "sweep", "suggest")
_NEED_VARIETY = (*_COMPARE_SEATS, "simulate", "tournament")


def masters_key(tables: Sequence[Setup]) -> dict[str, Any]:
    """The key `masters` of a document, if it seats any, from tables that have their masters."""
    rows = [
        {"game": table.game.name, "players": table.players, "rules": table.learned_for["rules"]}
        | {"trust": table.check.trust, "reason": trust_reason(table), "seeds": table.master_count}
        for table in tables
        if table.check
    ]
    return {"masters": rows} if rows else {}


def with_trust(
    command: str, document: dict[str, Any], played: Sequence[Setup], tables: Sequence[Setup]
) -> dict[str, Any]:
    """A document with its `masters`, and with any `warnings` of weak ones before its findings.

    Bots that repeat one game get a warning too. Where the first table that was `played` seats
    masters or such bots, the warnings take the findings' place.
    """
    notes = [*document["notes"], *dict.fromkeys(_notes(command, tables))]
    document = document | masters_key(tables) | {"notes": notes}
    warnings = weakness_warnings(tables)
    repeating = [each for each in played if command in _NEED_VARIETY and each.repeats]
    if repeating:
        warnings.append(REPEATED)
    if not warnings:
        return document
    is_void = (played[0].has_masters or played[0] in repeating) and command not in _KEEP_FINDINGS
    if command != "balance":  # It writes its own findings.
        for key in {"findings", "summary", "evidence"} & document.keys():
            kept = [] if is_void else document[key]
            document[key] = kept if key == "evidence" else [*warnings, *kept]
    return document | {"warnings": warnings}


def _notes(command: str, tables: Sequence[Setup]) -> Iterator[str]:
    for table in tables:
        if (check := table.check) and check.trust == "weak":
            yield tr(WEAK_NOTE)
        elif check and check.trust != "solved":
            if check.met_nobody:
                yield tr(MET_NOBODY)
            if table.master_count == 1 and not check.disagreement:
                yield tr("Where a master played alone, intervals leave out the error of learning.")
            if table.has_no_luck and command in _COMPARE_SEATS:
                yield tr(SEATS_NOT_ESTABLISHED)
