"""What one game's tables say, in words."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from analyzer.studies.balance import flaws
from analyzer.studies.balance.claim_findings import claim_findings
from analyzer.studies.balance.evidence import STORY_GAMES, Evidence, variants_of
from analyzer.studies.balance.wording import Finding, at_counts, by_count, span
from analyzer.words import in_words, plural
from reports.numbers import format_columns

_EFFECTS = {
    "unfinished": "unfinished games",
    "comeback": "comebacks",
    "skill_edge": "an expert's edge",
    "length": "the length",
    "empty_handed": "players who take nothing",
    "tie": "ties",
}
_FLAW_WEIGHT = 10


def findings(evidence: Evidence, tables: Mapping[str, pd.DataFrame]) -> list[Finding]:
    """The most important first."""
    writer = _Writer(evidence, tables)
    found = [*writer.best_counts(), writer.seats(), *writer.endings(), writer.empty_hands()]
    found += [writer.skill(), writer.dominance(), writer.comebacks(), writer.deciders()]
    found += [*writer.specials(), writer.length(), *writer.board()]
    if "claims" in tables:
        found += claim_findings(evidence.plan, tables["claims"], tables["checks"])
    return sorted(found, key=lambda finding: -finding.weight)


class _Writer:
    def __init__(self, evidence: Evidence, tables: Mapping[str, pd.DataFrame]) -> None:
        self.evidence, self.tables, self.plan = evidence, tables, evidence.plan
        self.game, self.excesses = self.plan.game, flaws.excesses(tables["metrics"])
        self.simulations = [
            self.plan.command(each, "simulate", "--details") for each in self.plan.tables
        ]

    def rows(self, metric: str) -> pd.DataFrame:
        return self.tables["metrics"][self.tables["metrics"]["metric"] == metric]

    def flawed(self, metric: str) -> pd.DataFrame:
        return self.excesses[(self.excesses["metric"] == metric) & (self.excesses["least"] > 0)]

    def judged(self, metric: str, finding: Finding) -> Finding:
        """With its cure and its weight, if the metric is clearly past its limit."""
        flawed = self.flawed(metric)
        if flawed.empty:
            return finding
        target = flaws.LIMITS[metric].target(metric)
        return finding._replace(
            cure=self._cure(list(flawed["players"]), target),
            weight=_FLAW_WEIGHT + flawed["least"].max(),
        )

    def _cure(self, counts: list[int], target: str) -> str:
        words = ["analyzer", "suggest", self.game.name, "--target", target, "--strategy", "expert"]
        words += [word for count in counts for word in ("--players", str(count))]
        wider = ["options", "bonus", "specials"] if self.game.deck_knobs else []
        words += [word for each in wider for word in ("--vary", each)]
        return shlex.join(words + self.plan.focus.rule_arguments())

    def best_counts(self) -> Iterator[Finding]:
        counts, best = (
            [table.players for table in self.plan.tables],
            flaws.best_counts(self.tables["metrics"]),
        )
        if len(counts) == 1:
            return
        by_flaws: dict[str, list[int]] = {}
        for count in counts:
            names = [
                limit.flaw
                for name, limit in flaws.LIMITS.items()
                if count in set(self.flawed(name)["players"])
            ]
            by_flaws.setdefault(in_words(names or ["no clear flaw"]), []).append(count)
        text = " ".join(
            f"{at_counts(alike).capitalize()} it has {names}." for names, alike in by_flaws.items()
        )
        if best == counts:
            yield Finding(
                "No player count is shown to work better than another.",
                text,
                "metrics",
                self.simulations,
            )
            return
        why = (
            "no clear flaw"
            if set(best) <= set(by_flaws.get("no clear flaw", ()))
            else "the mildest flaws"
        )
        headline = f"{self.game.title} works best {at_counts(best)}, where it has {why}."
        yield Finding(headline, text, "metrics", self.simulations, weight=2)

    def seats(self) -> Finding:
        gaps, flawed, seats = self.rows("seat_gap"), self.flawed("seat_gap"), self.tables["seats"]
        text = f"Among experts, the best seat's win share less the worst's is {by_count(gaps)}."
        limit = flaws.LIMITS["seat_gap"].bound
        if not flawed.empty:
            unequal = seats[seats["players"].isin(flawed["players"])]
            best = unequal.loc[unequal.groupby("players")["win_share"].idxmax()]
            who = "The first player" if (best["seat"] == 0).all() else "One seat"
            headline = (
                f"{who} has an advantage {at_counts(flawed['players'])}: "
                f"{span(100 * flawed['value'], '.0f')} points of win share over the worst seat."
            )
            shares = [
                f"seat {row['seat']} of {row['players']} wins "
                f"{format_columns(row, 'win_share', 'rate')}"
                for row in best.to_dict("records")
            ]
            text += f" Counting from 0, {in_words(shares)}."
        elif (gaps["value_high"] < limit).all():
            headline = (
                f"The seats are fair: none is {100 * limit:g} points of win share ahead of another."
            )
        else:
            headline = (
                "No seat is shown to have an advantage that matters, but more games may find one."
            )
        return self.judged("seat_gap", Finding(headline, text, "seats", self.simulations, weight=1))

    def endings(self) -> Iterator[Finding]:
        ties, unfinished = self.rows("tie"), self.rows("unfinished")
        text = f"Among experts, the win is shared in {by_count(ties)}."
        if unfinished["value"].any():
            headline = (
                f"{span(unfinished['value']).capitalize()} of games among experts never finish."
            )
            detail = f"The game runs out with no winner in {by_count(unfinished)}."
            yield self.judged("unfinished", Finding(headline, detail, "metrics", self.simulations))
        else:
            text += " No game was unfinished."
        headline = f"{span(ties['value']).capitalize()} of games end in a tie."
        yield self.judged("tie", Finding(headline, text, "metrics", self.simulations))

    def empty_hands(self) -> Finding:
        rows, prize = self.rows("empty_handed"), self.game.prize
        worst: Any = rows.iloc[int(rows["value"].argmax())]
        headline = (
            f"At {worst['players']} players, about {worst['value']:.0%} of players get no {prize} "
            "all game."
        )
        text = f"Even among experts, a player scores with no {prize} in {by_count(rows)}."
        return self.judged("empty_handed", Finding(headline, text, "metrics", self.simulations))

    def skill(self) -> Finding:
        ladder, edges = self.tables["ladder"], self.rows("skill_edge")
        top = ladder[(ladder["strategy"] == "expert") & (ladder["opponent"] == "novice")]
        is_clear = (edges["value_low"] > flaws.LIMITS["skill_edge"].bound).all()
        start = "Skill matters: one" if is_clear else "One"
        headline = f"{start} expert among novices wins {span(top['win_share'])} of games."
        rungs = ladder[
            (ladder["players"] == self.plan.focus.players) & ~ladder.index.isin(top.index)
        ]
        steps = [
            f"{row['strategy']} among {row['opponent']} wins "
            f"{format_columns(row, 'win_share', 'rate')}"
            for row in rungs.to_dict("records")
        ]
        text = (
            "That is more than a fair share by "
            f"{by_count(edges.assign(**_as_difference(edges)), 'difference')}. Rung by rung at "
            f"{self.plan.focus.players} players, {in_words(steps)}."
        )
        commands = [
            self.plan.command(batch.group[0], "simulate", games=batch.games)
            for batch, _ in self.evidence.played
            if batch.is_mixed
            and (
                batch.kind == "main"
                or (batch.kind, batch.players) == ("skill", self.plan.focus.players)
            )
        ]
        return self.judged("skill_edge", Finding(headline, text, "ladder", commands))

    def dominance(self) -> Finding:
        documents = [each.document for each in self.evidence.tournaments]
        upsets = {
            (one, each["players"])
            for each in documents
            for one, other in each["beats"]
            if other == "expert"
        }
        dominant = [each["players"] for each in documents if each["dominant"] == "expert"]
        headline = "No simple way to play is shown to beat a table of experts."
        text = "Each strategy was played among players of each other one."
        if dominant:
            text += f" The all-round expert beats every other {at_counts(dominant)}."
        if unsettled := [each["players"] for each in documents if not each["dominant"]]:
            text += f" None is shown to beat all the others {at_counts(unsettled)}."
        if cyclic := [each["players"] for each in documents if each["cycles"]]:
            text += f" Some beat each other in a ring {at_counts(cyclic)}."
        commands = [
            shlex.join(
                ["analyzer", "tournament", self.game.name, "--players", str(table.players)]
                + [
                    "--games",
                    str(self.plan.pair_games),
                    "--seed",
                    str(self.plan.seed),
                    *table.rule_arguments(),
                ]
            )
            for table in self.plan.tables
        ]
        if not upsets:
            return Finding(headline, text, "strategies", commands)
        name, players = min(upsets)
        headline = (
            f"{in_words(sorted({one for one, _ in upsets}))} beats a table of experts "
            f"{at_counts(n for _, n in upsets)}."
        )
        text += (
            " The expert was fitted to the printed rules, so the other findings may understate "
            "good play."
        )
        table = next(each for each in self.plan.tables if each.players == players).among(
            name, "expert"
        )
        cure = table.command(
            "suggest", "--target", f"win_share[{name}]<{1 / players:.3f}", "--vary", "options"
        )
        return Finding(headline, text, "strategies", commands, cure, _FLAW_WEIGHT)

    def comebacks(self) -> Finding:
        rows, unit, focus = self.rows("comeback"), self.game.score_unit, self.plan.focus
        number, deficit = self.evidence.biggest_comeback
        text = (
            f"Winners come from behind at halfway in {by_count(rows)}. They are still behind "
            f"before the last {self.game.step_unit[:-1]} in "
            f"{by_count(self.rows('late_comeback'))}. The biggest comeback in the first "
            f"{plural(min(self.plan.games, STORY_GAMES), 'game')} of {focus.players} players was "
            f"from {plural(deficit, unit[:-1])} behind, in game {number}."
        )
        replay = f"{focus.replay_command(self.plan.seed, number)}  # the biggest comeback"
        headline = f"{span(rows['value']).capitalize()} of wins come from behind at halfway."
        return Finding(headline, text, "leader", [*self.simulations, replay])

    def deciders(self) -> Finding:
        rows, step = self.rows("one_step_decides"), self.game.step_unit[:-1]
        what = f"one {self.game.prize}" if self.game.has_bonus else f"one {step}"
        headline = f"{what.capitalize()} decides {span(rows['value'])} of games"
        text = f"Without their best {step}, the winner would have been passed in {by_count(rows)}."
        if self.game.has_bonus:
            bonus = self.rows("bonus_decides")
            headline += f", and the end bonus {span(bonus['value'])}"
            text += f" The bonus gives the win to someone who was behind in {by_count(bonus)}."
        return Finding(f"{headline}.", text, "metrics", self.simulations)

    def specials(self) -> Iterator[Finding]:
        effects, focus = self.tables["effects"], self.plan.focus.players
        for name in self.game.omissions:
            label = f"without {name}"
            rows = effects[(effects["variant"] == label) & effects["metric"].isin(list(_EFFECTS))]
            matters = (rows["unit"] != "rate") | (rows["difference"].abs() >= self.plan.margin)
            clear = rows[rows["clear"] & matters]
            moved = [metric for metric in _EFFECTS if metric in set(clear["metric"])]
            sentences = [
                f"{_EFFECTS[metric].capitalize()}: "
                f"{by_count(part, 'difference', part['unit'].iloc[0])}."
                for metric in moved[:3]
                for part in [rows[rows["metric"] == metric]]
            ]
            here = {
                row["metric"]: row for row in clear[clear["players"] == focus].to_dict("records")
            }
            changes = [
                f"{'raises' if here[metric]['difference'] > 0 else 'lowers'} {_EFFECTS[metric]}"
                for metric in moved[:3]
                if metric in here
            ]
            headline = (
                f"At {focus} players, leaving out {name} "
                f"{in_words(changes or ['makes no clear change that matters'])}."
            )
            variant = variants_of(self.plan)[label]
            commands = [
                self.plan.command(each, "compare", "basic", variant, "--details")
                for each in self.plan.tables
            ]
            text = " ".join(
                [f"The same deals were played with {name} as an ordinary piece.", *sentences]
            )
            yield Finding(headline, text, "effects", commands)

    def length(self) -> Finding:
        unit, focus = self.game.step_unit, self.plan.focus
        low, middle, high = (self.rows(f"length_p{percent}") for percent in (5, 50, 95))
        ranges = [
            f"{least:g} to {most:g} at {players}"
            for least, most, players in zip(
                low["value"], high["value"], low["players"], strict=True
            )
        ]
        text = (
            f"The mean is {by_count(self.rows('length'), unit=unit)}. From the 5th to the 95th "
            f"percentile, games last {in_words(ranges)} players. Game "
            f"{self.evidence.typical_game} of {focus.players} players is a typical one."
        )
        replay = (
            f"{focus.replay_command(self.plan.seed, self.evidence.typical_game)}  # a typical game"
        )
        headline = (
            f"The median game lasts {span(middle['value'], 'g').removeprefix('about ')} {unit}."
        )
        return Finding(headline, text, "lengths", [*self.simulations, replay])

    def board(self) -> Iterator[Finding]:
        if "board" in self.tables:
            cells, focus = self.tables["board"], self.plan.focus
            most, least = (cells.sort_values("rate").iloc[at] for at in (-1, 0))
            side = round(len(cells) ** 0.5)
            places = [
                "row {}, column {}".format(*divmod(int(each["cell"]), side))
                for each in (most, least)
            ]
            headline = (
                f"A cell ends up in a {self.game.prize} in {span(cells['rate'])} of games, by "
                "where it lies."
            )
            text = (
                f"Among {focus.players} experts, the most seen was at {places[0]}, and the fewest "
                f"at {places[1]}, counting from 0. Cells that are close in the chart may differ "
                "by chance."
            )
            words = ["analyzer", "balance", self.game.name, "--players", str(focus.players)]
            words += [
                "--games",
                str(self.plan.games),
                "--seed",
                str(self.plan.seed),
                *focus.rule_arguments(),
            ]
            yield Finding(headline, text, "board", [shlex.join(words)])


def _as_difference(rows: pd.DataFrame) -> dict[str, Any]:
    return {f"difference{end}": rows[f"value{end}"] for end in ("", "_low", "_high")}
