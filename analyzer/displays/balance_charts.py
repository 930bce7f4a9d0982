"""The charts of one game's evidence."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from analyzer.displays.compare import FOREST_CAPTION
from analyzer.games import load_game
from analyzer.model.parts import Terms
from analyzer.studies.balance.claim_findings import CLAIMS, DECISIVE
from analyzer.studies.balance.flaws import LIMITS
from analyzer.studies.balance.headlines import variant_label
from analyzer.studies.balance.master_findings import COMPARED
from analyzer.studies.balance.phrases import among, units
from analyzer.studies.sentences import counts
from reports.charts import panels, shares, strategy_charts
from reports.charts.bars import bars
from reports.exhibits import WHISKERS
from reports.language import paragraph, phrase, tr, translated
from reports.number_format import widest_reach

_CLAIM_PANELS = {
    "fewer_comebacks": phrase("{rule}: comebacks (claimed: fewer)"),
    "favours_skill": phrase("{rule}: the better player's wins (claimed: more)"),
}
_PANELS = {
    "unfinished": phrase("Unfinished games"),
    "seat_gap": phrase("Best seat less worst"),
    "empty_handed": phrase("Players who take nothing"),
    "tie": phrase("Tied games"),
    "skill_edge": phrase("An expert's edge over novices"),
    "comeback": phrase("Wins from behind at halfway"),
    "late_comeback": phrase("Wins from behind at the end"),
    "one_step_decides": phrase("Decided by one {decider}"),
    "bonus_decides": phrase("Decided by the bonus"),
    "length": phrase("Length ({unit})"),
}
_EFFECTS = ("comeback", "skill_edge", "length", "unfinished", "empty_handed", "tie")
_CARD_PANELS = {
    "opening_wins": phrase("Wins with it in the first hand"),
    "takes_pot": phrase("How often it takes a pot"),
    "kept": phrase("How often it is kept to the end"),
    "taker_wins": phrase("Its taker's wins"),
    "points_share": phrase("Share of the winners' {unit}"),
}
_MOST_PRIZES_DRAWN = 16
_OWN_SCALES = phrase("Each panel has its own scale.")
_WIDENED = phrase(
    "Lines are 95% intervals, widened for the number of comparisons and, among masters, for their "
    "learning. A filled mark is clearly beyond the grey margin."
)


class Chart(NamedTuple):
    topic: str
    caption: str
    draw: Callable[..., None]
    title: str = ""  # where no finding gives it one. With neither, it is left out.
    table: str = ""


def _captioned(*sentences: str) -> str:
    return paragraph(*sentences, tr(WHISKERS))


class Charts:
    def __init__(
        self, game: str, terms: Terms, tables: Mapping[str, pd.DataFrame], focus: int, margin: float
    ) -> None:
        self.game, self.terms, self.tables = game, terms, tables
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

    def _forest(self, table: pd.DataFrame, verdict: str, series: Any, **more: Any) -> Any:
        frame = panels.valued(table, "adjusted_difference", "difference")
        frame = frame.assign(unit="rate", clear=frame[verdict].isin(DECISIVE), **more)
        frame = self._with_series(frame, series)
        return partial(panels.forest, frame=frame, columns=2, margin=self.margin)

    def claims(self) -> Iterator[Chart]:
        measures = tr(
            "The change from the rules as given in wins from behind, and in the wins of one strong "
            "player among novices."
        )
        for topic, who, title in (
            ("master-claims", self.masters, ""),
            ("claims", self.experts, tr("The same claims among experts")),
        ):
            if (table := self.tables.get(topic)) is None:
                continue
            named = zip(table["claim"], map(translated, table["variant"]), strict=True)
            more = {
                "panel": [tr(_CLAIM_PANELS[claim], rule=rule) for claim, rule in named],
                "row": [counts([count]) for count in table["players"]],
            }
            if who == self.masters and "least_by_player" in table:
                more |= {
                    "least": list(table["least_by_player"]),
                    "most": list(table["most_by_player"]),
                }
            draw = self._forest(table, "main_verdict", who, **more)
            yield Chart(topic, paragraph(measures, tr(_WIDENED)), draw, title)
        yield self._checks()

    def _checks(self) -> Chart:
        prefix = "master-" if "least_by_player" in self.tables["claims"] else ""
        claims, checks = (
            self.tables[prefix + name][self.tables[prefix + name]["players"] == self.focus]
            for name in ("claims", "checks")
        )
        is_deck, by_masters = checks["kind"] == "deck", checks["kind"].isin(["main", "measure"])
        decks = tr("{decks} plausible decks", decks=checks.loc[is_deck, "check"].nunique())
        named = zip(checks["claim"], map(translated, checks["variant"]), strict=True)
        kinds = [self.masters, tr("other kinds of player")]
        draw = self._forest(
            checks,
            "verdict",
            pd.Categorical([kinds[not (each and prefix)] for each in by_masters], kinds),
            panel=[f"{rule}: {tr(CLAIMS[claim])}?" for claim, rule in named],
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
        cards, unit = self.tables["cards"], units(self.terms.score)
        prizes = cards[cards["kind"] == "prize"]
        if len(prizes) > _MOST_PRIZES_DRAWN and "points_share" in cards:
            least = prizes["points_share"].abs().nsmallest(len(prizes) - _MOST_PRIZES_DRAWN)
            cards = cards.drop(least.index)
        parts = [
            panels.valued(cards.dropna(subset=name), name).assign(
                panel=tr(title, unit=unit), fair=1 / self.focus if name.endswith("wins") else None
            )
            for name, title in _CARD_PANELS.items()
            if name in cards
        ]
        if not parts:
            return
        frame = pd.concat([each.astype({"fair": float}) for each in parts])
        frame = frame.assign(row=frame["label"], unit="rate")
        caption = _captioned(
            tr(
                "A card's taker may win for other reasons too, since whoever scores at all wins "
                "more than a fair share. Shares overlap, and count all the copies of a card."
            )
        )
        title = tr("Card by card, among {players} masters", players=self.focus)
        yield Chart("cards", caption, partial(bars, frame=frame, columns=3), title)

    def luck(self) -> Iterator[Chart]:
        frame = panels.valued(self.tables["luck"], "steps")
        frame = frame.assign(panel=tr("Steps of skill"), row=frame["variant"].map(variant_label))
        caption = _captioned(tr("Each step wins twice as often as the one below it."))
        title = tr(
            "Steps from random play to the master, at {players} players",
            players=frame["players"].iloc[0],
        )
        yield Chart("luck", caption, partial(bars, frame=frame), title)

    def _by_players(self, rows: pd.DataFrame) -> Any:
        limits = {name: limit.bound for name, limit in LIMITS.items() if limit.side > 0}
        frame = rows.assign(x=rows["players"], harmless=rows["metric"].map(limits))
        return partial(panels.lines, frame=frame, x_label=tr("players"))

    def beside_masters(self) -> Iterator[Chart]:
        both = pd.concat(
            self._with_series(self.tables[name], who)
            for name, who in (("metrics", self.experts), ("master-metrics", self.masters))
        )
        rows = self._panelled(both.reset_index(), [*COMPARED, "length"], "value")
        yield Chart("master-metrics", _captioned(tr(_OWN_SCALES)), self._by_players(rows))
        if "master-seats" in self.tables and "score" in self.tables["ladder"]:
            seats = panels.valued(self.tables["master-seats"], "score")
            frame = seats.assign(panel=tr("Score"), unit="count", x=seats["seat"] + 1)
            frame = self._with_series(frame, (counts([count]) for count in seats["players"]))
            draw = partial(panels.lines, frame=frame, x_label=tr("seat"))
            yield Chart("master-seats", _captioned(tr("Tables of masters.")), draw)

    def gains(self) -> Iterator[Chart]:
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
        names = [name for name in _PANELS if name != "length"]
        rows = self._panelled(
            self._with_series(self.tables["metrics"], self.experts), names, "value"
        )
        yield Chart("metrics", _captioned(tr(_OWN_SCALES)), self._by_players(rows))

        seats = self._with_series(self.tables["seats"], self.experts, "variant")
        yield Chart(
            "seats",
            _captioned(tr("Tables of experts."), tr("Shared wins are split.")),
            partial(shares.win_shares, frame=seats.assign(seat=seats["seat"] + 1), by="seat"),
            tr("The seats are alike by the rules") * self.terms.has_alike_seats,
        )

        ladder = self._with_series(self.tables["ladder"], self.rungs)
        if "score" in ladder:
            frame = panels.valued(ladder, "score")
            frame = frame.assign(panel=tr("The stronger player's score"), unit="count")
        else:
            frame = panels.valued(ladder, "win_share").assign(fair=1 / ladder["players"])
            frame = frame.assign(panel=tr("The stronger player's win share"), unit="rate")
        draw = partial(panels.lines, frame=frame.assign(x=frame["players"]), x_label=tr("players"))
        yield Chart("ladder", _captioned(tr("One stronger player takes each seat in turn.")), draw)

        pairs = self.tables["strategies"][self.tables["strategies"]["opponent"] == "expert"]
        pairs = pairs.assign(strategy=pairs["strategy"].map(translated))
        caption = _captioned(tr("The win share of one such player among experts."))
        yield Chart("strategies", caption, partial(strategy_charts.among_experts, pairs=pairs))

    def leader(self) -> Iterator[Chart]:
        leader = panels.valued(self.tables["leader"], "leader_wins")
        frame = leader.assign(
            panel=tr("The leader's chance to win, with shared wins split"),
            unit="rate",
            x=leader["percent_played"],
        )
        frame = self._with_series(frame, (counts([count]) for count in leader["players"]))
        caption = _captioned(
            tr("Joint leaders share the lead."),
            tr("At 100% the end bonus is still to come.") * self.terms.has_bonus,
        )
        draw = partial(panels.lines, frame=frame, x_label=tr("% of the game played"))
        yield Chart("leader", caption, draw)

    def effects(self) -> Iterator[Chart]:
        effects = self._panelled(self.tables["effects"], _EFFECTS, "baseline")
        frame = effects.assign(row=[counts([count]) for count in effects["players"]])
        frame = self._with_series(frame, map(translated, effects["variant"]))
        yield Chart("effects", tr(FOREST_CAPTION), partial(panels.forest, frame=frame, columns=3))

    def lengths(self) -> Iterator[Chart]:
        frame = self._with_series(self.tables["lengths"], self.experts, "variant")
        draw = partial(shares.distribution, frame=frame, of="length", unit=units(self.terms.step))
        yield Chart("lengths", _captioned(tr("Tables of experts.")), draw)

    def board(self) -> Iterator[Chart]:
        if rates := load_game(self.game).event_rates:
            rows, columns = divmod(self.tables["board"]["cell"], rates.row_stride)
            cells = self.tables["board"].assign(row=rows, column=columns)
            caption = tr(
                "The percentage of games of {players} experts in which each cell was part of a "
                "{prize}. Each is within {reach}.",
                players=cells["players"].iloc[0],
                prize=translated(self.terms.prize),
                reach=widest_reach(cells, "rate"),
            )
            yield Chart("board", caption, partial(panels.board, cells=cells))

    def _panelled(self, table: pd.DataFrame, metrics: Sequence[str], value: str) -> pd.DataFrame:
        """The rows of these metrics, in this order, without those that the game never has."""
        terms = self.terms
        words = {
            "unit": units(terms.step),
            "decider": translated(terms.prize if terms.has_bonus else terms.step),
        }
        parts = [
            rows.assign(panel=tr(_PANELS[metric], **words))
            for metric in metrics
            if (rows := table[table["metric"] == metric])[[value, "value"]].any(axis=None)
            and not (metric == "seat_gap" and terms.has_alike_seats)
        ]
        ties = table[table["metric"] == "tie"].assign(panel=tr(_PANELS["tie"]))
        return pd.concat(parts or [ties])
