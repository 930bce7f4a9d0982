"""What one game's tables say, in words."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import pandas as pd

from analyzer.common.text import command_line, in_words, plural
from analyzer.stats.estimates import ERROR_RATE
from analyzer.stats.metrics import PERCENTILES
from analyzer.studies.balance import flaws
from analyzer.studies.balance.claim_findings import claim_findings
from analyzer.studies.balance.evidence import SCANNED_GAMES, Evidence
from analyzer.studies.balance.master_findings import master_finding
from analyzer.studies.balance.points_findings import points_findings
from analyzer.studies.balance.weaknesses import weakness_finding
from analyzer.studies.changes import WORDS, is_same_game
from analyzer.studies.sentences import Figures, Finding, at_counts, by_count, span

_EFFECTS = ("unfinished", "comeback", "skill_edge", "length", "empty_handed", "tie")
_FLAW_WEIGHT = 10


def findings(evidence: Evidence, tables: Mapping[str, pd.DataFrame]) -> list[Finding]:
    """The most important first."""
    writer = _Writer(evidence, tables)
    game = evidence.plan.game
    by_wins, has_standings = not game.for_points, "comeback" not in game.lacks
    found = [*writer.best_counts()]
    found += [writer.seats()] if by_wins else points_findings(evidence, tables)
    found += [*writer.endings(), *([writer.empty_hands()] if has_standings else [])]
    found += [writer.skill(), writer.dominance()] if by_wins else []
    found += [writer.comebacks(), writer.deciders()] if has_standings else []
    found += [*writer.specials(), writer.length(), *writer.board()]
    if evidence.weaknesses:
        masters = [samples[0] for samples in evidence.of_masters().of("main")]
        found.append(weakness_finding(evidence.plan, evidence.weaknesses, masters))
    if "claims" in tables:
        found += claim_findings(evidence.plan, tables["claims"], tables["checks"])
    if "master-metrics" in tables:
        found.append(master_finding(evidence.plan, tables))
    return sorted(found, key=lambda finding: -finding.weight)


class _Writer:
    def __init__(self, evidence: Evidence, tables: Mapping[str, pd.DataFrame]) -> None:
        self.evidence, self.tables, self.plan = evidence, tables, evidence.plan
        self.game, self.focus = self.plan.game, self.plan.focus
        self.prize = self.game.terms.prize
        self.step, self.excesses = self.game.terms.step, flaws.excesses(tables["metrics"])
        self.upsets = [
            (one, each.players)
            for each in evidence.tournaments
            for one, other in each.beats
            if other == self.game.expert.name and not self.game.for_points
        ]
        self.simulations = [
            self.plan.command(each, "simulate", "--details") for each in self.plan.tables
        ]

    def _rows(self, metric: str) -> pd.DataFrame:
        return self.tables["metrics"][self.tables["metrics"]["metric"] == metric]

    def _figures(self, **labels: str) -> dict[str, dict[str, str]]:
        return {label: by_count(self._rows(metric)) for metric, label in labels.items()}

    def _flawed(self, metric: str) -> pd.DataFrame:
        return self.excesses[(self.excesses["metric"] == metric) & (self.excesses["least"] > 0)]

    def _command(self, name: str, counts: Iterable[int], *more: object) -> str:
        """For the commands that take no line-up."""
        players = [word for count in counts for word in ("--players", count)]
        words = ["analyzer", name, self.game.typed, *more, *players, *self.focus.rule_arguments()]
        return command_line(*words)

    def _judged(self, metric: str, finding: Finding) -> Finding:
        """With its cure and its weight, if the metric is clearly past its limit."""
        flawed = self._flawed(metric)
        if flawed.empty:
            return finding
        words = [
            "--target",
            flaws.LIMITS[metric].target(metric),
            "--strategy",
            self.game.expert.name,
        ]
        # An option that was set may be the cause, and is searched only if it is named.
        wider = [key for key in self.focus.changed_options if key not in self.game.readings]
        if self.game.decks:
            wider += reversed(list(self.game.decks.changes(self.focus.deck)))
        for each in ["options", *wider] if wider else []:
            words += ["--vary", each]
        if self.focus.learn_games is not None:
            words += ["--learn-games", str(self.focus.learn_games)]
        cure = self._command("suggest", flawed["players"], *words) if self.game.options else ""
        text = f"{finding.text} We call it a flaw {flaws.LIMITS[metric].words}.".strip()
        return replace(finding, text=text, cure=cure, weight=_FLAW_WEIGHT + flawed["least"].max())

    def _about(self, metric: str, headline: str, text: str, figures: Figures) -> Finding:
        return self._judged(metric, Finding(headline, text, figures, "metrics", self.simulations))

    def best_counts(self) -> Iterator[Finding]:
        counts = [table.players for table in self.plan.tables]
        best = flaws.best_counts(self.tables["metrics"])
        by_flaws: dict[str, list[int]] = {}
        for count in counts:
            names = [
                limit.flaw
                for name, limit in flaws.LIMITS.items()
                if count in set(self._flawed(name)["players"])
            ]
            if any(players == count for _, players in self.upsets):
                names.append("a simple way to beat experts")
            by_flaws.setdefault(in_words(names or ["no clear flaw"]), []).append(count)
        text = " ".join(
            f"{at_counts(alike).capitalize()} it has {names}." for names, alike in by_flaws.items()
        )
        if best != counts:
            is_clean = set(best) <= set(by_flaws.get("no clear flaw", ()))
            why = "no clear flaw" if is_clean else "the mildest flaws"
            headline = f"{self.game.title} works best {at_counts(best)}, where it has {why}."
            yield Finding(headline, text, {}, "metrics", self.simulations, weight=_FLAW_WEIGHT - 1)
        elif len(counts) > 1:
            headline = "No player count is shown to work better than another."
            yield Finding(headline, text, {}, "metrics", self.simulations)

    def seats(self) -> Finding:
        gaps, flawed, seats = self._rows("seat_gap"), self._flawed("seat_gap"), self.tables["seats"]
        # No limit shields this from chance, so it allows for all the figures that are judged.
        strict = ERROR_RATE / len(self.excesses)
        is_unequal = [each[0].seat_gap(strict).side_of(0) > 0 for each in self.evidence.of("main")]
        unequal = gaps[is_unequal] if flawed.empty else flawed
        limit = flaws.LIMITS["seat_gap"].bound
        if (gaps["value_high"] < limit).all():
            headline = (
                f"The seats are fair: none wins {100 * limit:g} games in 100 more than another."
            )
        elif unequal.empty:
            headline = "These games do not show whether the seats differ by enough to matter."
        else:
            rows = seats[seats["players"].isin(unequal["players"])].sort_values("win_share")
            is_first = (rows.drop_duplicates("players", keep="last")["seat"] == 0).all()
            headline = (
                f"{'The first player' if is_first else 'One seat'} has an advantage "
                f"{at_counts(unequal['players'])}: {span(100 * unequal['value'], '.0f')} more wins "
                "in 100 games than the worst seat."
            )
        figures = self._figures(seat_gap="Best seat's win share less the worst's")
        figures["First player's win share"] = by_count(seats[seats["seat"] == 0], "win_share")
        return self._judged(
            "seat_gap", Finding(headline, "", figures, "seats", self.simulations, weight=1)
        )

    def endings(self) -> Iterator[Finding]:
        ties, unfinished = self._rows("tie"), self._rows("unfinished")
        if any_unfinished := unfinished["value"].any():
            headline = (
                f"{span(unfinished['value']).capitalize()} of games among experts never finish."
            )
            text = "The game runs out before anyone has won."
            yield self._about("unfinished", headline, text, self._figures(unfinished="Unfinished"))
        headline = f"{span(ties['value']).capitalize()} of games among experts end in a tie."
        text = "" if any_unfinished else "No game was unfinished."
        yield self._about("tie", headline, text, self._figures(tie="Shared wins"))

    def empty_hands(self) -> Finding:
        flawed = self._flawed("empty_handed")
        rows = self._rows("empty_handed") if flawed.empty else flawed
        headline = (
            f"{span(rows['value']).capitalize()} of players take no {self.prize} all game "
            f"{at_counts(rows['players'])}."
        )
        text = "This is at a table of experts."
        return self._about(
            "empty_handed", headline, text, self._figures(empty_handed="Players who take nothing")
        )

    def skill(self) -> Finding:
        ladder = self.tables["ladder"]
        rungs = ladder.groupby(ladder["strategy"] + " among " + ladder["opponent"], sort=False)
        is_clear = (self._rows("skill_edge")["value_low"] > flaws.LIMITS["skill_edge"].bound).all()
        pair = " among ".join(each.name for each in self.focus.skill_table().strategies)
        shares = span(rungs.get_group(pair)["win_share"])
        headline = (
            f"{'Skill matters: one' if is_clear else 'One'} expert among novices wins {shares} of "
            "games."
        )
        figures = {f"One {rung}": by_count(rows, "win_share") for rung, rows in rungs}
        figures["A fair share"] = {
            f"{n} players": f"{100 / n:.3g}%" for n in ladder["players"].unique()
        }
        commands = [
            self.plan.command(batch.group[0], "simulate", games=batch.games)
            for batch, _ in self.evidence.played
            if batch.is_mixed and batch.kind in ("main", "skill")
        ]
        return self._judged("skill_edge", Finding(headline, "", figures, "ladder", commands))

    def dominance(self) -> Finding:
        results = {each.players: each for each in self.evidence.tournaments}
        size = "--games", self.plan.pair_games, "--seed", self.plan.seed
        commands = [self._command("tournament", [count], *size) for count in results]
        text = "Each strategy was played among players of each other one."
        if cyclic := [count for count, each in results.items() if each.cycles]:
            text += f" Some beat each other in a ring {at_counts(cyclic)}."
        winners = {
            f"{count} players": each.dominant or "none shown" for count, each in results.items()
        }
        figures = {"The strategy that beats all others": winners}
        if not self.upsets:
            headline = "No simple way to play is shown to beat a table of experts."
            return Finding(headline, text, figures, "strategies", commands)
        names, counts = (sorted(set(part)) for part in zip(*self.upsets, strict=True))
        headline = f"A table of experts is beaten by {in_words(names)} {at_counts(counts)}."
        if self.game.expert.weights:
            text += " The expert was fitted to the printed rules, so it may not play these well."
        name, players = self.upsets[0]
        table = next(each for each in self.plan.tables if each.players == players)
        table = table.one_among(self.game.strategies[name], self.game.expert)
        cure = table.command(
            "suggest", "--target", f"win_share[{name}]<{1 / players:.3f}", "--vary", "options"
        )
        return Finding(headline, text, figures, "strategies", commands, cure, _FLAW_WEIGHT)

    def comebacks(self) -> Finding:
        (number, deficit), unit = self.evidence.biggest_comeback, self.game.terms.score
        text = (
            "The biggest comeback in the first "
            f"{plural(min(self.plan.games, SCANNED_GAMES), 'game')} of {self.focus.players} "
            f"players was from {plural(deficit, unit)} behind."
        )
        figures = self._figures(
            comeback="Wins from behind at halfway",
            late_comeback=f"From behind before the last {self.step}",
            deficit=f"Winner's deepest deficit, in {unit}s, on average",
        )
        replay = f"{self.focus.replay_command(self.plan.seed, number)}  # the biggest comeback"
        headline = (
            f"{span(self._rows('comeback')['value']).capitalize()} of wins come from behind at "
            "halfway."
        )
        if not deficit:
            return Finding(headline, "", figures, "leader", self.simulations)
        return Finding(headline, text, figures, "leader", [replay, *self.simulations])

    def deciders(self) -> Finding:
        headline = (
            f"One {self.step} decides {span(self._rows('one_step_decides')['value'])} of games"
        )
        figures = self._figures(one_step_decides=f"Winners who needed their best {self.step}")
        text = (
            f"Without what that {self.step} brought, the winner would have ended level with "
            "someone, or behind."
        )
        if self.game.terms.has_bonus:
            headline = headline.replace(self.step, self.prize)
            headline += f", and the end bonus {span(self._rows('bonus_decides')['value'])}"
            figures |= self._figures(bonus_decides="Winners who needed the bonus")
        return Finding(f"{headline}.", text, figures, "metrics", self.simulations)

    def specials(self) -> Iterator[Finding]:
        players = self.focus.players
        for name in self.game.omissions:
            effects = self.tables["effects"]
            label = f"without {name}"
            own = effects[effects["variant"] == label]
            if is_same_game(own):
                headline = f"These rules and cards already play {label}."
                yield Finding(headline, "", {}, "effects", self.simulations)
                continue
            figures, changes = {}, []
            for metric in _EFFECTS:
                rows = own[own["metric"] == metric]
                is_rate = rows["unit"].iloc[0] == "rate"
                least = self.plan.margin if is_rate else 0
                clear = rows[rows["clear"] & (rows["difference"].abs() >= least)]
                unit = "per 100" if is_rate else f"in {rows['unit'].iloc[0]}"
                if len(clear):
                    figures[f"Change in {WORDS[metric][0]}, {unit}"] = by_count(rows, "difference")
                here = clear.loc[clear["players"] == players, "difference"]
                changes += [WORDS[metric][2 if change < 0 else 1] for change in here]
            gives = in_words(changes[:2] or ["no clear change that matters"])
            variant = self.game.name_variant(self.game.omissions[name])
            yield Finding(
                f"At {players} players, playing {label} gives {gives}.",
                f"The same deals were played with {name} stripped of its power, and nothing else "
                "changed.",
                figures,
                "effects",
                self.plan.comparisons(variant),
            )

    def length(self) -> Finding:
        unit = f"{self.step}s"
        low, middle, high = (self._rows(each.name) for each in PERCENTILES)
        ends = zip(low["players"], low["value"], middle["value"], high["value"], strict=True)
        figures = self._figures(length=f"Mean {unit}")
        figures["5th, 50th and 95th percentiles"] = {
            f"{n} players": f"{a:g}, {b:g}, {c:g}" for n, a, b, c in ends
        }
        figures |= self._figures(minutes="Mean minutes")
        replay = self.focus.replay_command(self.plan.seed, self.evidence.typical_game)
        headline = (
            f"The median game lasts {span(middle['value'], 'g').removeprefix('about ')} {unit}."
        )
        headline = headline.replace(f"lasts 1 {unit}", f"lasts 1 {self.step}")
        return Finding(
            headline,
            self.focus.pace_note,
            figures,
            "lengths",
            [f"{replay}  # a typical game", *self.simulations],
        )

    def board(self) -> Iterator[Finding]:
        if "board" in self.tables and self.game.event_rates:
            cells, players = self.tables["board"], self.focus.players
            row, column = divmod(
                int(cells["cell"].iloc[cells["rate"].argmax()]), self.game.event_rates.row_stride
            )
            headline = (
                f"A cell ends up in a {self.prize} in {span(cells['rate'])} of games, by "
                "where it lies."
            )
            text = (
                f"Among {players} experts, the most were seen at row {row}, column {column}, "
                "counting from 0. A lean to one side is chance, or comes from the set-up or "
                "the order in which equal moves and lines are picked."
            )
            command = self._command(
                "balance", [players], "--games", self.plan.games, "--seed", self.plan.seed
            )
            yield Finding(headline, text, {}, "board", [command])
