"""Each kind of sentence in the report, against planted figures on both sides of its threshold."""

from dataclasses import replace

import pytest

from analyzer.displays.balance import evidence
from analyzer.displays.balance.rule_sentences import cure_sentences
from analyzer.displays.balance.sentences import say
from analyzer.games import load_game
from analyzer.model.description import Description, Terms
from analyzer.model.figures import ROLE_GAP
from analyzer.model.metrics import Metric
from analyzer.model.options import Options
from analyzer.stats.estimates import Estimate
from analyzer.stats.ratings import steps_between
from analyzer.studies.balance.effects import Check, games_needed, judge, verdict_on, weigh
from analyzer.studies.balance.findings import Figures, Kind
from analyzer.studies.balance.topics import find_all
from analyzer.studies.balance.topics.rates import best_counts
from analyzer.studies.suggest.cure import Change, Cure, Effect
from analyzer.studies.suggest.for_whom import ForKind
from analyzer.studies.tidy_tables import tidy
from reports.language import speaking
from tests.support.english import english_in

MARGIN = 0.01
UNCHIBASAMI, THREE_LINE = load_game("unchibasami"), load_game("three-line")
OWN = Description(name="own.py", players=range(2, 5), own_metrics=[ROLE_GAP])
TOGETHER = replace(OWN, terms=Terms(is_cooperative=True))
FOR_POINTS = replace(OWN, terms=Terms(for_points=True, score="chip"))


def about(mean, reach=0.001):
    return Estimate(mean, mean - reach, mean + reach)


def row(**cells):
    return {"players": 4, "strategy": "master", "settled": True} | cells


def metric(name, value, **more):
    return row(metric=name, unit="rate", value=value) | more


def shares(by, *means, reach=0.001, **more):
    names = range(9) if by == "seat" else ("Monk", "Baker", "Critic", "Guest")
    pairs = zip(names, means, strict=False)
    return [row(**{by: name}, win_share=about(mean, reach), **more) for name, mean in pairs]


def card(name, kind, **rates):
    found = {measure: about(rate) for measure, rate in rates.items()}
    return row(card=name, kind=kind, label=name, copies=1, **found)


def move(name, chosen, reach=0.001, **more):
    return row(move=name, legal=10_000, chosen=about(chosen, reach), **more)


def effect(name, low, high, checks=(), was=0.3, variant="reduction", **more):
    change = Estimate((low + high) / 2, low, high)
    found = judge(change, MARGIN)
    return (
        row(variant=variant, metric=name, unit="rate", baseline=about(was))
        | {"value": about(was + change.mean), "difference": change, "adjusted_difference": change}
        | {"clear": found.direction != 0, "size": found.size}
        | weigh(found, checks, MARGIN)
        | more
    )


def decks(alike, against, size=0.02):
    changes = [size] * alike + [-size] * against
    return [Check("deck", "", judge(about(each, 0.1), MARGIN)) for each in changes]


def other(purpose, low, high):
    return [Check(purpose, "a check", judge(Estimate((low + high) / 2, low, high), MARGIN))]


def planted(game, **tables):
    return Figures(game, {name: tidy(rows) for name, rows in tables.items()}, 4, MARGIN)


def seats(*means, gap, reach=0.001):
    return planted(
        OWN, seats=shares("seat", *means, reach=reach), metrics=[metric("seat_gap", gap)]
    )


def roles(*means, reach=0.001):
    gap = metric("role_gap", about(max(means) - min(means), 2 * reach))
    return planted(OWN, roles=shares("role", *means, reach=reach), metrics=[gap])


def teams(*means):
    gap = metric("team_gap", about(means[0] - means[1]))
    return planted(OWN, teams=shares("team", *means), metrics=[gap])


def levels(name, *means, game=THREE_LINE):
    kinds = zip(("novice", "casual", "expert", "master"), means, strict=True)
    return planted(game, metrics=[metric(name, about(mean), strategy=kind) for kind, mean in kinds])


def changed(*rows):
    return planted(UNCHIBASAMI, effects=rows)


def cards(*rows):
    return planted(UNCHIBASAMI, cards=rows)


def prizes(share, wins):
    others = [card(name, "prize", points_share=0.07, taker_wins=0.3) for name in "ab"]
    return cards(card("poop 9", "prize", points_share=share, taker_wins=wins), *others)


def moves(chosen, at_random=0.3, reach=0.001):
    others = [move("pass", 0.4), move("buy Hut", at_random, strategy="random")]
    return planted(OWN, moves=[move("buy Hut", chosen, reach), *others])


def tallies(most):
    counts = {"Hut": most, "Castle": 4, "Manor": 2}
    rows = (
        row(tally="bought", of=of, unit="count", value=about(n / 2), never=False, most=n)
        for of, n in counts.items()
    )
    return planted(OWN, tallies=rows)


def style(edge):
    edges = {"hoarder": edge, "fighter": -0.1}
    rows = (
        row(strategy=name, win_share=about(0.25 + n), edge=about(n, 0.01))
        for name, n in edges.items()
    )
    return planted(UNCHIBASAMI, strategies=rows)


def steps(mean, reach):
    return planted(OWN, luck=[row(variant="basic", steps=about(mean, reach), unit="count")])


LADDER = [row(strategy="casual", win_share=about(0.4)), row(win_share=about(0.52))]
SCORES = [row(seat=seat, score=about(n)) for seat, n in enumerate((-0.06, 0.06))]
# The figures, and what is said of them. None is for the near side of a threshold, and says nothing.
CASES = [
    (
        seats(0.28, 0.22, gap=Estimate(0.06, 0.021, 0.1)),
        "The seats are unequal. At 4 players, the first seat wins 28% of games and the "
        "second seat wins 22%.",
    ),
    (seats(0.28, 0.22, gap=Estimate(0.06, 0.019, 0.1)), "The seats differ, though perhaps"),
    (
        seats(0.28, 0.22, gap=Estimate(0.06, 0, 0.021), reach=0.1),
        "do not show whether the seats are fair at 4 players. At 4 players, the first seat "
        "wins 28% ±10",
    ),
    (
        seats(0.255, 0.245, gap=Estimate(0.01, 0.005, 0.019)),
        "The seats are fair at 4 players: none wins 2 games",
    ),
    (
        planted(
            OWN, seats=shares("seat", 1, 0, settled=False), metrics=[metric("length", about(9))]
        ),
        "Which seat is better is not established.",
    ),
    (
        planted(
            OWN,
            seats=shares("seat", 1, 0, settled=False),
            metrics=[metric("tie", about(0.9), settled=False)],
        ),
        None,
    ),
    (
        roles(0.6, 0.15, 0.13, 0.12),
        "Monk is too strong. At 4 players, Monk wins 60% of games and Guest wins 12%.",
    ),
    (roles(0.32, 0.31, 0.3, 0.07), "Guest is too weak."),
    (roles(0.41, 0.4, 0.1, 0.1, reach=0.01), "The roles are unequal."),
    (roles(0.32, 0.23, 0.225, 0.225), "The roles are fair at 4 players: none wins 10 games"),
    (teams(0.56, 0.44), "The teams are unequal. At 4 players, Monk wins 56%"),
    (teams(0.54, 0.46), "The teams are fair"),
    (
        planted(FOR_POINTS, seats=SCORES),
        "the second seat gets 0.06 chips a game, and the first seat gets -0.06.",
    ),
    (
        planted(OWN, metrics=[metric("tie", about(0.102))]),
        "Too many games end in a tie: 10% at 4 players.",
    ),
    (
        planted(OWN, metrics=[metric("tie", about(0.102, 0.003))]),
        "Tied games, among masters: 10% at 4 players.",
    ),
    (planted(OWN, metrics=[metric("tie", about(0.009))]), None),
    (planted(OWN, metrics=[metric("skill_edge", about(0.048))]), "Skill counts for little."),
    (planted(OWN, metrics=[metric("skill_edge", about(0.048, 0.003))]), None),
    (
        planted(
            TOGETHER,
            metrics=[
                metric("success", about(mean), players=n)
                for n, mean in ((2, 0.63), (3, 0.631), (4, 0.4))
            ],
        ),
        "A table of masters wins 63% at 2 and 3 players, 40% at 4 players.",
    ),
    (
        levels("unfinished", 0.51, 0.4, 0.34, 0.53),
        "by level of play: 51% among novices, 40% among casual players, 34% among experts, "
        "53% among masters.",
    ),
    (
        levels("unfinished", 0.06, 0.04, 0.03, 0.02),
        "That is a flaw for novices, though not for masters.",
    ),
    (levels("unfinished", 0.045, 0.04, 0.03, 0.005), None),
    (
        planted(OWN, ladder=LADDER),
        "one master among novices wins 52% of games, and one casual player 40%. A fair "
        "share is 25%.",
    ),
    (steps(1.3, 0.9), "about 1 step above random play"),
    (steps(2.6, 0.9), "about 3 steps above random play"),
    (steps(1.3, 1.1), None),
    (style(0.012), "A simpler way to play beats a table of experts at 4 players: hoarder."),
    (style(0.011), "None of our simpler ways"),
    (
        cards(card("DOUBLE", "special", points_share=0.77)),
        "77% of the winners' points come from DOUBLE at 4 players.",
    ),
    (cards(card("DOUBLE", "special", points_share=0.0195)), "2% of the winners' points"),
    (
        cards(card("DOUBLE", "special", points_share=0.018)),
        "Next to none of the winners' points come from DOUBLE",
    ),
    (prizes(0.152, 0.9), "One card decides games: poop 9. Its taker wins 90% of games"),
    (prizes(0.15, 0.06), None),
    (prizes(0.01, 0.058), "One card loses games: poop 9."),
    (
        cards(card("fly 1", "bid", opening_wins=0.312)),
        "starts with fly 1 wins 31% of games at 4 players, against a fair 25%.",
    ),
    (cards(card("fly 1", "bid", opening_wins=0.31)), None),
    (planted(OWN, openings=[row(card="Veil", win_share=about(0.18))]), "starts with Veil wins 18%"),
    (
        cards(card("fly 1", "bid", takes_pot=0.03), card("fly 2", "bid", takes_pot=0.3)),
        "seldom take a pot at 4 players: fly 1.",
    ),
    (cards(card("fly 1", "bid", takes_pot=0.04), card("fly 2", "bid", takes_pot=0.3)), None),
    (moves(0.01), "Masters seldom or never choose these moves at 4 players: buy Hut."),
    (moves(0.03), None),
    (moves(0, reach=0.06), None),
    (moves(0.96), "nearly always choose these moves when they can at 4 players: buy Hut."),
    (moves(0.95), None),
    (moves(0.99, at_random=0.9), None),
    (tallies(0.1), "masters at 4 players, “bought” is under a tenth of its average for Hut"),
    (tallies(0.11), None),
    (
        changed(effect("comeback", 0.011, 0.09)),
        "meant to make wins from behind rarer. It makes them more common at 4 players, by 5 in 100",
    ),
    (
        changed(effect("comeback", -0.05, -0.011)),
        "As claimed, the reduction rule makes wins from behind rarer",
    ),
    (
        changed(effect("skill_edge", 0.018, 0.026)),
        "As claimed, the reduction rule favours skill at 4 players: a master among novices "
        "wins 2 more",
    ),
    (changed(effect("skill_edge", -0.05, -0.011)), "rewards skill less"),
    (
        changed(effect("comeback", 0.009, 0.03)),
        "raises wins from behind at 4 players, though perhaps too little to matter.",
    ),
    (
        changed(effect("comeback", -0.011, -0.002)),
        "lowers wins from behind at 4 players, though perhaps",
    ),
    (
        changed(effect("comeback", -0.001, 0.011)),
        "These games do not show whether the reduction rule changes wins from behind",
    ),
    (
        changed(effect("comeback", 0.002, 0.009, decks(1, 3, 0.005))),
        "too little to matter at 4 players. Among experts, it stays that small on 4 of 4 plausible",
    ),
    (
        changed(effect("skill_edge", 0.02, 0.04, decks(75, 25))),
        "3 more games in 100. Among experts, it goes the same way on 75 of 100 plausible decks.",
    ),
    (
        changed(effect("skill_edge", 0.02, 0.04, decks(75, 25))),
        "Reasons to use it at 4 players: edge over novices 30%→33%.",
    ),
    (
        changed(effect("skill_edge", 0.02, 0.04, decks(74, 26))),
        "depends on the real cards. Among experts, it goes the same way on 74 of 100",
    ),
    (
        changed(effect("skill_edge", 0.02, 0.04, decks(74, 26))),
        "These games show no firm reason to use it",
    ),
    (
        changed(effect("comeback", 0.02, 0.04, other("level", -0.03, -0.011))),
        "but does the opposite among weaker players.",
    ),
    (changed(effect("comeback", 0.02, 0.04, other("level", -0.03, -0.009))), "It makes them more"),
    (
        changed(effect("comeback", 0.02, 0.04, other("reading", -0.03, -0.011))),
        "depends on an unclear rule's reading.",
    ),
    (
        changed(
            effect("empty_handed", -0.1, -0.08, was=0.45),
            effect("bonus_decides", 0.08, 0.12, was=0.1),
        ),
        "players who take nothing 45%→36%. It also changes: games decided by the bonus 10%→20%.",
    ),
    (
        changed(effect("tie", 0.02, 0.04, was=0.08)),
        "Do not use it. It brings a flaw at 4 players: tied games 8%→11%.",
    ),
    (
        changed(effect("tie", 0.02, 0.04, was=0.08), effect("empty_handed", -0.1, -0.08, was=0.45)),
        "It trades one flaw for another at 4 players: players who take nothing 45%→36%; "
        "tied games 8%→11%.",
    ),
    (
        changed(effect("tie", 0.02, 0.04, was=0.08), effect("empty_handed", -0.1, -0.08, was=0.24)),
        "Do not use it.",
    ),
    (
        changed(effect("tie", 0.02, 0.04, was=0.06)),
        "no firm reason to use it at 4 players. It also changes: tied games 6%→9%.",
    ),
    (changed(effect("tie", -0.009, 0.009)), "Use it or not, as you like."),
    (changed(effect("tie", -0.009, 0.011)), "These games show no firm reason"),
    (changed(effect("tie", 0, 0)), "It changes nothing in the rules and cards as given."),
    (changed(effect("comeback", 0.02, 0.04, settled=False)), None),
]


def headlines(figures):
    return [say(figures, each).headline for each in find_all(figures)]


@pytest.mark.parametrize(("figures", "said"), CASES, ids=[str(each)[:40] for _, each in CASES])
def test_the_words_follow_the_figures(figures, said):
    told = " ".join(headlines(figures))
    assert said in told if said else told == ""
    with speaking("ja"):
        assert english_in(" ".join(say(figures, each)) for each in find_all(figures)) == []


def test_every_kind_of_finding_is_planted():
    assert {each.kind for figures, _ in CASES for each in find_all(figures)} == set(Kind)


def test_counts_with_one_verdict_are_told_together_and_the_decisive_ones_first():
    ends = {2: (-0.005, 0.005), 3: (0.02, 0.04), 4: (0.04, 0.06), 5: (0.005, 0.02)}
    rows = [effect("comeback", *ends[n], decks(40 + n, 10 - n), players=n) for n in ends]
    figures = changed(*rows)
    headline, text = say(figures, find_all(figures)[0])
    assert headline.endswith(
        "at 3 and 4 players, by 3 to 5 in 100 games. Among experts, it goes the same way on 43 to "
        "44 of 50 plausible decks."
    )
    assert text.index("at 5 players, though perhaps") < text.index("to matter at 2 players")


def test_a_chart_shows_the_interval_that_was_judged_and_calls_no_limit_harmless():
    figures = changed(effect("comeback", 0.009, 0.03, difference=about(0.02)))
    [bar] = evidence.chart_rows(figures, find_all(figures)[0])
    assert (bar["value"][1:], bar["band_to"]) == ((0.009, 0.03), MARGIN)
    figures = levels("empty_handed", 0.2, 0.3, 0.4, 0.5)
    [bar] = evidence.chart_rows(figures, find_all(figures)[0])
    assert (bar["limit"], bar["least"], bar["most"], "band_to" in bar) == (0.25, 0.2, 0.5, False)


def test_a_chart_of_moves_shows_those_that_are_named_and_none_that_is_never_legal():
    shunned = [f"buy {card}" for card in "ABCDE"]
    rows = [move(name, 0.001 * place) for place, name in enumerate(shunned, 1)]
    rows += [move("pass", 0.9), move("buy F", 0.5), move("play A", 0) | {"legal": 0}]
    figures = planted(OWN, moves=rows)
    bars = evidence.chart_rows(figures, find_all(figures)[0])
    assert [bar["row"] for bar in bars] == ["pass", *reversed(shunned)]


def test_the_first_page_has_win_rates_however_much_else_there_is():
    flaws = [metric(name, about(0.5)) for name in ("tie", "unfinished", "empty_handed")]
    idle = [card(name, "special", points_share=0.6, opening_wins=0.5) for name in "ab"]
    found = find_all(planted(THREE_LINE, metrics=flaws, cards=idle, ladder=LADDER))
    assert [each.kind for each in found[3:6]] == [Kind.POINTS_SHARE, Kind.LADDER, Kind.FIRST_HAND]


@pytest.mark.parametrize(
    ("low", "high", "if_more_is_claimed", "if_less_is_claimed"),
    [
        (0.011, 0.03, "supported", "contradicted"),
        (-0.03, -0.011, "contradicted", "supported"),
        (-0.009, 0.009, "no_effect", "no_effect"),
        (0.004, 0.005, "no_effect", "no_effect"),
        (0, 0, "no_effect", "no_effect"),
        (0.01, 0.05, "undecided", "undecided"),
        (-0.02, 0.02, "undecided", "undecided"),
    ],
)
def test_one_difference_against_the_margin(low, high, if_more_is_claimed, if_less_is_claimed):
    found = judge(Estimate((low + high) / 2, low, high), MARGIN)
    assert (verdict_on(found, 1), verdict_on(found, -1)) == (if_more_is_claimed, if_less_is_claimed)


def test_the_games_needed_would_settle_it_unless_learning_leaves_it_open():
    by_luck = about(0.015, 0.008)
    needed = games_needed(about(0.015, 0.01), by_luck, MARGIN, 10_000)
    assert judge(about(0.015, 0.002 + 0.008 * (10_000 / needed) ** 0.5), MARGIN).size == "large"
    assert needed <= 200_000
    assert games_needed(about(0.015, 0.014), by_luck, MARGIN, 10_000) is None


def test_the_best_counts_have_the_mildest_clear_flaws():
    def best(*ends):
        pairs = enumerate((Estimate(sum(each) / 2, *each) for each in ends), 2)
        rows = [metric(name, each, players=n) for n, each in pairs for name in ("tie", "length")]
        return best_counts(planted(THREE_LINE, metrics=rows))

    assert best((0.0, 0.3), (0.11, 0.12), (0.01, 0.02)) == [2, 4]
    assert best((0.3, 0.4), (0.15, 0.2), (0.18, 0.25)) == [3, 4]


@pytest.mark.parametrize(
    ("share", "players", "count"), [(2 / 3, 2, 5), (0.8, 2, 10), (0.4, 4, 5), (0.25, 4, 0)]
)
def test_a_step_wins_twice_as_often(share, players, count):
    found = steps_between([about(share)] * 5, players, 10**6)
    assert found.mean == pytest.approx(count, abs=0.001)
    assert 0.005 < found.high - found.mean < 0.03


def test_a_cure_says_for_whom_it_works_and_its_price():
    def told(cure, **verdicts):
        same = dict.fromkeys(("before", "after", "difference"), about(0.1))
        same |= {"players": 4, "metric": cure.metric, "unpractised": False}
        kinds = [ForKind(player=name, verdict=each, **same) for name, each in verdicts.items()]
        return " ".join(cure_sentences(planted(THREE_LINE), cure, kinds))

    none = Cure(metric=Metric("unfinished"), players=4, player="expert", unpractised=False)
    assert told(none) == "No cure could be tried here."
    assert told(replace(none, tried=30)).endswith("tried at 4 players, none is shown to help.")
    price = Effect(Metric("tie"), "rate", about(0.02), about(0.12), about(0.1), True)
    found = replace(none, tried=30, change=Change("actions", 4, 2), verdict="mends", price=[price])
    assert told(found, novice="no_clear_help", expert="mends", master="mends") == (
        "The best of 30 new rules tried at 4 players: A turn is 4 actions. It works for experts "
        "and masters. It is no clear help to novices. Side effects among experts: tied "
        "games 2%→12%."
    )
    named = replace(none, tried=9, change=Change("doubles", 0, 2), verdict="mends", price=[price])
    game = replace(OWN, variants={"plain": Options(doubles=0)})
    assert [*cure_sentences(planted(game), named, [])][-1] == "That is the plain rule, below."
    assert told(replace(found, verdict="not_enough", price=[])).startswith(
        "Of 30 new rules tried at 4 players, none is shown to mend it. Best: A turn"
    )
