"""The charts of the balance report: each game's evidence, and its first page."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from math import nan
from typing import Any, NamedTuple

import pandas as pd

from analyzer.displays.charts.chart import distribution
from analyzer.displays.shared import FOREST_CAPTION
from analyzer.games import load_game
from analyzer.model.description import Claim, Description
from analyzer.model.result_data import ResultData
from analyzer.studies.balance import flaws
from analyzer.studies.balance.claim_findings import DECISIVE
from analyzer.studies.balance.headlines import variant_label
from analyzer.studies.balance.master_findings import compared_rates
from analyzer.wording import among, counts, measure_title, seat_name, units
from reports.charts import panels
from reports.charts.plots import plot
from reports.exhibits import WHISKERS, Exhibit, Pictures
from reports.html.page import ChartedFinding, DrawnFirstPage
from reports.language import paragraph, phrase, tr, translated
from reports.number_format import format_columns, widest_reach

_MOST_PRIZES_DRAWN = 16
_OWN_SCALES = phrase("Each panel has its own scale.")
_WIDENED = phrase(
    "Lines are 95% intervals, widened for the number of comparisons and, among masters, for their "
    "learning. A filled mark is clearly beyond the grey margin."
)


class Chart(NamedTuple):
    """A chart of one topic, before it has the title and the source that make it an Exhibit."""

    topic: str
    caption: str
    draw: Callable[..., None]
    title: str = ""  # where no finding gives it one. With neither, it is left out.
    table: str = ""


def _captioned(*sentences: str) -> str:
    return paragraph(*sentences, tr(WHISKERS))


def _with_ties(row: Any) -> str:
    """Name a player count with the two rates without which its win shares would mislead."""
    rates = {name: format_columns(row, name, "rate") for name in ("tie", "unfinished")}
    both, tied = phrase("tied {tie}, unfinished {unfinished}"), phrase("tied {tie}")
    told = tr(both if row["unfinished"] > 0 else tied, **rates)
    return tr("{key}: {value}", key=counts([row["players"]]), value=told)


class Charts:
    """Makes one game's charts from its tables. Each public method is one topic."""

    def __init__(
        self, game: Description, tables: Mapping[str, pd.DataFrame], focus: int, margin: float
    ) -> None:
        self.game, self.terms, self.tables = game, game.terms, tables
        self.focus, self.margin = focus, margin
        self.masters, self.experts = tr("masters"), tr("experts")
        # A series has the look of its place here, and so the same one on every chart.
        ladder = tables["ladder"]
        self.rungs = list(map(among, ladder["strategy"], ladder["opponent"]))
        variants = map(translated, tables["effects"]["variant"]) if "effects" in tables else ()
        players = (counts([count]) for count in tables["metrics"]["players"])
        self.series = [
            *dict.fromkeys([self.masters, self.experts, *variants, *self.rungs, *players])
        ]

    def all(self) -> Iterator[Chart]:
        """Every chart that the tables allow, in the order of the page."""
        for tables, charts in (
            ("claims", self.claims),
            ("cards", self.cards),
            ("luck", self.luck),
            ("master-metrics", self.beside_masters),
            ("exploitability", self.gains),
            ("metrics", self.of_experts),
            ("leader", self.leader),
            ("effects", self.effects),
            ("lengths", self.lengths),
            ("board", self.board),
        ):
            yield from charts() if tables in self.tables else ()

    def _with_series(self, frame: pd.DataFrame, names: Any, column: str = "series") -> pd.DataFrame:
        if isinstance(names, pd.Categorical):
            return frame.assign(**{column: names})
        listed = [names] * len(frame) if isinstance(names, str) else list(names)
        return frame.assign(**{column: pd.Categorical(listed, self.series)})

    def _fair(self, table: pd.DataFrame) -> dict[str, Any]:
        """The column of each row's fair share, which a game of teams lacks."""
        return {} if self.terms.has_teams else {"fair": 1 / table["players"]}

    def _forest(self, table: pd.DataFrame, verdict: str, series: Any, **more: Any) -> Any:
        frame = panels.valued(table, "adjusted_difference", "difference")
        frame = frame.assign(unit="rate", clear=frame[verdict].isin(DECISIVE), **more)
        frame = self._with_series(frame, series)
        return partial(panels.forest, frame=frame, columns=2, margin=self.margin)

    def claims(self) -> Iterator[Chart]:
        """The main verdicts among masters and among experts, and then their checks."""
        assert self.game.claims
        caption = paragraph(translated(self.game.claims.caption), tr(_WIDENED))
        claims = {claim.name: claim for claim in self.game.claims.claims}
        for topic, who, title in (
            ("master-claims", self.masters, ""),
            ("claims", self.experts, tr("The same claims among experts")),
        ):
            if (table := self.tables.get(topic)) is None:
                continue
            named = zip(table["claim"], map(translated, table["variant"]), strict=True)
            more = {
                "panel": [tr(claims[claim].panel, rule=rule) for claim, rule in named],
                "row": [counts([count]) for count in table["players"]],
            }
            if who == self.masters and "least_by_player" in table:
                more |= {
                    "least": list(table["least_by_player"]),
                    "most": list(table["most_by_player"]),
                }
            draw = self._forest(table, "main_verdict", who, **more)
            yield Chart(topic, caption, draw, title)
        yield self._checks(claims)

    def _checks(self, claimed: Mapping[str, Claim]) -> Chart:
        """Every check of each claim, at the usual player count."""
        prefix = "master-" if "least_by_player" in self.tables["claims"] else ""
        claims, checks = (
            self.tables[prefix + name][self.tables[prefix + name]["players"] == self.focus]
            for name in ("claims", "checks")
        )
        is_deck, by_masters = checks["kind"] == "deck", checks["kind"].isin(["main", "measure"])
        decks = tr("{decks} plausible decks", decks=checks.loc[is_deck, "check"].nunique())
        named = zip(checks["claim"], map(translated, checks["variant"]), strict=True)
        others = tr("other kinds of player")
        players = [self.masters if each and prefix else others for each in by_masters]
        draw = self._forest(
            checks,
            "verdict",
            pd.Categorical(players, [self.masters, others]),
            panel=[f"{rule}: {translated(claimed[claim].says)}?" for claim, rule in named],
            row=checks["check"].mask(is_deck, decks),
        )
        title = tr(
            "At {players} players, other checks reverse {some} of the {all} verdicts",
            players=self.focus,
            some=(claims["verdict"] == "depends").sum(),
            all=len(claims),
        )
        caption = tr(
            "The first row is the main measure, and each other varies one thing. A row with an = "
            "is another reading of the rules, and any small dots are decks. Experts played those."
        )
        return Chart("checks", paragraph(caption, tr(_WIDENED)), draw, title, f"{prefix}checks")

    def cards(self) -> Iterator[Chart]:
        """Each card's measures, as bars."""
        cards = self.tables["cards"]
        prizes = cards[cards["kind"] == "prize"]
        if len(prizes) > _MOST_PRIZES_DRAWN and "points_share" in cards:
            least = prizes["points_share"].abs().nsmallest(len(prizes) - _MOST_PRIZES_DRAWN)
            cards = cards.drop(least.index)
        parts = [
            panels.valued(cards.dropna(subset=each.name), each.name).assign(
                panel=measure_title(self.game, each),
                fair=1 / self.focus if each.is_win_share else nan,
            )
            for each in self.game.require(self.game.cards, "cards").measures
            if each.name in cards
        ]
        if not parts:
            return
        frame = pd.concat(parts)
        frame = frame.assign(row=frame["label"], unit="rate")
        caption = _captioned(
            tr(
                "A card's taker may win for other reasons too, since whoever scores at all wins "
                "more than a fair share. Shares overlap, and count all the copies of a card."
            )
        )
        title = tr("Card by card, among {players} masters", players=self.focus)
        yield Chart("cards", caption, partial(panels.bars, frame=frame, columns=3), title)

    def luck(self) -> Iterator[Chart]:
        """The steps of skill in each variant."""
        frame = panels.valued(self.tables["luck"], "steps")
        frame = frame.assign(panel=tr("Steps of skill"), row=frame["variant"].map(variant_label))
        caption = _captioned(tr("Each step wins twice as often as the one below it."))
        title = tr(
            "Steps from random play to the master, at {players} players",
            players=frame["players"].iloc[0],
        )
        yield Chart("luck", caption, partial(panels.bars, frame=frame), title)

    def _by_players(self, rows: pd.DataFrame) -> Any:
        limits = {
            name: each.limit for name, each in self.game.weighed_metrics.items() if each.better <= 0
        }
        frame = rows.assign(x=rows["players"], harmless=rows["metric"].map(limits))
        return partial(plot, frame=frame, x_label=tr("players"))

    def beside_masters(self) -> Iterator[Chart]:
        """The main rates among masters and experts, and in a game for points the seats."""
        both = pd.concat(
            self._with_series(self.tables[name], who)
            for name, who in (("metrics", self.experts), ("master-metrics", self.masters))
        )
        rows = self._panelled(both.reset_index(), [*compared_rates(self.game), "length"], "value")
        yield Chart("master-metrics", _captioned(tr(_OWN_SCALES)), self._by_players(rows))
        if "master-seats" in self.tables and "score" in self.tables["ladder"]:
            seats = panels.valued(self.tables["master-seats"], "score")
            frame = seats.assign(panel=tr("Score"), unit="count", x=seats["seat"].map(seat_name))
            frame = self._with_series(frame, (counts([count]) for count in seats["players"]))
            draw = partial(plot, frame=frame, x_label="")
            yield Chart("master-seats", _captioned(tr("Tables of masters.")), draw)

    def gains(self) -> Iterator[Chart]:
        """What an attacker gains on the masters."""
        gains = panels.valued(self.tables["exploitability"], "gain", "difference")
        exact, bound = phrase("{counts}, exact"), phrase("{counts}, a lower bound")
        frame = gains.assign(
            panel=tr("What one attacker gains at a table of masters"),
            row=[
                tr(exact if is_exact else bound, counts=counts([count]))
                for count, is_exact in zip(gains["players"], gains["exact"], strict=True)
            ],
            clear=gains["gain_low"] > 0,
        )
        draw = partial(panels.forest, frame=frame, columns=1)
        yield Chart("exploitability", tr("Any line is a 95% interval."), draw)

    def of_experts(self) -> Iterator[Chart]:
        """The rates, the seats, the ladder and the simple strategies, among experts."""
        rates = (
            name for name, each in self.game.metrics.items() if each.unit == "rate" and each.title
        )
        names = [*dict.fromkeys([*flaws.limits(self.game), *rates])]
        rows = self._panelled(
            self._with_series(self.tables["metrics"], self.experts), names, "value"
        )
        yield Chart("metrics", _captioned(tr(_OWN_SCALES)), self._by_players(rows))

        seats = panels.valued(self._with_series(self.tables["seats"], self.experts), "win_share")
        frame = seats.assign(
            panel=[_with_ties(row) for row in seats.to_dict("records")],
            unit="rate",
            x=seats["seat"].map(seat_name),
            fair=[self.game.fair_share(count) or nan for count in seats["players"]],
        )
        yield Chart(
            "seats",
            _captioned(tr("Tables of experts."), tr("Shared wins are split.")),
            partial(plot, frame=frame, kind="bars", y_label=tr("win share")),
            tr("The seats are alike by the rules") if self.terms.has_alike_seats else "",
        )

        ladder = self._with_series(self.tables["ladder"], self.rungs)
        if "score" in ladder:
            frame = panels.valued(ladder, "score")
            frame = frame.assign(panel=tr("The stronger player's score"), unit="count")
        else:
            frame = panels.valued(ladder, "win_share").assign(**self._fair(ladder))
            frame = frame.assign(panel=tr("The stronger player's win share"), unit="rate")
        draw = partial(plot, frame=frame.assign(x=frame["players"]), x_label=tr("players"))
        yield Chart("ladder", _captioned(tr("One stronger player takes each seat in turn.")), draw)

        pairs = self.tables["strategies"][self.tables["strategies"]["opponent"] == "expert"]
        frame = panels.valued(pairs, "win_share").assign(
            panel=[counts([count]) for count in pairs["players"]],
            row=pairs["strategy"].map(translated),
            unit="rate",
            **self._fair(pairs),
        )
        caption = _captioned(tr("The win share of one such player among experts."))
        yield Chart("strategies", caption, partial(panels.bars, frame=frame, columns=2))

    def leader(self) -> Iterator[Chart]:
        """How often the leader goes on to win, as the game goes on."""
        leader = panels.valued(self.tables["leader"], "leader_wins")
        frame = leader.assign(
            panel=tr("The leader's chance to win, with shared wins split"),
            unit="rate",
            x=leader["percent_played"],
        )
        frame = self._with_series(frame, (counts([count]) for count in leader["players"]))
        caption = _captioned(
            tr("Joint leaders share the lead."),
            tr("At 100% the end bonus is still to come.") if self.terms.has_bonus else "",
        )
        draw = partial(plot, frame=frame, x_label=tr("% of the game played"))
        yield Chart("leader", caption, draw)

    def effects(self) -> Iterator[Chart]:
        """What each variant and omission changes, among experts."""
        weighed = self.game.weighed_metrics
        names = [name for name, each in weighed.items() if each.better or each.unit == "rate"]
        effects = self._panelled(self.tables["effects"], names, "baseline")
        frame = effects.assign(row=[counts([count]) for count in effects["players"]])
        frame = self._with_series(frame, map(translated, effects["variant"]))
        yield Chart("effects", tr(FOREST_CAPTION), partial(panels.forest, frame=frame, columns=3))

    def lengths(self) -> Iterator[Chart]:
        """How often each length of game came up."""
        labels = tr("length ({unit})", unit=units(self.terms.step)), tr("share of games")
        table = self._with_series(self.tables["lengths"], self.experts, "variant")
        draw = distribution(table, "length", *labels)
        yield Chart("lengths", _captioned(tr("Tables of experts.")), draw)

    def board(self) -> Iterator[Chart]:
        """How often each cell of the board scores."""
        if rates := load_game(self.game.name).event_rates:
            rows, columns = divmod(self.tables["board"]["cell"], rates.row_stride)
            cells = self.tables["board"].assign(x=columns + 1, series=rows + 1, panel="", unit="")
            cells = cells.assign(
                value=cells["rate"], text=(100 * cells["rate"]).map("{:.0f}".format)
            )
            caption = tr(
                "The percentage of games of {players} experts in which each cell was part of a "
                "{prize}. Each is within {reach}.",
                players=cells["players"].iloc[0],
                prize=translated(self.terms.prize),
                reach=widest_reach(cells, "rate"),
            )
            top = max(cells["rate"].max(), 0.01)
            style: Any = {"x_label": tr("column"), "y_label": tr("row"), "span": (-top, 0, top)}
            draw = partial(plot, frame=cells, kind="map", aspect="equal", **style)
            yield Chart("board", caption, draw)

    def _panelled(self, table: pd.DataFrame, metrics: Sequence[str], value: str) -> pd.DataFrame:
        """The rows of these metrics, in this order, without those that the game never has."""
        terms = self.terms
        words = {
            "unit": units(terms.step),
            "decider": translated(terms.prize if terms.has_bonus else terms.step),
        }
        titles = {
            name: tr(each.title or each.noun, **words) for name, each in self.game.metrics.items()
        }
        parts = [
            rows.assign(panel=titles[metric])
            for metric in metrics
            if (rows := table[table["metric"] == metric])[[value, "value"]].any(axis=None)
            and not (metric == "seat_gap" and terms.has_alike_seats)
        ]
        ties = table[table["metric"] == "tie"].assign(panel=titles["tie"])
        return pd.concat(parts or [ties])


def level_charts(game: Description, levels: pd.DataFrame, focus: int) -> Iterator[Chart]:
    """Chart how well each kind of player does in a game with no rivals, and how long it takes."""
    score, length = (
        tr("Mean {unit}", unit=units(each)) for each in (game.terms.score, game.terms.step)
    )
    for topic, metric, panel in (
        ("levels", game.aim(focus), score if game.for_points else tr("Games won")),
        ("lengths", "length", length),
    ):
        rows = levels[levels["metric"] == metric]
        frame = rows.assign(panel=panel, x=rows["players"], series=rows["strategy"].map(translated))
        draw = partial(plot, frame=frame, x_label=tr("players"))
        yield Chart(topic, _captioned(), draw, table="levels")


def small_charts(result: ResultData) -> Iterator[Exhibit]:
    """The chart beside each finding of the first pages."""
    for part in result.document.get("by_game", ()):
        if (table := result.tables.get(f"{part['game']}-first-page")) is not None:
            for number, rows in table.groupby("finding"):
                draw, axis = partial(panels.bars, frame=rows.assign(panel="")), rows["axis"].iloc[0]
                name = f"{part['game']}-finding-{number}"
                yield Exhibit(name, axis, "", draw, language=result.language, is_small=True)


def first_pages(result: ResultData, pictures: Mapping[str, Pictures]) -> Iterator[DrawnFirstPage]:
    """Put each game's first page together. Reports that an earlier version stored have none."""
    for part in result.document.get("by_game", ()):
        if not (page := part.get("first_page")):
            continue
        points, marks = [], set[str]()
        for number, text in enumerate(page["findings"], 1):
            table = result.tables[f"{part['game']}-first-page"]
            rows = table[table["finding"] == number]
            picture = pictures[f"{part['game']}-finding-{number}"].narrow
            points.append(ChartedFinding(text, rows["axis"].iloc[0], picture))
            marks |= set(rows.dropna(axis="columns", how="all").columns)
        yield DrawnFirstPage(
            page["title"], page["about"], points, page["advice"], page["limits"], marks
        )
