"""Charts of win shares, distributions and differences."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from reports.numbers import format_columns, metric_label
from reports.style import GREY, add_legend, error_bars, literal, looks, new_chart, title_panel

# The axis stops where a distribution's tails fall below this share of its peak.
_TOO_RARE = 0.001


def win_shares(frame: pd.DataFrame, by: str, caption: str, title: str = "") -> Figure:
    """Bars by seat or by strategy, with a panel for each player count."""
    frame = frame.drop_duplicates()
    variants = looks(list(frame["variant"].unique()))
    caption += " Whiskers are 95% intervals, and may be too short to see. Shared wins are split."
    height = 3.2 + 0.16 * len(variants)
    figure, panels = _by_player_count(frame, title or f"Win rate by {by}", caption, height)
    for panel, (players, table) in zip(panels, _player_counts(frame), strict=True):
        names = table[by].unique()
        for rows, colour, _, offset, width in _side_by_side(table, variants):
            places = np.arange(len(rows)) + offset
            label = literal(rows["variant"].iloc[0]) if len(variants) > 1 else None
            shares, errors = rows["win_share"], error_bars(rows, "win_share")
            bars = panel.bar(
                places, shares, width, yerr=errors, color=colour, label=label, capsize=2
            )
            if len(variants) == 1:
                labels = [format_columns(row, "win_share", "rate") for _, row in rows.iterrows()]
                box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                panel.bar_label(bars, labels, padding=4, size=9, bbox=box)
        panel.axhline(1 / players, color="black", linestyle="--", linewidth=1, label="fair share")
        ticks = [f"seat {name}" if by == "seat" else literal(name) for name in names]
        panel.set_xticks(range(len(names)), ticks)
        panel.set_xlim(-0.7, len(names) - 0.3)
        panel.set_ylim(0, 1.15 * max(table["win_share_high"].max(), 1 / players))
        panel.set_ylabel("win share" if by == "seat" else "win share, per seat played")
        panel.set_xlabel(_ties_and_unfinished(table), size=8, color=GREY, loc="left")
    add_legend(figure, panels)
    return figure


def distribution(frame: pd.DataFrame, of: str, unit: str, caption: str) -> Figure:
    """How often each score or length came up."""
    frame = frame.drop_duplicates()
    variants = looks(list(frame["variant"].unique()))
    whose = "players" if of == "score" else "games"
    caption += " Bands and whiskers are 95% intervals, and may be too thin to see."
    caption += " The far tails are left out."
    figure, panels = _by_player_count(frame, f"Distribution of {of}s", caption, 3.0)
    for panel, (_, table) in zip(panels, _player_counts(frame), strict=True):
        values = range(table[of].min(), table[of].max() + 1)
        for rows, colour, _, offset, width in _side_by_side(table, variants):
            label = literal(rows["variant"].iloc[0]) if len(variants) > 1 else None
            if len(variants) == 1 or len(values) <= 15:
                errors, thin = error_bars(rows, "share"), {"elinewidth": 0.8}
                places = rows[of] + offset
                panel.bar(
                    places,
                    rows["share"],
                    width,
                    yerr=errors,
                    color=colour,
                    label=label,
                    error_kw=thin,
                )
            else:
                rows = rows.set_index(of)[["share", "share_low", "share_high"]]
                rows = rows.reindex(values, fill_value=0)
                panel.step(values, rows["share"], where="mid", color=colour, label=label, lw=1.1)
                band = rows["share_low"], rows["share_high"]
                panel.fill_between(values, *band, step="mid", color=colour, alpha=0.25, lw=0)
        panel.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        panel.set_ylim(bottom=0)
        visible = table.loc[table["share"] >= _TOO_RARE * table["share"].max(), of]
        panel.set_xlim(visible.min() - 1, visible.max() + 1)
        panel.set(xlabel=f"{of} ({unit})", ylabel=f"share of {whose}")
    add_legend(figure, panels)
    return figure


def differences(frame: pd.DataFrame, baseline: str, caption: str) -> Figure:
    """Each variant minus the baseline: a panel for each metric, then one for each table's seats."""
    frame = frame.drop_duplicates()
    # The baseline has the first colour in the other charts, so it is skipped here.
    variants = looks(["", *frame["variant"].unique()])
    del variants[""]
    parts = [
        (metric_label(rows["metric"].iloc[0], rows["unit"].iloc[0]), rows, "players", "{} players")
        for _, rows in frame[frame["seat"].isna()].groupby("metric", sort=False)
    ] + [
        (f"win share at {players} players", rows, "seat", "seat {}")
        for players, rows in _player_counts(frame[frame["seat"].notna()])
    ]
    caption += (
        " Lines are 95% intervals of paired differences. A filled mark is a clear change, allowing"
        " for the number of comparisons. Each panel has its own scale."
    )
    height = 1.6 + 0.25 * len(variants)
    figure, panels = new_chart(f"What changes from {baseline}", caption, len(parts), 3, height)
    for panel, (title, table, by, tick) in zip(panels, parts, strict=True):
        is_rate = table["unit"].iloc[0] == "rate"
        _draw_differences(panel, table, variants, 100 if is_rate else 1)
        names = table[by].unique()
        panel.set_yticks(range(len(names)), [tick.format(name) for name in names])
        panel.set_ylim(len(names) - 0.5, -0.5)
        panel.set_xlabel("percentage points" if is_rate else "per game", size=8.5, color=GREY)
        title_panel(panel, title)
    add_legend(figure, panels)
    return figure


def _draw_differences(
    panel: Axes, table: pd.DataFrame, variants: dict[str, tuple[str, str]], scale: int
) -> None:
    for rows, colour, marker, offset, _ in _side_by_side(table, variants):
        places, means = np.arange(len(rows)) + 0.7 * offset, scale * rows["difference"]
        panel.errorbar(
            means, places, xerr=scale * error_bars(rows, "difference"), fmt="none", c=colour
        )
        faces = [colour if clear else "white" for clear in rows["clear"]]
        panel.scatter(means, places, s=26, marker=marker, c=faces, edgecolors=colour, zorder=3)
        panel.plot([], [], marker, color=colour, label=literal(rows["variant"].iloc[0]))
    panel.axvline(0, color="black", linewidth=0.8)
    panel.grid(axis="x", alpha=0.3)
    # At least a point each way, so that noise in a rate does not fill the panel.
    left, right = panel.get_xlim()
    least = 1.0 if scale == 100 else 0.0
    panel.set_xlim(min(left, -least), max(right, least))
    panel.xaxis.set_major_locator(MaxNLocator(4))


def _by_player_count(
    frame: pd.DataFrame, title: str, caption: str, height: float
) -> tuple[Figure, list[Axes]]:
    counts = sorted(frame["players"].unique())
    figure, panels = new_chart(title, caption, len(counts), 2, height + (len(counts) == 1))
    for panel, players in zip(panels, counts, strict=True):
        title_panel(panel, f"{players} players")
        panel.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        panel.grid(axis="y", alpha=0.3)
    return figure, panels


def _player_counts(frame: pd.DataFrame) -> Iterator[tuple[Any, pd.DataFrame]]:
    return iter(frame.groupby("players"))


def _side_by_side(
    table: pd.DataFrame, variants: dict[str, tuple[str, str]]
) -> Iterator[tuple[pd.DataFrame, str, str, float, float]]:
    """Each variant's rows, colour and marker, and the offset and width of its slot."""
    width = 0.8 / len(variants)
    for index, (variant, (colour, marker)) in enumerate(variants.items()):
        offset = (index - (len(variants) - 1) / 2) * width
        yield table[table["variant"] == variant], colour, marker, offset, width


def _ties_and_unfinished(table: pd.DataFrame) -> str:
    return "\n".join(
        f"{literal(row['variant'][:24])}: tied {format_columns(row, 'tie', 'rate')}, "
        f"unfinished {format_columns(row, 'unfinished', 'rate')}"
        for _, row in table.drop_duplicates("variant").iterrows()
    )
