"""A chart's labels and its footer, in the current language. Users' own names stay as they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse
from typing import Any

from analyzer.displays.charts.estimates import Estimates
from analyzer.displays.trust import REPEATED, WEAK_NOTE
from analyzer.displays.wording import KINDS_OF_PLAYER, counts, players_of
from analyzer.games import GAMES
from analyzer.model.description import Description
from analyzer.model.options import as_typed
from reports.language import listing, paragraph, phrase, retranslated, tr, tr_count, translated

_KEYS = {
    "players": phrase("players"),
    "variant": phrase("rules"),
    "strategy": phrase("strategy"),
    "player": phrase("strategy"),
    "opponent": phrase("opponents"),
    "seat": phrase("seat"),
    "role": phrase("role"),
    "team": phrase("team"),
    "deck": phrase("deck"),
    "run": phrase("run"),
    "game": phrase("game"),
    "of": "",
}
# Where a metric's record has no title, or none that suits one player.
_METRICS = {
    "win_share": phrase("Win rate"),
    "score": phrase("Score ({unit})"),
    "match_win_share": phrase("Win rate in matches"),
    "match_tie": phrase("Tied matches"),
    "decisions": phrase("Decisions in a game"),
    "lead_changes": phrase("Changes of the lead"),
    "deficit": phrase("The winner's largest deficit ({unit})"),
    "minutes": phrase("Playing time (minutes)"),
    "role_gap": phrase("Gap between roles"),
    "move_chosen": phrase("How often a legal move is chosen"),
    "move_wins": phrase("Win rate after making a move"),
    "move_score": phrase("Score after making a move"),
    "opening_wins": phrase("Win rate with a card in the first hand"),
    "opening_score": phrase("Score with a card in the first hand"),
    "leader_wins": phrase("The leader's chance to win"),
    "length_p5": phrase("Length of a short game, the 5th percentile ({unit})"),
    "length_p50": phrase("Median length ({unit})"),
    "length_p95": phrase("Length of a long game, the 95th percentile ({unit})"),
}
_STYLES = (  # of the built-in games' players
    *(phrase("search"), phrase("fighter"), phrase("hoarder"), phrase("bystander")),
    *(phrase("double-hunter"), phrase("builder"), phrase("spoiler")),
)
_NUMBERED = {
    "level:": phrase("level:{number}"),
    "search:": phrase("search:{number}"),
    "stage ": phrase("stage {number}"),
}
_VALUES = (phrase("as given"), phrase("built-in"))
_PLAIN_WORDS = (*_VALUES, phrase("basic"), phrase("true"), phrase("false"))
_FLAG = re.compile(r"(?<![\w-])--[a-z]")
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z-])|(?<=。)")
_MOST_VALUES_LISTED = 6


def is_tally(game: Description, metric: str) -> bool:
    """Whether a metric is a designer's own count, for which a stored result has no words."""
    return game.name not in GAMES and metric not in _METRICS and metric not in game.metrics


def tally_title(counted: str) -> str:
    """Name the mean of a tally, such as `Library bought per player`."""
    return tr("{tally} per player", tally=counted[0].upper() + counted[1:].replace("_", " "))


def metric_title(game: Description, metric: str, units: Iterable[str]) -> str:
    """Name a metric, with any unit."""
    known, terms = game.metrics.get(metric), game.terms
    if is_tally(game, metric):
        return tally_title(metric)
    if not (title := _METRICS.get(metric) or (known and known.title)):
        return metric.replace("_", " ")
    decider = terms.prize if terms.has_bonus else terms.step
    return tr(title, unit="/".join(map(translated, units)), decider=translated(decider))


def key_name(game: Description, key: str) -> str:
    """Name something that a run varies. A handicap has its player first, and a cell its row."""
    if "." in key and ":" not in key:
        row, _, column = key.rpartition(".")
        return tr("{option} of {player}", option=column.replace("_", " "), player=row)
    who, _, option = key.rpartition(":")
    name = translated(_KEYS[key]) if key in _KEYS else _own_word(game, option.replace("_", " "))
    return tr("{option} of {player}", option=name, player=player_name(who)) if who else name


def value_name(game: Description, key: str, value: Any, stands_alone: bool = False) -> str:
    """Name one value of a key. Where no axis says what it is a value of, it `stands_alone`."""
    if key == "players" and stands_alone:
        return counts([value])
    if key == "seat" and stands_alone:
        return tr("seat {seat}", seat=value)
    if key == "opponent" and stands_alone:
        return tr("{key}: {value}", key=key_name(game, key), value=player_name(value))
    if key in ("strategy", "player", "opponent"):
        return lineup_name(str(value).split("+"))
    if key == "variant":
        parts = (part.partition("=") for part in re.split(r",(?=\s*[^\d\s-][^,]*=)", value))
        return tr(", ").join(
            value_name(game, name.strip(), given, True) if equals else _own_word(game, name)
            for name, equals, given in parts
        )
    if key == "of":
        return numbered_name(value)
    if key in ("run", "role", "team") or (key == "deck" and value not in _VALUES):
        return str(value)
    text = _own_word(game, as_typed(value))
    if stands_alone and key != "game":
        return tr("{key}: {value}", key=key_name(game, key), value=text)
    return text


def _own_word(game: Description, word: str) -> str:
    """Translate a word of a built-in game. A game file's words are its designer's."""
    is_ours = word in _PLAIN_WORDS or game.name in GAMES
    return translated(word.replace("_", " ")) if is_ours else word


def player_name(name: str) -> str:
    return translated(name) if name in KINDS_OF_PLAYER or name in _STYLES else numbered_name(name)


def numbered_name(name: str) -> str:
    """Translate a name such as `level:40`, and leave any other."""
    word = name.rstrip("0123456789")
    return tr(_NUMBERED[word], number=name.removeprefix(word)) if word in _NUMBERED else name


def lineup_name(names: Sequence[str]) -> str:
    """Name those at a table, as in `master and 2 novices`."""
    return listing(
        player_name(name)
        if count == 1
        else tr("{count} {players}", count=count, players=_many(name))
        for name, count in Counter(names).items()
    )


def one_among(one: str, others: str) -> str:
    return tr("one {one} among {others}", one=player_name(one), others=_many(others))


def _many(name: str) -> str:
    return players_of(name if name in KINDS_OF_PLAYER else player_name(name))


def footer_notes(notes: Iterable[str]) -> list[str]:
    """Some notes, without their sentences of advice on the command line.

    That of a weak master is left out too, since a chart warns of one under its title.
    """
    wanted = (note for note in notes if note not in (WEAK_NOTE, translated(WEAK_NOTE)))
    kept = (filterfalse(_FLAG.search, _SENTENCE_END.split(note)) for note in wanted)
    return list(filter(None, map(" ".join, kept)))


def _retranslated_note(note: str) -> str:
    """Translate a stored note, which may be one message or several, after a game's title."""
    title, colon, rest = note.partition(": ")
    if colon and translated(title) != title:
        return tr("{key}: {value}", key=translated(title), value=_retranslated_note(rest))
    if (whole := translated(note)) != note:
        return whole
    return paragraph(*map(retranslated, _SENTENCE_END.split(note)))


def warning_of(document: Mapping[str, Any]) -> str:
    """Warn of any weak master in a result, and of bots that repeated one game."""
    rows, warnings = document.get("masters", ()), []
    if players := [row["players"] for row in rows if row["trust"] == "weak"]:
        warnings.append(
            tr("A master is weak at {counts}, so its figures may mislead.", counts=counts(players))
        )
    if REPEATED in document.get("warnings", ()):
        warnings.append(
            tr("Bots played the same game again and again, so its figures may mislead.")
        )
    return paragraph(*warnings)


def footer(runs: Mapping[str, Estimates], shows_minutes: bool) -> str:
    """Say what all the runs played, and what they assume."""
    first, *others = map(_conditions, runs.values())
    game = next(iter(runs.values())).game
    shared = [
        value_name(game, key, values[0], True) if key in _KEYS or is_option else values[0]
        for (key, is_option), values in first.items()
        if len(values) == 1
        and all(other.get((key, is_option)) == values for other in others)
        and not (is_option and all(_is_usual(each, key, values[0]) for each in runs.values()))
    ]
    notes = defaultdict[str, list[str]](list)
    for name, run in runs.items():
        wanted = (each for each in run.result.notes if shows_minutes or "Minutes are" not in each)
        for sentence in dict.fromkeys(map(_retranslated_note, footer_notes(wanted))):
            notes[sentence].append(name)
    told = (
        note if len(names) == len(runs) else tr("{key}: {value}", key=listing(names), value=note)
        for note, names in notes.items()
    )
    return paragraph(tr("Simulated: {conditions}.", conditions=tr(", ").join(shared)), *told)


def differences(runs: Mapping[str, Estimates], manifests: Sequence[Mapping[str, Any]]) -> str:
    """Say what differs between some runs, from what they played and from their manifests."""
    game, played = next(iter(runs.values())).game, list(map(_conditions, runs.values()))
    is_one_game, found = len({each.game.name for each in runs.values()}) == 1, []
    for key, is_option in dict.fromkeys(key for each in played for key in each):
        values = [each.get((key, is_option), []) for each in played]
        is_comparable = all(values) or (is_option and is_one_game)
        if is_comparable and any(set(each) != set(values[0]) for each in values):
            told = " → ".join(_values_name(game, key if is_option else "", each) for each in values)
            if is_option or key == "players":
                told = tr("{key}: {value}", key=key_name(game, key), value=told)
            found.append(told)
    if is_one_game:
        found += _unseen_differences(manifests)
    if not found:
        return tr("Nothing differs between {runs}.", runs=listing(runs))
    return tr("What differs between {runs}: {list}.", runs=listing(runs), list=tr("; ").join(found))


def _values_name(game: Description, key: str, values: Sequence[Any]) -> str:
    names = [value_name(game, key, each) if key else str(each) for each in values]
    if len(names) > _MOST_VALUES_LISTED:
        names = [*names[:2], "…", names[-1]]
    return tr(", ").join(names) or "-"


def _unseen_differences(manifests: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """The differences that no document shows. Each is of one thing that has had two meanings."""
    meanings = defaultdict[tuple[str, str], set[str]](set)
    for manifest in manifests:
        meanings[tr("the cards"), ""].add(str(manifest["decks"]))
        meanings[tr("the game file"), ""].add(text := manifest.get("game_file", ""))
        for each in manifest["strategies"]:
            meanings[tr("what a strategy does"), each["name"]].add(str(each | {"handicap": None}))
        for table in manifest["tables"]:
            rules = str([text, table["rules"], len(table["lineup"])])
            meanings[tr("what the game file reads"), rules].add(table.get("fingerprint", ""))
            if learning := {key: value for key, value in table.items() if key.startswith("learn")}:
                meanings[tr("how the masters learned"), ""].add(str(learning))
    yield from dict.fromkeys(words for (words, _), seen in meanings.items() if len(seen) > 1)


def _conditions(run: Estimates) -> dict[tuple[str, bool], list[Any]]:
    """The values of each condition of a run's games, by its key and whether it is an option."""
    found = defaultdict[tuple[str, bool], dict[Any, None]](dict)
    found["title", False][_game_name(run)] = None
    for cell in run.summaries() if run.result.command != "balance" else ():
        games = tr_count("1 game at each table", "{count:,} games at each table", cell["games"])
        conditions = {"players": cell["players"], "lineup": _seating(cell), "games": games}
        for key, value in conditions.items():
            found[key, False] |= {value: None} if value else {}
        options = dict(cell["rules"])
        for player, handicap in cell.get("handicaps", {}).items():
            options |= {f"{player}:{key}": value for key, value in handicap.items()}
        for key, value in options.items():
            found[key, True][as_typed(value)] = None
    found["seed", False][tr("seed {seed}", seed=run.result.document["seed"])] = None
    return {key: list(values) for key, values in found.items()}


def _game_name(run: Estimates) -> str:
    """Name a run's game, and any deck file, which only its heading has."""
    if run.result.command == "balance":
        return listing(map(translated, run.cells["game"].unique()))
    title = _own_word(run.game, run.game.title)
    if deck := re.match(rf"{re.escape(run.game.title)} with (.*?), ", run.result.heading):
        return tr("{game} with {file}", game=title, file=deck[1])
    return title


def _seating(cell: Mapping[str, Any]) -> str:
    if "lineup" not in cell:
        return ""
    first, *others = cell["lineup"]
    if len({first, *others}) == 1:
        return tr("tables of {players}", players=_many(first))
    if cell["fixed_seats"]:
        return tr("{players} in that order", players=listing(map(player_name, cell["lineup"])))
    return one_among(first, others[0]) if len(set(others)) == 1 else lineup_name(cell["lineup"])


def _is_usual(run: Estimates, key: str, value: str) -> bool:
    """Whether an option was left alone. Only the run's own words say so of a game file's."""
    if ":" in key or f"{key}=" in " ".join([run.result.heading, *run.result.notes]):
        return False
    game: Any = run.game
    if game.name not in GAMES:
        return True
    return value == as_typed(game.resolve(game.defaults, game.decks and game.decks.built_in)[key])
