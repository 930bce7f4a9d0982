"""Play one Setup many times."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from analyzer.common.text import in_words, plural
from analyzer.engine.scheduler import Engine
from analyzer.model.setup import Match, Setup
from analyzer.stats.estimates import ERROR_RATE, Sample
from analyzer.stats.matches import TIED, match_lengths, match_share
from analyzer.stats.metrics import UNFINISHED, of_seat
from analyzer.stats.tallies import Extra
from analyzer.studies.results import StudyResult
from analyzer.studies.sentences import describe_lineup
from analyzer.studies.summaries import TableSummary, summarise
from analyzer.studies.tidy_tables import match_table, sample_tables
from reports.number_format import format_estimate

_RELIABLE = 0.9


@dataclass(frozen=True, kw_only=True)
class Simulation(StudyResult, TableSummary):
    pass


def simulate(
    setup: Setup,
    variant: str,
    games: int,
    seed: int,
    extra: Extra,
    save_games: bool,
    engine: Engine,
) -> Simulation:
    """`variant` only names the rules in the output."""
    [[sample]] = engine.play([(setup,)], games, seed, extra, [[0]] if save_games else None)
    summary, tables = summarise(sample, seed), sample_tables([(variant, sample)])
    findings = list(_findings(sample))
    if setup.match and summary.match:
        tables["matches"] = match_table(sample)
        summary = replace(summary, match=replace(summary.match, by_length=tables["matches"]))
        findings += _match_findings(sample, setup.match)
    return Simulation(
        heading=f"{setup.title}, {variant}: {setup.players} players, {describe_lineup(setup)}, "
        f"{plural(games, 'game')}, seed {seed}",
        findings=findings,
        setups=[setup],
        tables=tables,
        **vars(summary),
    )


def _findings(sample: Sample) -> Iterator[str]:
    setup = sample.setup
    if setup.game.for_points:
        scores = (sample.estimate(of_seat("score", seat)) for seat in range(setup.players))
        told = (f"{format_estimate(*each)} to seat {seat}" for seat, each in enumerate(scores))
        yield f"In {setup.game.terms.score}s, a game brings {in_words(told)}."
    names = [of_seat("win_share", seat) for seat in range(setup.players)]
    sides = [
        sample.doubted(name, sample.estimate(name, ERROR_RATE / setup.players)).side_of(
            1 / setup.players
        )
        for name in names
    ]
    fair = f"the fair share of {100 / setup.players:.3g}%"
    for side, than in ((1, "More"), (-1, "Less")):
        seats = [
            f"seat {seat} ({format_estimate(*sample.estimate(name), unit='rate')})"
            for seat, name in enumerate(names)
            if sides[seat] == side
        ]
        if seats:
            yield f"{than} than {fair} goes to {in_words(seats)}."
    if not any(sides):
        yield f"No seat clearly wins more or less than {fair}."
    elif setup.fixed_seats and len(setup.strategies) > 1:
        yield "The seats are fixed, so a seat's share reflects its strategy too."
    if sample.tally.sums[UNFINISHED]:
        unfinished = format_estimate(*sample.estimate(UNFINISHED), unit="rate")
        yield f"{unfinished} of games are unfinished."


def _match_findings(sample: Sample, match: Match) -> Iterator[str]:
    setup, lengths = sample.setup, match_lengths(sample.setup)
    tied = format_estimate(*match_share(sample, match.games, TIED), unit="rate")
    kind = f"matches of {plural(match.games, 'game')}, decided by {match.by}"
    best = max(setup.strategies, key=lambda each: match_share(sample, 1, each.name).mean)
    seats = setup.lineup.count(best)
    edge = match_share(sample, 1, best.name, ERROR_RATE / len(setup.strategies))
    if edge.side_of(1 / setup.players) <= 0:
        yield f"No player is clearly better. {tied} of {kind}, are tied."
        return
    share = format_estimate(*match_share(sample, match.games, best.name), unit="rate")
    per_seat = ", per seat" if seats > 1 else ""
    yield f"{best.name} wins {share} of {kind}{per_seat}. {tied} are tied."
    who = best.name if seats == 1 else f"one of the {best.name} players"
    for length in lengths:
        strict = match_share(sample, length, best.name, ERROR_RATE / len(lengths))
        if strict.side_of(_RELIABLE / seats) > 0:
            yield (
                f"Of the lengths tried, {plural(length, 'game')} is the shortest at which {who} "
                f"clearly wins 9 matches in 10."
            )
            return
    yield (
        f"No length up to {lengths[-1]} games is shown to let {who} win 9 matches in 10. More "
        "--games, or a longer --match, may find one."
    )
