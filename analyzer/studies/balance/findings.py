"""What one game's tables say, in words: the evidence behind its first page."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import pandas as pd

from analyzer.common.text import command_line
from analyzer.model.strategy import EXPERT, NOVICE
from analyzer.stats.estimates import ERROR_RATE
from analyzer.stats.metrics import PERCENTILES, SEAT_GAP
from analyzer.studies.balance import flaws
from analyzer.studies.balance.claim_findings import claim_findings
from analyzer.studies.balance.evidence import SCANNED_GAMES, Evidence, without
from analyzer.studies.balance.master_findings import master_finding
from analyzer.studies.balance.points_findings import points_findings
from analyzer.studies.balance.weaknesses import weakness_finding
from analyzer.studies.compare import is_same_game
from analyzer.wording import (
    SEATS_NOT_ESTABLISHED,
    among,
    by_count,
    change_in_words,
    counts,
    over_counts,
    pace_note,
    units,
)
from reports.exhibits import Figures, Finding
from reports.language import listing, paragraph, phrase, tr, tr_count, translated

_FLAW_WEIGHT = 10
_WITH_A_TOPIC = ("seat_gap", "unfinished", "tie", "empty_handed", "skill_edge")


def findings(evidence: Evidence, tables: Mapping[str, pd.DataFrame]) -> list[Finding]:
    """List what one game's tables show, the most important first."""
    writer, game = _Writer(evidence, tables), evidence.plan.game
    by_wins, has_standings = not game.for_points, game.has("comeback")
    found = [*writer.best_counts()]
    found += writer.seats() if by_wins else points_findings(evidence, tables)
    found += [*writer.endings(), *([writer.empty_hands()] if has_standings else [])]
    found += [writer.skill()] if by_wins else []
    # Where all rivals are weaker copies of the master, it says nothing that none beats the expert.
    found += [writer.dominance()] if writer.upsets or not game.expert.is_master else []
    found += [writer.comebacks(), writer.deciders()] if has_standings else []
    found += [*writer.other_limits(), *writer.specials(), writer.length(), *writer.board()]
    if evidence.warnings:  # The rest is of the masters.
        return sorted(found, key=lambda finding: -finding.weight)
    if evidence.weaknesses:
        found.append(weakness_finding(evidence.plan, evidence.weaknesses))
    if "master-claims" in tables:
        found += claim_findings(evidence.plan, tables)
    found.append(master_finding(evidence.plan, tables))
    return sorted(found, key=lambda finding: -finding.weight)


class _Writer:
    """Writes the findings among experts. Each public method is one topic."""

    def __init__(self, evidence: Evidence, tables: Mapping[str, pd.DataFrame]) -> None:
        self.evidence, self.tables, self.plan = evidence, tables, evidence.plan
        self.game, self.focus = self.plan.game, self.plan.focus
        self.prize, self.step = translated(self.game.terms.prize), translated(self.game.terms.step)
        self.excesses = flaws.excesses(self.game, tables["metrics"])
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
        return flaws.clearly_past(self.excesses, metric)

    def _command(self, name: str, players: Iterable[int], *more: object) -> str:
        """Write a command that takes no line-up."""
        flags = [word for count in players for word in ("--players", count)]
        words = ["analyzer", name, self.game.typed, *more, *flags, *self.focus.rule_arguments()]
        return command_line(*words)

    def _judged(self, metric: str, finding: Finding) -> Finding:
        """Give a finding its cure and its weight, if the metric is clearly past its limit."""
        flawed, definition = self._flawed(metric), self.game.metrics[metric]
        if flawed.empty:
            return finding
        words = ["--target", flaws.target(definition), "--strategy", self.game.expert.name]
        # An option that was set may be the cause, and is searched only if it is named.
        wider = [key for key in self.focus.changed_options if key not in self.game.readings]
        if self.game.decks:
            wider += reversed(list(self.game.decks.changes(self.focus.deck)))
        for each in ["options", *wider] if wider else []:
            words += ["--vary", each]
        words += self.focus.learning_arguments()
        cure = self._command("suggest", flawed["players"], *words) if self.game.options else ""
        text = paragraph(
            finding.text, tr("We call it a flaw {limit}.", limit=flaws.limit_in_words(definition))
        )
        return replace(finding, text=text, cure=cure, weight=_FLAW_WEIGHT + flawed["least"].max())

    def _about(self, metric: str, headline: str, text: str, figures: Figures) -> Finding:
        return self._judged(metric, Finding(headline, text, figures, "metrics", self.simulations))

    def best_counts(self) -> Iterator[Finding]:
        """Say which player counts work best, and which flaws each has."""
        players = [table.players for table in self.plan.tables]
        best = flaws.best_counts(self.game, self.tables["metrics"])
        by_flaws: dict[tuple[str, ...], list[int]] = {}
        for count in players:
            names = [
                flaws.flaw_name(self.game.metrics[name])
                for name in flaws.limits(self.game)
                if count in set(self._flawed(name)["players"])
            ]
            if any(beaten == count for _, beaten in self.upsets):
                names.append(tr("a simple way to beat experts"))
            by_flaws.setdefault(tuple(names), []).append(count)
        text = paragraph(
            *(
                tr("At {counts} it has {flaws}.", counts=counts(alike), flaws=listing(names))
                if names
                else tr("At {counts} it has no clear flaw.", counts=counts(alike))
                for names, alike in by_flaws.items()
            )
        )
        if best != players:
            headline = tr("Among experts, the game works best at {counts}.", counts=counts(best))
            yield Finding(headline, text, {}, "metrics", self.simulations, weight=_FLAW_WEIGHT - 1)
        elif len(players) > 1:
            headline = tr("No player count is shown to work better than another.")
            yield Finding(headline, text, {}, "metrics", self.simulations)

    def seats(self) -> Iterator[Finding]:
        """Say whether the seats are fair."""
        if self.game.terms.has_alike_seats:
            return
        if self.evidence.has_open_seats:
            yield Finding(tr(SEATS_NOT_ESTABLISHED), "", {}, "seats", self.simulations, weight=1)
            return
        gaps, flawed, seats = self._rows("seat_gap"), self._flawed("seat_gap"), self.tables["seats"]
        # No limit shields this from chance, so it allows for all the figures that are judged.
        strict = ERROR_RATE / len(self.excesses)
        is_unequal = [
            each[0].estimate(SEAT_GAP, strict).side_of(0) > 0 for each in self.evidence.of("main")
        ]
        unequal = gaps[is_unequal] if flawed.empty else flawed
        limit = flaws.limits(self.game)["seat_gap"]
        if (gaps["value_high"] < limit).all():
            message = phrase(
                "The seats are fair: none wins {limit:g} games in 100 more than another."
            )
            headline = tr(message, limit=100 * limit)
        elif unequal.empty:
            headline = tr("These games do not show whether the seats differ by enough to matter.")
        else:
            rows = seats[seats["players"].isin(unequal["players"])].sort_values("win_share")
            is_first = (rows.drop_duplicates("players", keep="last")["seat"] == 0).all()
            headline = tr(
                phrase("The first player has an advantage, in wins per 100 games: {range}.")
                if is_first
                else phrase("One seat has an advantage, in wins per 100 games: {range}."),
                range=over_counts(unequal.assign(value=100 * unequal["value"]), form=".0f"),
            )
        figures = self._figures(seat_gap=tr("Best seat's win share less the worst's"))
        figures[tr("First player's win share")] = by_count(seats[seats["seat"] == 0], "win_share")
        finding = Finding(headline, "", figures, "seats", self.simulations, weight=1)
        yield self._judged("seat_gap", finding)

    def endings(self) -> Iterator[Finding]:
        """Say how many games are unfinished, and how many tied."""
        ties, unfinished = self._rows("tie"), self._rows("unfinished")
        if any_unfinished := unfinished["value"].any():
            yield self._about(
                "unfinished",
                tr(
                    "Games among experts that never finish: {range}.", range=over_counts(unfinished)
                ),
                tr("The game runs out before anyone has won."),
                self._figures(unfinished=tr("Unfinished")),
            )
        yield self._about(
            "tie",
            tr("Games among experts that end in a tie: {range}.", range=over_counts(ties)),
            "" if any_unfinished else tr("No game was unfinished."),
            self._figures(tie=tr("Shared wins")),
        )

    def other_limits(self) -> Iterator[Finding]:
        """Judge each metric that has a limit but no topic here, such as a game's own."""
        for name, metric in self.game.weighed_metrics.items():
            if metric.limit and name not in _WITH_A_TOPIC:
                noun, span = translated(metric.noun), over_counts(self._rows(name))
                headline = tr(
                    "Among experts, the figure for {noun} is {range}.", noun=noun, range=span
                )
                yield self._about(name, headline, "", {noun: by_count(self._rows(name))})

    def empty_hands(self) -> Finding:
        """Say how many players take nothing all game."""
        headline = tr(
            "Experts who take no {prize} all game: {range}.",
            prize=self.prize,
            range=over_counts(self._rows("empty_handed")),
        )
        figures = self._figures(empty_handed=tr("Players who take nothing"))
        return self._about("empty_handed", headline, "", figures)

    def skill(self) -> Finding:
        """Say how often each player beats the next weaker."""
        ladder = self.tables["ladder"]
        rungs = dict(list(ladder.groupby(["strategy", "opponent"], sort=False)))
        is_clear = (
            self._rows("skill_edge")["value_low"] > flaws.limits(self.game)["skill_edge"]
        ).all()
        of_expert = over_counts(rungs[EXPERT, NOVICE], "win_share")
        headline = paragraph(
            tr("Skill matters.") if is_clear else "",
            tr("One expert among novices wins {range}.", range=of_expert),
        )
        figures = {
            among(*map(str, rung)): by_count(rows, "win_share") for rung, rows in rungs.items()
        }
        if not self.game.terms.has_teams:
            sizes = ladder["players"].unique()
            figures[tr("fair share")] = {counts([n]): f"{100 / n:.3g}%" for n in sizes}
        commands = [
            self.plan.command(batch.group[0], "simulate", games=batch.games)
            for batch, _ in self.evidence.played
            if batch.is_mixed and batch.kind in ("main", "skill")
        ]
        return self._judged("skill_edge", Finding(headline, "", figures, "ladder", commands))

    def dominance(self) -> Finding:
        """Say whether a simpler strategy beats a table of experts."""
        results = {each.players: each for each in self.evidence.tournaments}
        size = "--games", self.plan.games_for("pairs"), "--seed", self.plan.seed
        commands = [self._command("tournament", [count], *size) for count in results]
        text = tr("Each strategy was played among players of each other one.")
        if cyclic := [count for count, each in results.items() if each.cycles]:
            ring = tr("Some beat each other in a ring at {counts}.", counts=counts(cyclic))
            text = paragraph(text, ring)
        winners = {
            counts([count]): translated(each.dominant) if each.dominant else tr("none shown")
            for count, each in results.items()
        }
        figures = {tr("The strategy that beats all others"): winners}
        if not self.upsets:
            headline = tr("No simple way to play is shown to beat a table of experts.")
            return Finding(headline, text, figures, "strategies", commands)
        names, players = (sorted(set(part)) for part in zip(*self.upsets, strict=True))
        headline = tr(
            "A table of experts is beaten by {names} at {counts}.",
            names=listing(map(translated, names)),
            counts=counts(players),
        )
        if self.game.expert.weights:
            fitted = tr(
                "The expert was fitted to the printed rules, so it may not play these well."
            )
            text = paragraph(text, fitted)
        name, count = self.upsets[0]
        table = next(each for each in self.plan.tables if each.players == count)
        table = table.one_among(self.game.strategies[name], self.game.expert)
        fair = self.game.fair_share(count)
        target = f"win_share[{name}]<{f'{fair:.3f}' if fair else 'baseline'}"
        cure = table.command("suggest", "--target", target, "--vary", "options")
        return Finding(headline, text, figures, "strategies", commands, cure, _FLAW_WEIGHT)

    def comebacks(self) -> Finding:
        """Say how often winners come from behind, and from how far."""
        (number, deficit), unit = self.evidence.biggest_comeback, self.game.terms.score
        text = tr_count(
            "The biggest comeback in the first game of {players} players was from {deficit} {unit} "
            "behind.",
            "The biggest comeback in the first {count:,} games of {players} players was from "
            "{deficit} {unit} behind.",
            min(self.plan.games, SCANNED_GAMES),
            players=self.focus.players,
            deficit=deficit,
            unit=translated(unit) if deficit == 1 else units(unit),
        )
        figures = self._figures(
            comeback=tr("Wins from behind at halfway"),
            late_comeback=tr("From behind before the last {step}", step=self.step),
            deficit=tr("Winner's deepest deficit, in {unit}, on average", unit=units(unit)),
        )
        replay = self._replay(number, tr("the biggest comeback"))
        headline = tr(
            "Wins among experts that come from behind at halfway: {range}.",
            range=over_counts(self._rows("comeback")),
        )
        if not deficit:
            return Finding(headline, "", figures, "leader", self.simulations)
        return Finding(headline, text, figures, "leader", [replay, *self.simulations])

    def _replay(self, number: int, remark: str) -> str:
        return f"{self.focus.replay_command(self.plan.seed, number)}  # {remark}"

    def deciders(self) -> Finding:
        """Say how often one step, or the bonus, decides a game."""
        has_bonus = self.game.terms.has_bonus
        headline = tr(
            "Games that one {step} decides: {range}.",
            step=self.prize if has_bonus else self.step,
            range=over_counts(self._rows("one_step_decides")),
        )
        labels = {"one_step_decides": tr("Winners who needed their best {step}", step=self.step)}
        if has_bonus:
            labels["bonus_decides"] = tr("Winners who needed the bonus")
        text = tr(
            "Without what that {step} brought, the winner would have ended level with someone, or "
            "behind.",
            step=self.step,
        )
        return Finding(headline, text, self._figures(**labels), "metrics", self.simulations)

    def specials(self) -> Iterator[Finding]:
        """Say what changes without each special card or tile."""
        players = self.focus.players
        for name, variant in self.game.omissions.items():
            effects, special = self.tables["effects"], translated(name)
            own = effects[effects["variant"] == without(name)]
            if is_same_game(own):
                headline = tr("These rules and cards already play without {name}.", name=special)
                yield Finding(headline, "", {}, "effects", self.simulations)
                continue
            figures, changes = {}, []
            for metric in self.game.weighed_metrics.values():
                rows = own[own["metric"] == str(metric.key)]
                if rows.empty or not (metric.better or metric.unit == "rate"):
                    continue
                unit, noun = rows["unit"].iloc[0], translated(metric.noun)
                label, least = tr("Change in {noun}, per 100", noun=noun), self.plan.margin
                if unit != "rate":
                    label = tr("Change in {noun}, in {unit}", noun=noun, unit=translated(unit))
                    least = 0
                clear = rows[rows["clear"] & (rows["difference"].abs() >= least)]
                if len(clear):
                    figures[label] = by_count(rows, "difference")
                here = clear.loc[clear["players"] == players, "difference"]
                changes += [change_in_words(metric, change) for change in here]
            told = listing(changes[:2]) or tr("no clear change that matters")
            words = "compare", "basic", self.game.name_variant(variant), "--details"
            yield Finding(
                tr(
                    "At {players} players, playing without {name} gives {changes}.",
                    players=players,
                    name=special,
                    changes=told,
                ),
                tr(
                    "Experts played the same deals with {name} stripped of its power, and nothing "
                    "else changed.",
                    name=special,
                ),
                figures,
                "effects",
                [self.plan.command(each, *words) for each in self.plan.tables],
            )

    def length(self) -> Finding:
        """Say how long a game is, in steps and in minutes."""
        unit = units(self.game.terms.step)
        low, middle, high = (self._rows(each.name) for each in PERCENTILES)
        ends = zip(low["players"], low["value"], middle["value"], high["value"], strict=True)
        figures = self._figures(length=tr("Mean {unit}", unit=unit))
        figures[tr("5th, 50th and 95th percentiles")] = {
            counts([n]): f"{a:g}, {b:g}, {c:g}" for n, a, b, c in ends
        }
        figures |= self._figures(minutes=tr("Mean minutes"))
        headline = tr(
            "The median length, in {unit}: {range}.", unit=unit, range=over_counts(middle, form="g")
        )
        replay = self._replay(self.evidence.typical_game, tr("a typical game"))
        commands = [replay, *self.simulations]
        return Finding(headline, pace_note(self.focus), figures, "lengths", commands)

    def board(self) -> Iterator[Finding]:
        """Say which cells of the board score most."""
        if "board" in self.tables and self.game.event_rates:
            cells, players = self.tables["board"], self.focus.players
            busiest = int(cells["cell"].iloc[cells["rate"].argmax()])
            row, column = divmod(busiest, self.game.event_rates.row_stride)
            headline = tr(
                "A cell ends up in a {prize} in {least:.0%} to {most:.0%} of games, by where it "
                "lies.",
                prize=self.prize,
                least=cells["rate"].min(),
                most=cells["rate"].max(),
            )
            text = tr(
                "Among {players} experts, the most were seen at row {row}, column {column}. A lean "
                "to one side is chance, or comes from the set-up or the order in which equal moves "
                "and lines are picked.",
                players=players,
                row=row + 1,
                column=column + 1,
            )
            size = "--games", self.plan.games, "--seed", self.plan.seed
            yield Finding(headline, text, {}, "board", [self._command("balance", [players], *size)])
