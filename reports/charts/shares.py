"""Charts of win shares and distributions, with a panel for each player count."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from reports.charts.canvas import BACKING, GREY, Canvas, error_bars, looks, show_shares, wrapped
from reports.language import phrase, tr
from reports.number_format import format_columns

# The axis stops where a distribution's tails fall below this share of its peak.
_TOO_RARE = 0.001


def win_shares(canvas: Canvas, frame: pd.DataFrame, by: str, has_fair: bool = True) -> None:
    """Draw each variant's win shares as bars, by seat or by strategy."""
    count = frame["variant"].nunique()
    for panel, table in _by_player_count(canvas, frame, 2.6 + 0.16 * count):
        show_shares(panel)
        names, players = table[by].unique(), table["players"].iloc[0]
        for rows, colour, offset, width in _side_by_side(canvas, table):
            places, errors = np.arange(len(rows)) + offset, error_bars(rows, "win_share")
            bars = panel.bar(places, rows["win_share"], width, yerr=errors, color=colour, capsize=2)
            if count == 1:
                labels = [format_columns(row, "win_share", "rate") for _, row in rows.iterrows()]
                labels = [wrapped(label, 11) for label in labels]
                panel.bar_label(bars, labels, padding=4, size=8.5, bbox=BACKING)
        if has_fair:
            panel.axhline(1 / players, color="black", linestyle="--", linewidth=1)
        ticks = [wrapped(name, 44 // len(names)) for name in names]
        panel.set_xticks(range(len(names)), ticks)
        panel.set_xlim(-0.7, len(names) - 0.3)
        panel.set_ylim(0, 1.3 * max(table["win_share_high"].max(), 1 / players))
        panel.set_ylabel(tr("win share") if by == "seat" else "win share, per seat played")
        panel.set_xlabel(_ties_and_unfinished(table), size=8, color=GREY, loc="left")
    if has_fair:
        canvas.key(tr("fair share"), "black", line="--")


def distribution(canvas: Canvas, frame: pd.DataFrame, of: str, unit: str) -> None:
    """Draw how often each score or length came up."""
    count = frame["variant"].nunique()
    for panel, table in _by_player_count(canvas, frame, 2.5):
        show_shares(panel)
        values = range(table[of].min(), table[of].max() + 1)
        for rows, colour, offset, width in _side_by_side(canvas, table):
            if len(values) <= (80 if count == 1 else 15):
                errors, thin = error_bars(rows, "share"), {"elinewidth": 0.8}
                places = rows[of] + offset
                panel.bar(places, rows["share"], width, yerr=errors, color=colour, error_kw=thin)
            else:
                rows = rows.set_index(of)[["share", "share_low", "share_high"]]
                # Only the values seen and their neighbours, as a deck may span a million points.
                seen = np.unique([rows.index - 1, rows.index, rows.index + 1])
                rows = rows.reindex(seen, fill_value=0)
                panel.step(seen, rows["share"], where="mid", color=colour, lw=1.1)
                band = rows["share_low"], rows["share_high"]
                panel.fill_between(seen, *band, step="mid", color=colour, alpha=0.25, lw=0)
        panel.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        panel.set_ylim(bottom=0)
        visible = table.loc[table["share"] >= _TOO_RARE * table["share"].max(), of]
        panel.set_xlim(visible.min() - 1, visible.max() + 1)
        if of == "score":
            panel.set(xlabel=f"score ({unit})", ylabel="share of players")
        else:
            panel.set(xlabel=tr("length ({unit})", unit=unit), ylabel=tr("share of games"))


def _by_player_count(
    canvas: Canvas, frame: pd.DataFrame, height: float
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    frame = frame.drop_duplicates().sort_values("players", kind="stable")
    frame["panel"] = [
        tr("1 player") if count == 1 else tr("{count} players", count=count)
        for count in frame["players"]
    ]
    return canvas.titled_panels(frame, 2, height + 1 if frame["players"].nunique() == 1 else height)


def _side_by_side(
    canvas: Canvas, table: pd.DataFrame
) -> Iterator[tuple[pd.DataFrame, str, float, float]]:
    """Each variant's rows and colour, and the offset and width of its slot."""
    styles = looks(table["variant"])
    variants = {name: styles[name] for name in table["variant"].unique()}
    width = 0.8 / len(variants)
    for index, (variant, (colour, _)) in enumerate(variants.items()):
        if len(variants) > 1:
            canvas.key(variant, colour)
        offset = (index - (len(variants) - 1) / 2) * width
        yield table[table["variant"] == variant], colour, offset, width


def _ties_and_unfinished(table: pd.DataFrame) -> str:
    rows = table.drop_duplicates("variant")
    lines = []
    for _, row in rows.iterrows():
        rates = {name: format_columns(row, name, "rate") for name in ("tie", "unfinished")}
        both, tied = phrase("tied {tie}, unfinished {unfinished}"), phrase("tied {tie}")
        line = tr(both if row["unfinished"] > 0 else tied, **rates)
        lines.append(f"{row['variant'][:16]}: {line}" if len(rows) > 1 else line)
    return "\n".join(lines)
