"""Card by card, among masters."""

from collections.abc import Iterator

from analyzer.stats.estimates import Estimate, Sample, ratio, signed_ratio
from analyzer.studies.tidy_tables import TidyRow

_MEASURES = ("opening_wins", "takes_pot", "kept", "taker_wins", "points_share")


def card_rows(sample: Sample) -> Iterator[TidyRow]:
    """A row for each card, with only the measures that can be taken of it."""
    setup = sample.setup
    for card in setup.game.require(setup.game.cards, "cards").listed(setup.rules):
        found = {measure: _estimate(sample, measure, card.name) for measure in _MEASURES}
        named = {"card": card.name, "kind": card.kind, "label": card.label, "copies": card.copies}
        yield named | {measure: value for measure, value in found.items() if value}


def _estimate(sample: Sample, measure: str, card: str) -> Estimate | None:
    totals = sample.tally.event_rates.get((measure, card))
    if not (totals and totals["chances"]):
        return None
    return signed_ratio(totals, sample.tally.games) if measure == "points_share" else ratio(totals)
