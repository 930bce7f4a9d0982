"""Shows the balance report. A chart's title is its finding."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import pandas as pd
from rich.console import RenderableType

from analyzer.common.text import in_words, plural
from analyzer.displays.compare import FOREST_CAPTION
from analyzer.displays.terms import terms_of
from analyzer.games import load_game
from analyzer.model.parts import Terms
from analyzer.model.result_data import ResultData
from analyzer.studies.balance.flaws import LIMITS
from analyzer.studies.balance.master_findings import COMPARED
from analyzer.studies.balance.plan import (
    SIZES,
    at_main_tables,
    board_games,
    master_games,
    pair_games,
)
from reports.exhibits import WHISKERS, Exhibit
from reports.number_format import widest_reach
from reports.terminal import text_table

_CLAIMS = {"fewer_comebacks": "fewer comebacks", "favours_skill": "favours skill"}
_CLAIM_PANELS = {
    "fewer_comebacks": "Comebacks (claimed: fewer)",
    "favours_skill": "The better player's wins (claimed: more)",
}
_PANELS = {
    "unfinished": "Unfinished games",
    "seat_gap": "Best seat less worst",
    "empty_handed": "Players who take nothing",
    "tie": "Tied games",
    "skill_edge": "An expert's edge over novices",
    "comeback": "Wins from behind at halfway",
    "late_comeback": "Wins from behind at the end",
    "one_step_decides": "Decided by one {decider}",
    "bonus_decides": "Decided by the bonus",
    "length": "Length ({step}s)",
}
_EFFECTS = ("comeback", "skill_edge", "length", "unfinished", "empty_handed", "tie")


def terminal(result: ResultData) -> Iterator[RenderableType]:
    for name, claims in result.tables.items():
        if name.endswith("-claims"):
            rows = [
                [f"{part['variant'].iloc[0]}: {_CLAIMS[part['claim'].iloc[0]]}", *part["verdict"]]
                for _, part in claims.groupby(["claim", "variant"], sort=False)
            ]
            counts = [f"{count} players" for count in claims["players"].unique()]
            players = "masters" if name.endswith("-master-claims") else "experts"
            yield text_table("", [f"The claim, among {players}", *counts], rows)


def exhibits(result: ResultData) -> Iterator[Exhibit]:

    for part in result.document["by_game"]:
        terms, prefix = terms_of(part), f"{part['game']}-"
        tables = {
            name.removeprefix(prefix): table
            for name, table in result.tables.items()
            if name.startswith(prefix)
        }
        charts = (
            _claim_charts(tables, part["focus"], result.document["margin"])
            if "claims" in tables
            else ()
        )
        for topic, title, caption, draw in (
            *_master_charts(terms, tables),
            *charts,
            *_game_charts(part["game"], terms, tables),
        ):
            name = prefix + topic
            headlines = [
                each["headline"] for each in result.document["evidence"] if each["exhibit"] == name
            ]
            if not (title or headlines):
                continue
            if not title:
                title = headlines[0].rstrip(".")
            played = _games_behind(topic, tables, part["games"], result.document["size"])
            source = part["source"].replace(at_main_tables(part["games"]), played)
            source = " ".join([source, *result.outdated])
            yield Exhibit(name, title, caption, draw, part=terms.title, source=source)


def _games_behind(topic: str, tables: Mapping[str, pd.DataFrame], games: int, size: str) -> str:
    """Not every chart rests on the main tables."""
    if topic == "strategies":
        return f"{plural(pair_games(games), 'game')} for each strategy at each table"
    if topic == "board":
        return plural(board_games(games), "game")
    if topic == "exploitability":
        return f"every position where it is exact, and else {plural(games, 'game')}"
    if topic == "master-seats":
        return f"{plural(master_games(games), 'game')} at each table of masters"
    if topic == "master-metrics":
        of_experts = f"{plural(games, 'game')} at each table of experts"
        return f"{of_experts}, and {master_games(games):,} of masters"
    counts = [at_main_tables(games)]
    if topic in ("ladder", "checks") and (fewest := tables["ladder"]["games"].min()) < games:
        counts.append(f"{fewest:,} with a search player")
    if topic == "checks" and (tables["checks"]["kind"] == "deck").any():
        counts.append(f"{min(SIZES[size].deck_games, games):,} on each deck")
    return in_words(counts)


Chart = tuple[str, str, str, Callable[..., None]]  # An empty title stands for the chart's finding.


def _master_charts(terms: Terms, tables: Mapping[str, pd.DataFrame]) -> Iterator[Chart]:
    from reports.charts import panels

    if "master-metrics" in tables:
        experts, masters = tables["metrics"], tables["master-metrics"]
        both = pd.concat([experts.assign(series="experts"), masters.assign(series="masters")])
        rows = _panelled(terms, both.reset_index(), [*COMPARED, "length"], "value")
        limits = {name: limit.bound for name, limit in LIMITS.items()}
        frame = rows.assign(x=rows["players"], reference=rows["metric"].map(limits))
        draw = partial(
            panels.lines, frame=frame, x_label="players", reference="our limit for a flaw"
        )
        yield "master-metrics", "", f"Each panel has its own scale. {WHISKERS}", draw
    if "master-seats" in tables and "score" in tables["ladder"]:
        seats = panels.valued(tables["master-seats"], "score")
        frame = seats.assign(
            panel="Score",
            unit=f"{terms.score}s",
            x=seats["seat"],
            series=seats["players"].map("{} players".format),
        )
        yield (
            "master-seats",
            "",
            f"Tables of masters. {WHISKERS}",
            partial(panels.lines, frame=frame, x_label="seat"),
        )
    if "exploitability" in tables:
        gains = panels.valued(tables["exploitability"], "gain", "difference")
        kinds = gains["exact"].map({True: ", exact", False: ", a lower bound"})
        frame = gains.assign(
            panel="What one attacker gains at a table of masters",
            row=gains["players"].map("{} players".format) + kinds,
            clear=gains["gain_low"] > 0,
        )
        draw = partial(panels.forest, frame=frame, columns=1)
        yield "exploitability", "", "Any line is a 95% interval.", draw


def _claim_charts(tables: Mapping[str, pd.DataFrame], focus: int, margin: float) -> Iterator[Chart]:
    from reports.charts import panels

    def drawn(table: pd.DataFrame, verdict: str) -> pd.DataFrame:
        frame = panels.valued(table, "adjusted_difference", "difference")
        return frame.assign(unit="rate", clear=frame[verdict].isin(["supported", "contradicted"]))

    claims = drawn(tables["claims"], "main_verdict")
    frame = claims.assign(
        panel=claims["claim"].map(_CLAIM_PANELS),
        row=claims["players"].map("{} players".format),
        series=claims["variant"],
    )
    caption = (
        "Lines are 95% intervals, widened for the number of comparisons. A filled mark is clearly "
        "beyond the grey margin."
    )
    measures = (
        "The change from the rules as given in wins from behind among experts, and in the wins of "
        "one expert among novices."
    )
    yield (
        "claims",
        "",
        f"{measures} {caption}",
        partial(panels.forest, frame=frame, columns=2, margin=margin),
    )

    checks = drawn(tables["checks"], "verdict").query("players == @focus")
    is_deck = checks["kind"] == "deck"
    frame = checks.assign(
        panel=checks["variant"] + ": " + checks["claim"].map(_CLAIMS) + "?",
        row=checks["check"].mask(
            is_deck, f"{checks.loc[is_deck, 'check'].nunique()} plausible decks"
        ),
    )
    reversed_ = (claims.query("players == @focus")["verdict"] == "depends").sum()
    title = (
        f"At {focus} players, other checks reverse {reversed_ or 'none'} of the "
        f"{frame['panel'].nunique()} verdicts"
    )
    caption = (
        "The first row is the main measure, and each other varies one thing. A row with an = is "
        f"another reading of the rules. Any small dots are decks. {caption}"
    )
    yield "checks", title, caption, partial(panels.forest, frame=frame, columns=2, margin=margin)


def _game_charts(name: str, terms: Terms, tables: Mapping[str, pd.DataFrame]) -> Iterator[Chart]:
    from reports.charts import panels, shares, strategy_charts

    metrics = _panelled(
        terms, tables["metrics"], [each for each in _PANELS if each != "length"], "value"
    )
    limits = {name: limit.bound for name, limit in LIMITS.items()}
    frame = metrics.assign(x=metrics["players"], reference=metrics["metric"].map(limits))
    draw = partial(panels.lines, frame=frame, x_label="players", reference="our limit for a flaw")
    yield "metrics", "", f"Each panel has its own scale. {WHISKERS}", draw

    draw = partial(shares.win_shares, frame=tables["seats"].assign(variant=""), by="seat")
    yield "seats", "", f"Tables of experts. Shared wins are split. {WHISKERS}", draw

    ladder = panels.valued(tables["ladder"], "win_share")
    frame = ladder.assign(panel="The stronger player's win share", unit="rate", x=ladder["players"])
    frame = frame.assign(
        series=ladder["strategy"] + " among " + ladder["opponent"], reference=1 / ladder["players"]
    )
    fair = "" if "score" in ladder else "fair share"
    if "score" in ladder:
        frame = panels.valued(frame.drop(columns=["value", "value_low", "value_high"]), "score")
        frame = frame.assign(panel="The stronger player's score", unit=f"{terms.score}s")
    draw = partial(panels.lines, frame=frame, x_label="players", reference=fair)
    yield "ladder", "", f"One stronger player takes each seat in turn. {WHISKERS}", draw

    pairs = tables["strategies"][tables["strategies"]["opponent"] == "expert"]
    draw = partial(strategy_charts.among_experts, pairs=pairs)
    yield "strategies", "", f"The win share of one such player among experts. {WHISKERS}", draw

    if "leader" in tables:
        yield _leader_chart(terms, tables["leader"])
    if "effects" in tables:
        effects = _panelled(terms, tables["effects"], list(_EFFECTS), "baseline")
        frame = effects.assign(
            row=effects["players"].map("{} players".format), series=effects["variant"]
        )
        yield "effects", "", FOREST_CAPTION, partial(panels.forest, frame=frame, columns=3)

    frame = tables["lengths"].assign(variant="")
    draw = partial(shares.distribution, frame=frame, of="length", unit=f"{terms.step}s")
    yield "lengths", "", f"Tables of experts. {WHISKERS}", draw

    if "board" in tables and (rates := load_game(name).event_rates):
        rows, columns = divmod(tables["board"]["cell"], rates.row_stride)
        cells = tables["board"].assign(row=rows, column=columns)
        caption = (
            f"The percentage of games of {cells['players'].iloc[0]} experts in which each cell was "
            f"part of a {terms.prize}. Each is within {widest_reach(cells, 'rate')}."
        )
        yield "board", "", caption, partial(panels.board, cells=cells)


def _leader_chart(terms: Terms, table: pd.DataFrame) -> Chart:
    from reports.charts import panels

    leader = panels.valued(table, "leader_wins")
    frame = leader.assign(
        panel="The leader's chance to win, with shared wins split",
        unit="rate",
        x=leader["percent_played"],
    )
    frame = frame.assign(series=leader["players"].map("{} players".format))
    bonus = " At 100% the end bonus is still to come." if terms.has_bonus else ""
    draw = partial(panels.lines, frame=frame, x_label="% of the game played")
    return "leader", "", f"Joint leaders share the lead.{bonus} {WHISKERS}", draw


def _panelled(terms: Terms, table: pd.DataFrame, metrics: list[str], value: str) -> pd.DataFrame:
    """The rows of these metrics, in this order, without those that the game never has."""
    step = terms.step
    parts = [
        rows.assign(
            panel=_PANELS[metric].format(
                step=step, decider=terms.prize if terms.has_bonus else step
            )
        )
        for metric in metrics
        if (rows := table[table["metric"] == metric])[[value, "value"]].any(axis=None)
    ]
    return pd.concat(parts or [table[table["metric"] == "tie"].assign(panel=_PANELS["tie"])])
