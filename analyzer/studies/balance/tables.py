"""Plays a report's batches, and makes tidy tables of them. The kind of player is a column.

A row is `settled` unless its players are too weak for a conclusion. No finding rests on the others.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf

import pandas as pd

from analyzer.engine.scheduler import Engine
from analyzer.inputs.shipped_masters import shipped_gain
from analyzer.model.figures import TEAM_GAP
from analyzer.model.metrics import Metric
from analyzer.model.strategy import MASTER
from analyzer.stats.estimates import ERROR_RATE, Estimate, Sample
from analyzer.stats.figures import team_names
from analyzer.stats.intervals import gap, signed_ratio
from analyzer.stats.metrics import LEADER_WINS, PERCENTILES, ROLE_GAP, SEAT_GAP, SKILL_EDGE, wins_of
from analyzer.studies import figure_rows
from analyzer.studies.balance.plan import RANDOM, THOROUGH, Batch, Plan
from analyzer.studies.exploit import exact_gain, exploit, usual_search_games
from analyzer.studies.tidy_tables import TidyRow, distribution_rows, seat_rows, tidy, with_ties

Played = list[tuple[Batch, list[Sample]]]


def play(batches: Sequence[Batch], seed: int, engine: Engine) -> Played:
    """Play every batch. Those of one size go together, so that all the cores stay busy."""
    samples: dict[Batch, list[Sample]] = {}
    for games, extra in dict.fromkeys((batch.games, batch.extra) for batch in batches):
        alike = [batch for batch in batches if (batch.games, batch.extra) == (games, extra)]
        played = engine.play([batch.group for batch in alike], games, seed, extra)
        samples |= dict(zip(alike, played, strict=True))
    return [(batch, samples[batch]) for batch in batches]


def tabulate(plan: Plan, played: Played) -> dict[str, pd.DataFrame]:
    """Make the tables of the rules as given, by name. Some may be empty."""

    def of(purpose: str, is_mixed: bool = False) -> list[Sample]:
        wanted = purpose, is_mixed
        return [first for each, (first, *_) in played if (each.purpose, each.is_mixed) == wanted]

    alike, mixed = of("level"), of("level", is_mixed=True)
    masters = [each for each in alike if each.setup.lineup[0].name == MASTER]
    edges = mixed if plan.game.has(SKILL_EDGE) else []
    tables = {
        "metrics": pd.concat([_table(alike, _metrics), _table(edges, _edge)], ignore_index=True),
        "seats": _table(alike, lambda each: with_ties(each, seat_rows(each)), SEAT_GAP),
        "roles": _table(alike, figure_rows.role_rows),
        "teams": _table(alike, figure_rows.team_rows),
        "ladder": _table([*of("ladder", is_mixed=True), *mixed], _one_among),
        "strategies": _table(of("style", is_mixed=True), _one_among),
        "cards": _table(of("cards"), _cards),
        "tallies": _table(masters, figure_rows.tally_rows),
        "moves": _table([*of("chance"), *masters], figure_rows.move_rows),
        "openings": _table(masters, figure_rows.opening_rows),
        "board": _table(of("board"), _cells),
    }
    if plan.size == THOROUGH:
        tables["leader"] = _table(masters if plan.game.has("leader_wins") else [], _leader)
        tables["lengths"] = _table(masters, lambda each: distribution_rows(each, "length"))
    return tables


def _table(
    samples: Iterable[Sample],
    rows: Callable[[Sample], Iterable[TidyRow]],
    like: Metric = SKILL_EDGE,
) -> pd.DataFrame:
    """Tabulate each sample's rows, which are settled where the metric that they are `like` is."""
    return tidy(
        {"players": each.setup.players, "strategy": each.setup.lineup[0].name}
        | row
        | {"settled": each.settles(row.get("metric", like))}
        for each in samples
        for row in rows(each)
    )


def table_metrics(sample: Sample) -> list[Metric]:
    """List the metrics of a whole table, with the gaps between its seats and between its roles."""
    game, players = sample.setup.game, sample.setup.players
    gaps = [SEAT_GAP] if game.has(SEAT_GAP, players) else []
    has_roles = game.has_rivals(players) and sample.has_figure(ROLE_GAP)
    return [*sample.metrics, *gaps, *([ROLE_GAP] if has_roles else [])]


def _metrics(sample: Sample) -> Iterator[TidyRow]:
    for metric in (*table_metrics(sample), *PERCENTILES):
        unit = sample.setup.game.unit_of(metric)
        yield {"metric": metric, "unit": unit, "value": sample.estimate(metric)}
    shares = (Metric("win_share", name) for name in team_names(sample.setup).values())
    if len(teams := list(filter(sample.has_figure, shares))) > 1:
        found = gap([sample.estimate(each, ERROR_RATE / len(teams)) for each in teams])
        yield {"metric": TEAM_GAP.key, "unit": "rate", "value": found}


def _edge(sample: Sample) -> Iterator[TidyRow]:
    yield {"metric": SKILL_EDGE, "unit": "rate", "value": sample.estimate(SKILL_EDGE)}


def _one_among(sample: Sample) -> Iterator[TidyRow]:
    """How the one player fares, and in a game for points each of the others."""
    one, other = sample.setup.strategies
    scores = {"score": one, "opponent_score": other} if sample.setup.game.for_points else {}
    row: TidyRow = {"opponent": other.name, "games": sample.tally.games}
    row |= {"win_share": sample.estimate(wins_of(one)), "edge": sample.estimate(SKILL_EDGE)}
    row |= {key: sample.estimate(Metric("score", each.name)) for key, each in scores.items()}
    return with_ties(sample, [row])


def _leader(sample: Sample) -> Iterator[TidyRow]:
    for stage, metric in enumerate(LEADER_WINS, 1):
        played = 100 * stage // len(LEADER_WINS)
        yield {"percent_played": played, "leader_wins": sample.estimate(metric)}


def _cells(sample: Sample) -> Iterator[TidyRow]:
    return ({"cell": int(cell.of), "rate": sample.estimate(cell)} for cell in sample.figures)


def _cards(sample: Sample) -> Iterator[TidyRow]:
    """A row for each card of a built-in game, with the measures that can be taken of it."""
    cards = sample.setup.game.require(sample.setup.game.cards, "cards")
    for card in cards.listed(sample.setup.rules):
        found = {each.name: _card_estimate(sample, each.name, card.name) for each in cards.measures}
        named = {"card": card.name, "kind": card.kind, "label": card.label, "copies": card.copies}
        yield named | {measure: value for measure, value in found.items() if value}


def _card_estimate(sample: Sample, measure: str, card: str) -> Estimate | None:
    if not sample.has_figure(metric := Metric(measure, card)):
        return None
    if measure != "points_share":
        return sample.estimate(metric)
    return sample.measure(
        lambda tally, _: signed_ratio(tally.figures[metric], tally.games), metric, ends=(-inf, inf)
    )


def gain_rows(plan: Plan, engine: Engine) -> Iterator[TidyRow]:
    """How far the masters can be beaten: as shipped, as solved or, if thorough, as attacked."""
    for players in (each.players for each in plan.master_tables if plan.has_rivals):
        table, found = plan.table(players, MASTER), None
        if not table.learn_seed and (shipped := shipped_gain(table)):
            found = False, Estimate(*shipped)
        elif players == plan.focus.players and plan.size == THOROUGH:
            games = plan.games_of(RANDOM)
            searched = min(games, usual_search_games(table))
            attacked = exploit(table, "", games, searched, plan.seed, engine)
            found = attacked.exact, attacked.gain
        elif players == plan.focus.players:
            [seated] = engine.teacher.with_masters([table])
            if isinstance(gain := exact_gain(seated.with_master(0), engine), Estimate):
                found = True, gain
        if found:
            exact, gain = found
            yield {"players": players, "exact": exact, "gain": gain, "unit": plan.game.aim_unit}
