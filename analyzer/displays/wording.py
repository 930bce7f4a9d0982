"""Games, tables and metrics in words, in the current language."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import groupby
from pathlib import PurePath
from typing import Any

from analyzer.common.text import readable
from analyzer.model.description import Description
from analyzer.model.metrics import MetricDefinition
from analyzer.model.options import as_typed, name_options
from analyzer.model.setup import Setup
from analyzer.stats.estimates import Estimate
from kernels.core.records import TOP_LEVEL
from reports.language import ENGLISH, current_language, listing, paragraph, phrase, tr, translated

_LEARNED_FOR = {
    "players": phrase("{name} was learned for another number of players, and may play worse here."),
    "rules": phrase("{name} was learned for other rules, and may play worse here."),
    "cards": phrase("{name} was learned for other cards, and may play worse here."),
    "handicaps": phrase("{name} was learned for other handicaps, and may play worse here."),
}
# What is wrong with a weak master, and what to do.
_WEAKNESSES = {
    "loses": (
        phrase("It loses to {rivals}."),
        phrase("Give a larger --learn-games, or give the stronger player to simulate or compare."),
    ),
    "never scores": (
        phrase("It never scored or won, so either the game is too hard or it has not found how."),
        phrase("Try easier rules, a larger --learn-games, or a plain player of your own."),
    ),
    "still improving": (
        phrase("It was still improving when its lesson ended."),
        phrase("Give a larger --learn-games."),
    ),
    "cut short": (
        phrase("Its lesson was stopped before a tenth of the usual length."),
        phrase("Leave out --learn-games, or give a larger one."),
    ),
}
KINDS_OF_PLAYER = {
    "novice": phrase("novices"),
    "casual": phrase("casual players"),
    "expert": phrase("experts"),
    "master": phrase("masters"),
    "random": phrase("random players"),
}
_FOR_WHOM = {
    "mends": phrase("It works for {players}."),
    "no_flaw": phrase("Among {players} there is nothing to mend."),
    "may_mend": phrase("It helps {players}, and may or may not be enough."),
    "not_enough": phrase("It helps {players}, but not enough."),
    "no_clear_help": phrase("It is no clear help to {players}."),
    "worse": phrase("It makes things worse for {players}."),
}
_MIXED_PARTNERS = phrase(
    "Every seating is played, so each strategy has partners of every kind. --fixed-seats keeps the "
    "partners as you gave them."
)
_MOST_TABLES_NAMED = 4
SEATS_NOT_ESTABLISHED = phrase(
    "Which seat is better is not established. With no chance and nothing hidden, only a solution "
    "settles that, and other strong players may give quite other shares."
)
_SEATS = (
    *(phrase("the first seat"), phrase("the second seat"), phrase("the third seat")),
    *(phrase("the fourth seat"), phrase("the fifth seat"), phrase("the sixth seat")),
)
# The players and the units that any game may have, marked so that the catalogues know them.
_SHARED_NAMES = (
    *(phrase("novice"), phrase("casual"), phrase("expert"), phrase("master"), phrase("random")),
    *(phrase("round"), phrase("turn"), phrase("point")),
    *(phrase("rounds"), phrase("turns"), phrase("points")),
)


def title_of(setup: Setup) -> str:
    """Name the game, and any deck file that it is played with."""
    if setup.deck and setup.deck.path:
        name = readable(PurePath(setup.deck.path).name)
        return tr("{game} with {file}", game=translated(setup.game.title), file=name)
    return translated(setup.game.title)


def describe_lineup(setup: Setup, with_handicaps: bool = True, any_size: bool = False) -> str:
    """Say who plays, and in a mixed line-up how they are seated.

    With `any_size` it stands for tables of other sizes too, which its last strategy fills.
    """
    names = [strategy.label if with_handicaps else strategy.name for strategy in setup.lineup]
    if len(setup.strategies) == 1:
        return f"all {names[0]}"
    told = ", ".join(names)
    if any_size:
        *given, (filler, _) = ((name, list(seats)) for name, seats in groupby(names))
        told = f"{', '.join(name for _, seats in given for name in seats)} among {filler} players"
    return f"{told} ({'fixed seats' if setup.fixed_seats else 'seats rotated'})"


def counts(players: Iterable[Any]) -> str:
    """Name some player counts: `2 to 5 players`, or `2 and 4 players`."""
    listed = sorted(set(players))
    if listed == [1]:
        return tr("1 player")
    if len(listed) > 2 and listed[-1] - listed[0] == len(listed) - 1:
        return tr("{fewest} to {most} players", fewest=listed[0], most=listed[-1])
    *fewer, most = map(str, listed)
    if not fewer:
        return tr("{count} players", count=most)
    some = reduce(lambda first, more: tr("{count}, {more}", count=first, more=more), fewer)
    return tr("{some} and {most} players", some=some, most=most)


def at_counts(players: Iterable[Any]) -> str:
    """Name some player counts within a sentence: `at 4 players`."""
    return tr("at {counts}", counts=counts(players))


def players_of(strategy: str) -> str:
    """Name a kind of player in the plural."""
    message = KINDS_OF_PLAYER.get(strategy, phrase("{name} players"))
    return tr(message, name=strategy)


def seat_name(seat: int) -> str:
    """Name a seat for a reader who does not know that the terminal counts from 0."""
    return tr(_SEATS[int(seat)])


def rule_sentence(game: Description, key: str, value: Any) -> str:
    """Put an option's value as a rulebook would."""
    if game.terms.rule_sentence:
        return game.terms.rule_sentence(key, value)
    return tr("Set {key} to {value}.", key=key, value=as_typed(value))


def describe_variant(game: Description, name: str) -> str:
    """Say what a variant changes, as a rulebook would."""
    if summary := game.terms.variant_summaries.get(name):
        return translated(summary)
    return paragraph(*(rule_sentence(game, *each) for each in game.variants[name].items()))


def whom_it_helps(verdicts: Mapping[str, str]) -> Iterator[str]:
    """Say what a change does for each kind of player, given its verdict by their name."""
    for verdict, message in _FOR_WHOM.items():
        if kinds := [name for name, each in verdicts.items() if each == verdict]:
            yield tr(message, players=listing(kinds))


def change_in_words(metric: MetricDefinition, change: float) -> str:
    """Say which way a metric moves, such as `more tied games`."""
    if change > 0:
        return tr(metric.rise or phrase("more {noun}"), noun=translated(metric.noun))
    return tr(metric.fall or phrase("fewer {noun}"), noun=translated(metric.noun))


def caveats(setup: Setup, with_minutes: bool = False) -> list[str]:
    """List what every result at this table must say of its rules and its players."""
    notes = [*rule_caveats(setup), *_learning_caveats(setup), *_player_file_caveats(setup)]
    has_pairs = sum(setup.lineup.count(each) > 1 for each in setup.strategies) > 1
    if setup.game.terms.has_teams and has_pairs and not setup.fixed_seats:
        notes.append(tr(_MIXED_PARTNERS))
    return [*notes, pace_note(setup)] if with_minutes else notes


def rule_caveats(setup: Setup, briefly: bool = False) -> list[str]:
    """List what the rules and cards assume. Only English quotes how a deck file was read."""
    notes, on_file = setup.game.terms.caveats(setup.rules), setup.deck.notes if setup.deck else ()
    if not on_file or (current_language() == ENGLISH and not briefly):
        return notes
    skipped = tr("Parts of a file were ignored or assumed.")
    return [skipped, *(each for each in notes if each not in on_file)]


def _learning_caveats(setup: Setup) -> Iterator[str]:
    message = phrase("On the dial from random play to the master, {name} is level:{level}.")
    for each in setup.strategies:
        if each.name in setup.game.strategies and each.level < TOP_LEVEL:
            yield tr(message, name=translated(each.name), level=each.level)
    learning = setup.game.learning
    if setup.has_masters and setup.learn_games == 0 and learning and learning.has_start:
        yield tr("Where no master is stored, the starting network played as it is.")


def _player_file_caveats(setup: Setup) -> Iterator[str]:
    for each in setup.strategies:
        if each.network and each.typed.lower().endswith(".npz"):
            theirs, ours = each.network.learned_for, setup.learned_for
            say = partial(tr, name=each.name, game=setup.game.name)
            if others := [key for key in _LEARNED_FOR if theirs.get(key) != ours[key]]:
                yield from (say(_LEARNED_FOR[key]) for key in others)
            elif "version" in ours and "version" not in theirs:
                yield say(phrase("{name} does not record which rules of {game} it learned."))
            elif theirs.get("version") != ours.get("version"):
                yield say(
                    phrase("{name} was learned before {game} changed, and may play worse here.")
                )


def trust_reason(table: Setup) -> str:
    """Say what the check of a table's masters found."""
    check = table.check
    assert check, "its masters must be seated"
    rivals = listing([translated(each) for each in check.rivals])
    if check.weakness:
        return tr(_WEAKNESSES[check.weakness][0], rivals=rivals)
    if check.trust == "solved":
        return tr("The game was solved.")
    if check.trust == "unchecked":
        return tr("It was stored without a check.")
    met = tr("It does not lose to {rivals}.", rivals=rivals)
    sentences = [met if rivals else tr("It met no plain player: the file has no STRATEGIES.")]
    if check.learned > 1:
        message = phrase("Of {learned} seeds, {kept} held their own against the others.")
        sentences.append(tr(message, learned=check.learned, kept=len(check.kept)))
    return paragraph(*sentences)


def weakness_warnings(tables: Sequence[Setup]) -> list[str]:
    """Say at which of these tables the masters are weak, why, and what to do. Often it is none."""
    by_reason: dict[str, list[Setup]] = {}
    for table in tables:
        if table.check and table.check.weakness:
            advice = tr(_WEAKNESSES[table.check.weakness][1])
            by_reason.setdefault(paragraph(trust_reason(table), advice), []).append(table)
    message = phrase("The master is weak {tables}, so no conclusion is drawn about the game.")
    return [
        paragraph(tr(message, tables=_name_tables(weak)), reason, _longest_lesson(weak))
        for reason, weak in by_reason.items()
    ]


def _longest_lesson(tables: Sequence[Setup]) -> str:
    networks = (each.network for table in tables for each in table.strategies if each.network)
    masters = (master for each in networks for master in (each, *each.others))
    games = max((each.learned_for.get("games", 0) for each in masters), default=0)
    return tr("The longest lesson had {games:,} games.", games=games) if games else ""


def _name_tables(tables: Sequence[Setup]) -> str:
    """Name some tables by their player counts and changed rules, or else the first few."""
    by_rules: dict[str, list[int]] = {}
    for table in tables:
        by_rules.setdefault(name_options(table.changed_options.items()), []).append(table.players)
    names = [at_counts(each) + (f" ({rules})" if rules else "") for rules, each in by_rules.items()]
    if len(names) > _MOST_TABLES_NAMED:
        names[_MOST_TABLES_NAMED - 1 :] = [tr("at other tables")]
    return listing(names)


def pace_note(setup: Setup) -> str:
    """Say what pace a result's minutes rest on."""
    given = phrase("Minutes are at {seconds:g} s a decision.")
    assumed = phrase("Minutes are at an assumed pace of {seconds:g} s a decision.")
    sentences = [tr(given if setup.pace else assumed, seconds=setup.seconds_per_decision)]
    if setup.game.kernel.has_sealed_choices:
        sentences.append(tr("Sealed choices made together count once."))
    if not setup.pace:
        sentences.append(tr("--pace sets your own."))
    return paragraph(*sentences)


def units(noun: str) -> str:
    """Give the plural of a game's unit, such as `rounds`."""
    return translated(f"{noun}s")


def estimate_in(row: Any, name: str = "value") -> Estimate:
    """Read an estimate from its three columns in a row."""
    return Estimate(*(row[name + end] for end in ("", "_low", "_high")))
