"""Any run's estimates in one tidy form, which is what a chart is chosen from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from analyzer.common.errors import InputError
from analyzer.games import description_of
from analyzer.model.description import Description
from analyzer.model.metrics import Metric
from analyzer.model.result_data import Packed, ResultData
from analyzer.runs.migrations import balance_tables

COMMANDS = ("simulate", "compare", "sweep", "tournament", "balance")
VALUE, DIFFERENCE = ([name, f"{name}_low", f"{name}_high"] for name in ("value", "difference"))
# Each of these has an estimate for each seat and each strategy, and for any role or team.
PLAYERS_METRICS = ("win_share", "score", "match_win_share")
# These are read against the fair share.
WIN_SHARES = ("win_share", "match_win_share", "opening_wins", "move_wins")


@dataclass(frozen=True)
class Estimates:
    """A run's tables of games, which are its cells, and what was measured at each."""

    result: ResultData
    game: Description
    cells: pd.DataFrame  # with a column for each key, and always one of `players`
    # Each has a `cell`, `metric`, `of`, `unit` and `value`, and perhaps a `difference`.
    rows: pd.DataFrame
    baselines: Sequence[int] = ()  # the cells that others are paired with

    def summaries(self) -> Iterator[dict[str, Any]]:
        """Each cell's part of the document. A sweep's are unpacked only as they are asked for."""
        document = self.result.document
        for each in document.get("cells") or document.get("by_game") or [document]:
            yield each.unpacked() if isinstance(each, Packed) else each

    def numbered_summaries(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """The same, each with the number of its cell."""
        for number, each in enumerate(self.summaries()):
            if self.result.command == "compare":  # A variant may be listed twice.
                [number] = _cell_numbers(self.cells, pd.DataFrame([each]))
            yield number, each

    def at(self, wanted: "pd.Series[bool]") -> "Estimates":
        """Keep only some of the cells."""
        cells = self.cells[wanted]
        baselines = [each for each in self.baselines if each in cells.index]
        rows = self.rows[self.rows["cell"].isin(cells.index)]
        return replace(self, cells=cells, rows=rows, baselines=baselines)

    def with_rare_metrics(self) -> "Estimates":
        """Add the metrics that only the document has."""
        rows = []
        for number, each in self.numbered_summaries():
            for metric, value in _rare_metrics(each):
                rows.append((number, *metric, self.game.unit_of(metric), *value.values()))
        rare = pd.DataFrame(rows, columns=["cell", "metric", "of", "unit", *VALUE])
        return replace(self, rows=_joined([self.rows, rare.astype(dict.fromkeys(VALUE, float))]))

    def kinds(self, rows: pd.DataFrame) -> list[str]:
        """Say what each row is of: a seat, role, team or strategy, or else `of` or nothing."""
        first, named = next(self.summaries()), {}
        for each in self.summaries() if first.get("roles") or first.get("teams") else ():
            for kind in ("team", "role"):
                for name in (row[kind] for row in each.get(f"{kind}s") or ()):
                    if name not in each["lineup"]:
                        named[name] = kind
                    named[f"{kind} {name}"] = kind

        def kind_of(metric: str, of: str) -> str:
            if not of or metric not in PLAYERS_METRICS:
                return of and "of"
            return "seat" if re.fullmatch(r"seat \d", of) else named.get(of, "strategy")

        pairs = list(zip(rows["metric"], rows["of"], strict=True))
        return list(map({pair: kind_of(*pair) for pair in set(pairs)}.__getitem__, pairs))


def estimates_of(result: ResultData) -> Estimates:
    """Gather a result's estimates from its tables."""
    command, tables, document = result.command, result.tables, result.document
    if command not in COMMANDS:
        raise InputError(
            f"a result of `{command}` has only its own charts. Others can be drawn of `simulate`, "
            "`compare`, `sweep`, `run`, `tournament` and `balance`."
        )
    if command == "sweep":
        rows, first = tables["cells"], document["cells"][0]
        game = description_of(first.unpacked() if isinstance(first, Packed) else first)
        firsts = rows.drop_duplicates("cell").set_index("cell")
        cells = firsts[list(dict.fromkeys([*document["vary"], "players"]))]
        return Estimates(result, game, cells, rows, list(firsts["baseline_cell"].unique()))
    if command == "balance":
        game, keys = description_of(document["by_game"][0]), ["game", "strategy", "variant"]
        return from_tables(result, game, list(_balance_tables(result)), keys)
    game = description_of(document)
    if command == "tournament":
        pairs = tables["pairs"].assign(players=document["players"])
        return from_tables(result, game, [pairs], ["strategy", "opponent"])
    given = [tables[name] for name in ("metrics", "seats", "strategies")]
    if command == "simulate":
        return from_tables(result, game, given, ["variant"])
    # Only the differences have the edge of skill, so they give the baseline's too.
    changes, baseline = tables["differences"], document["baseline"]
    before = changes.assign(**{end: changes[end.replace("value", "baseline")] for end in VALUE})
    before = before.drop(columns=[*DIFFERENCE, "clear"]).assign(variant=baseline)
    return from_tables(result, game, [*given, changes, before], ["variant"])


def from_tables(
    result: ResultData, game: Description, tables: Sequence[pd.DataFrame], keys: Sequence[str]
) -> Estimates:
    """Gather tables whose cells differ by these keys, and by their players."""
    keys = [*keys, "players"]
    cells = pd.concat(table[keys] for table in tables).drop_duplicates(ignore_index=True)
    parts = [
        part.assign(cell=_cell_numbers(cells, part))
        for table in tables
        for part in _long_form(table, game, keys)
    ]
    is_compared = result.command == "compare"
    baselines = cells.index[cells["variant"] == result.document["baseline"]] if is_compared else []
    return Estimates(result, game, cells, _joined(parts), list(baselines))


def _joined(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join rows, each once. Where two tables have the same one, it gets the columns of both."""
    rows = pd.concat([each for each in parts if len(each)], ignore_index=True)
    kept = [name for name in ("unit", *VALUE, *DIFFERENCE, "clear") if name in rows]
    return rows.groupby(["cell", "metric", "of"], sort=False)[kept].first().reset_index()


def _cell_numbers(cells: pd.DataFrame, rows: pd.DataFrame) -> list[int]:
    return list(rows[cells.columns].merge(cells.reset_index(), how="left")["index"])


def _long_form(table: pd.DataFrame, game: Description, keys: list[str]) -> Iterator[pd.DataFrame]:
    """Give a table a row for each metric, where it has a column for each."""
    of: Any = table["strategy"] if "strategy" in table and "strategy" not in keys else ""
    if "seat" in table:
        of = [f"seat {seat:.0f}" if pd.notna(seat) else "" for seat in table["seat"]]
    table = table.assign(of=of)
    if "metric" in table:
        named = list(map(Metric.parse, table["metric"]))
        rows = table.assign(metric=[each.name for each in named])
        rows["of"] = [each.of or of for each, of in zip(named, table["of"], strict=True)]
        yield rows
        return
    for name in ("win_share", "score", "tie", "unfinished"):
        if name in table:
            rows = table.assign(**{end: table[end.replace("value", name)] for end in VALUE})
            rows = rows.assign(metric=name, unit=game.unit_of(name))
            yield rows if name in PLAYERS_METRICS else rows.assign(of="")


def _balance_tables(result: ResultData) -> Iterator[pd.DataFrame]:
    for part in result.document["by_game"]:
        tables = balance_tables(result, part["game"])
        for name in filter(tables.__contains__, ("metrics", "seats", "roles", "teams", "effects")):
            # The masters come first.
            table = tables[name].sort_values(
                "strategy", key=lambda kinds: kinds != "master", kind="stable"
            )
            yield table.assign(
                variant=table.get("variant", "as given"), game=description_of(part).title
            )


def _rare_metrics(summary: Mapping[str, Any]) -> Iterator[tuple[Metric, dict[str, float]]]:
    for stage, value in enumerate(summary.get("leader_wins", ()), 1):
        yield Metric("leader_wins", f"stage {stage}"), value
    for percent, value in summary.get("length_percentiles", {}).items():
        yield Metric(f"length_p{percent}"), value
    if match := summary.get("match"):
        yield Metric("match_tie"), match["tie"]
        for row in match["strategies"]:
            yield Metric("match_win_share", row["strategy"]), row["win_share"]
