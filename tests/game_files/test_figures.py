"""Figures by role, team, tally, move and opening card."""

import re
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import analyzer
from analyzer.displays.figures import ranking
from analyzer.engine.scheduler import Engine
from analyzer.inputs.table_spec import read_table
from analyzer.model.options import Options
from analyzer.stats.metrics import ROLE_GAP
from analyzer.studies.suggest.targets import read_targets

# A role may be absent or held twice, and may change. The teams have any size.
FAIR = """from analyzer.tabletop import *
PLAYERS = 3
GIFT = option("gift", 2, 0, 2)
CARDS, ROLES = {"Ace": 3, "Two": 4, "Three": 2}, ["Monk", "Smith", "random", "Ghost"]
MOVES = ["play Ace", "play Two", "play Three", "pass", "a>b|[c]"]
class State:
    deck = cards(CARDS, seen="nobody", full=True)
    hand = cards(CARDS, per_seat=True, seen="owner")
    trade = roles(ROLES)
    side = teams(["Monk", "town"], seen="owner")
    score = points(0, 9)
    turns = number(0, 6)
    played = tally(CARDS)
    passes = tally()
def setup(s):
    for seat in range(PLAYERS):
        s.trade[seat] = roll(s, 3) - 1
        s.side[seat] = roll(s, 2) - 1
        s.score[seat] = GIFT if s.trade[seat] == 0 else 0
        for _ in range(2):
            s.hand[seat][draw(s, s.deck)] += 1
def legal(s, move):
    return move == 3 or (move < 3 and s.hand[s.turn][move] > 0)
def play(s, move):
    if move == 3:
        s.passes[s.turn] += 1
    else:
        s.hand[s.turn][move] -= 1
        s.played[s.turn][move] += 1
        s.score[s.turn] += move + 1
        s.trade[s.turn] = 1 if move == 2 else s.trade[s.turn]
    s.turns += 1
    s.turn = s.turns % PLAYERS
    if s.turns == 6:
        finish(s)
"""
CARDS, ROLES, TEAMS = (
    ["Ace", "Two", "Three"],
    ["Monk", "Smith", "role random"],
    ["team Monk", "town"],
)
MOVES = [*(f"play {card}" for card in CARDS), "pass"]
GAMES = 150
BOTS = """def low(view):
    return view.legal[0]
def last(view):
    return view.legal[-1]
def chance(view):
    return view.legal[int(view.chance * len(view.legal))]
"""
WITHOUT_TEAMS = re.sub(r".*\bside\b.*\n", "", FAIR)


@pytest.fixture(autouse=True)
def fair():
    Path("fair.py").write_text(FAIR)


def counted_from(replays, is_counted=lambda game, seat: True):
    """Each figure's mean, by the rules as they are written above."""
    values = defaultdict(list)
    for game in replays:
        deal, seats = game["deal"], [seat for seat in range(3) if is_counted(game, seat)]
        sides = len({deal["side"][seat] for seat in game["winners"]})
        wins = [Fraction(seat in game["winners"], sides) for seat in range(3)]
        for team, seat in {TEAMS[deal["side"][seat]]: seat for seat in seats}.items():
            values[f"win_share[{team}]"].append(wins[seat])
        for seat in seats:
            made = [move["action"] for move in game["moves"] if move["seat"] == seat]
            hand = dict(zip(MOVES, [*deal["hand"][seat], 9], strict=True))
            role = "Smith" if "play Three" in made else ROLES[deal["trade"][seat]]
            values[f"win_share[{role}]"].append(wins[seat])
            for of in (role, TEAMS[deal["side"][seat]]):
                values[f"score[{of}]"].append(game["scores"][seat])
            values["passes"].append(made.count("pass"))
            for card in CARDS:
                values[f"played[{card}]"].append(made.count(f"play {card}"))
                if hand[f"play {card}"]:
                    values[f"opening_wins[{card}]"].append(wins[seat])
            for move in set(made):
                values[f"move_wins[{move}]"].append(wins[seat])
            for chosen in made:
                for move in filter(hand.get, MOVES):
                    values[f"move_chosen[{move}]"].append(move == chosen)
                hand[chosen] -= 1
    return {name: float(sum(each) / Fraction(len(each))) for name, each in values.items()}


def replays(document, arguments):
    return document(f"replay fair.py {arguments} --count {GAMES}")["games"]


def means(rows, by, figure="win_share"):
    return {row[by]: row[figure] and row[figure]["mean"] for row in rows}


def test_every_figure_is_what_the_replays_show(document):
    expected = counted_from(replays(document, "--strategy random"))
    run = document(f"simulate fair.py --strategy random --details --games {GAMES}")
    found = {name: each["mean"] for name, each in run["metrics"].items()}
    assert {name: found[name] for name in found if "[" in name or name == "passes"} == expected

    def family(name, names):
        return [expected[f"{name}[{of}]"] for of in names]

    shares = family("win_share", ROLES)
    assert found["role_gap"] == max(shares) - min(shares)
    assert means(run["roles"], "role") == dict(
        zip(["Monk", "Smith", "random"], shares, strict=True)
    )
    assert list(means(run["teams"], "team").values()) == family("win_share", TEAMS)
    assert list(means(run["openings"], "card").values()) == family("opening_wins", CARDS)
    assert list(means(run["moves"], "move").values()) == [*family("move_wins", MOVES), None]
    assert list(means(run["moves"], "move", "chosen").values()) == [
        *family("move_chosen", MOVES),
        0,
    ]


def test_moves_are_counted_only_on_request(document):
    run = document("simulate fair.py --strategy random --games 20")
    assert {"roles", "teams"} <= run.keys()
    assert not {"moves", "openings"} & run.keys()
    assert "played[Ace]" in run["metrics"]


@pytest.mark.usefixtures("no_charts")
def test_a_folder_goes_on_to_the_figures_of_one_run(document, played):
    command = "compare fair.py basic gift=0 --strategy random --details --learn-games 0 --games"
    document(command, 40, "--out", "run")
    played.clear()
    extended = document(command, 100, "--out", "run")
    assert min(numbers.start for numbers in played) == 40
    assert extended | {"report": None} == document(command, 100, "--workers", 1) | {"report": None}


def test_the_words_name_what_is_best_and_what_is_never_used(cli):
    Path("bots.py").write_text(BOTS)
    Path("fair.py").write_text(WITHOUT_TEAMS)
    told = cli("simulate fair.py --strategy bots.py:low --details --games 4000").stdout
    told = " ".join(told.split())
    assert "The role that wins most is Monk" in told
    assert "The opening card that wins most is Three" in told
    assert "The tally passes is 0 in every game." in told
    assert "Never chosen, though legal: pass. - Never legal: a>b|[c]." in told
    assert "what happens, and not why" in told


def test_advice_counts_one_strategy_s_seat_and_says_where_another_differs(document):
    Path("bots.py").write_text(BOTS)
    seated = "--strategy random --strategy bots.py:last"
    games = replays(document, f"{seated} --strategy bots.py:last")
    expected = counted_from(games, lambda game, seat: game["lineup"][seat] == "random")
    run = document(f"advise fair.py {seated} --games {GAMES}")
    found = {f"{row['topic']}[{row['case']}]": row["rate"]["mean"] for row in run["habits"]}
    assert {name.removesuffix("[]"): mean for name, mean in found.items()} == expected
    assert run["findings"][1].startswith("They differ most in passes: random has 0.8")
    assert re.search("in the move 'pass': when it .* and bots.py:last 100", run["findings"][2])
    twins = document("advise fair.py --strategy random --opponent bots.py:chance --games 2000")
    assert not any(row["clear"] for row in twins["differences"])


def test_a_change_in_the_gap_between_roles_is_paired():
    seldom = "2 if s.trade[seat] == 0 else GIFT * (roll(s, 20) == 1)"
    Path("fair.py").write_text(WITHOUT_TEAMS.replace("GIFT if s.trade[seat] == 0 else 0", seldom))
    table = read_table("fair.py", strategies="random").setup()
    [[before, after]] = Engine().play([(table, table.varied(Options(gift=0)))], 4000, 0)
    change, alone = after.minus(before, ROLE_GAP), after.estimate(ROLE_GAP)
    assert change.high - change.low < alone.high - alone.low


def test_figures_are_compared_swept_and_aimed_at(cli, document):
    Path("fair.py").write_text(WITHOUT_TEAMS)
    size = "--strategy random --games 4000"
    compared = document(f"compare fair.py basic gift=0 --details {size}")
    changes = {row["metric"]: row for row in compared["differences"]}
    assert "masters" not in compared  # Nothing is learned for a skill table.
    assert changes["win_share[Monk]"]["clear"]
    assert changes["played[Ace]"]["difference"]["mean"] == 0
    assert any("fewer wins for Monk" in each for each in compared["findings"])
    assert "win_share[Monk]" in "".join(cli(f"sweep fair.py --vary gift=2,0 {size}").stdout.split())

    found = document(f"suggest fair.py --target win_share[Monk]<0.25 --target role_gap<0.35 {size}")
    assert found["suggestions"][0]["changes"] == ["gift=0"]
    assert found["suggestions"][0]["meets_targets"]


@pytest.mark.usefixtures("examples", "no_charts")
def test_a_sweep_shows_what_each_key_moves_and_names_a_tally_in_words(cli):
    keys = {"Forge.cost": "4,9", "Castle.supply": "8,4", "players": "2,3"}
    flags = " ".join(f"--vary {key}={values}" for key, values in keys.items())
    told = cli(f"sweep deck-builder.py {flags} --strategy forge --games 200 --out run").stdout
    swept = analyzer.load("run")
    assert re.search(r"Forge.cost +Castle.supply +players ", told)
    assert re.search(r"^9 +4 +3 +\d", told, re.MULTILINE)
    assert {"bought[Forge]", "bought[Castle]"} <= {*told.split()}
    assert {"map-bought-forge", "map-bought-castle"} <= {*swept.charts}
    figure = swept.plot(metric="bought[Forge]", x="Forge.cost")
    assert figure.texts[0].get_text().startswith("Forge bought per player, by cost of Forge")
    assert figure.axes[0].get_ylabel() == "Bought per player"


def test_win_shares_by_card_or_move_stand_beside_any_fair_share():
    def fair_lines(result, *name, **request):
        lines = (line for panel in result.plot(*name, **request).axes for line in panel.lines)
        return [{*line.get_xydata().flat} - {0, 1} for line in lines if line.is_dashed()]

    table = {"strategy": "random", "games": 50}
    assert fair_lines(analyzer.simulate("fair.py", details=True, **table), "openings") == []
    Path("fair.py").write_text(WITHOUT_TEAMS)
    simulated = analyzer.simulate("fair.py", details=True, **table)
    assert fair_lines(simulated, "openings") == [{1 / 3}]
    assert fair_lines(simulated, metric="opening_wins") == [{1 / 3}]
    # Roles, moves and opening cards each have a panel.
    assert fair_lines(analyzer.advise("fair.py", **table), "habits") == [{1 / 3}] * 3


def test_with_no_cut_off_a_plain_change_in_length_is_clear(document, write):
    game = write("""
        SIDES = option("sides", 4, 2, 9)
        class State:
            x = number(0, 1)
        def play(s, move):
            if roll(s, SIDES) == 1:
                win(s, s.turn)
            s.turn = 1 - s.turn
    """)
    size = "--strategy random --games 1000"
    rows = document(f"compare {game} basic sides=6 sides=4 {size}")["differences"]
    [longer, same] = (row for row in rows if row["metric"] == "decisions")
    assert (longer["clear"], same["clear"]) == (True, False)
    assert 1 < longer["difference"]["low"] < 2 < longer["difference"]["high"] < 3
    told = document(f"sweep {game} --vary sides=4,6 {size}")["findings"]
    assert told[0].startswith("The largest change in length")
    assert "chance" not in told[0]


@pytest.mark.parametrize("metric", ["played[Two]", "move_chosen[a>b|[c]]", "win_share[team Monk]"])
def test_a_target_takes_any_figure(metric):
    [goal] = read_targets(f"0.1<{metric}", [read_table("fair.py").setup()])
    assert (str(goal.metric), goal.sign) == (metric, ">")


def test_a_tally_changes_no_game_and_is_shown_to_nobody(cli):
    uncounted = re.sub(r".*(tally\(|s\.played).*\n", "", FAIR)
    uncounted = uncounted.replace("s.passes[s.turn] += 1", "pass")
    told, tables = [], []
    for text in (FAIR, uncounted):
        Path("fair.py").write_text(text)
        told.append(cli("replay fair.py --count 5 --strategy master --learn-games 300").stdout)
        tables.append(read_table("fair.py").setup().learned_for)
    assert told[0] == told[1] != ""
    assert tables[0] == tables[1]


@pytest.mark.parametrize(
    ("line", "is_same"),
    [("if move: s.n[0] += move", True), ("s.n[roll(s, 2) - 1] += 1", False)],
)
def test_the_rules_keep_their_version_unless_a_count_does_more(write, line, is_same):
    texts = [
        f"class State:\n    x = number(0, 1)\n{tally}def play(s, move):\n{count}    tie(s)"
        for tally, count in (("", ""), ("    n = tally()\n", f"    {line}\n"))
    ]
    before, after = (read_table(write(text)).setup().learned_for["version"] for text in texts)
    assert (before == after) == is_same


@pytest.mark.parametrize(
    ("rules", "refusal"),
    [
        ("def play(s, move):\n    if s.n[0][move] > 1: tie(s)", "line 6: s.n is a tally, which no"),
        (
            "def play(s, move):\n    row = s.n[0]\n    row[0] += 1",
            "line 6: .*s.n.seat..kind. \\+= 1",
        ),
        ("def play(s, move):\n    s.n[0][0] = s.n[0][1]", "line 6: s.n is a tally"),
        ("def play(s, move):\n    say(s.n)", "line 6: s.n is a tally"),
        ("def f(x, g):\n    return g.n[0][0]\ndef play(s, m):\n    f(1, s)", "line 6: g.n is a"),
        ("F = [lambda g: g.n[0][0]]\ndef play(s, m):\n    F[0](s)", "line 5: g.n is a"),
        ("def legal(s, m):\n    s.n[0][0] += 1\ndef play(s, m): pass", "line 6: legal must only"),
        ("    length = tally()", "line 5: there is a metric called length"),
        ("    k = tally(['x', 'x'])", "line 5: tally is given 'x' twice"),
    ],
)
def test_a_misused_tally_is_refused_with_its_line(write, rules, refusal):
    with pytest.raises(analyzer.InputError, match=refusal):
        analyzer.rules(write(f"class State:\n    n = tally(MOVES)\n{rules}"))


def test_a_tally_may_share_its_name_with_a_column_and_may_fall_but_not_overflow(write):
    game = write("""
        from collections import namedtuple
        CARD = namedtuple("Card", "coins")(option("coins", -3, -3, 30_000))
        class State:
            coins = tally()
        def worth(card):
            return card.coins * 100
        def play(s, move):
            s.coins[0] += worth(CARD)
            tie(s)
    """)
    coins = analyzer.simulate(game, strategy="random", games=50).document["metrics"]["coins"]
    assert coins["low"] <= coins["mean"] == -150 < coins["high"] < -100
    with pytest.raises(analyzer.InputError, match="the tally coins passes 1,000,000"):
        analyzer.simulate(game, strategy="random", games=50, set={"coins": 30_000})


def test_a_last_place_is_not_given_alone_where_others_are_as_low():
    means = {"Boss": 0.4, "Driver": 0.21, "Rookie": 0.2}
    rows = [
        {
            "role": name,
            "win_share": mean,
            "win_share_low": mean - 0.02,
            "win_share_high": mean + 0.02,
        }
        for name, mean in means.items()
    ]
    said = ranking(pd.DataFrame(rows), "role", "role", "win_share", ["Boss"])
    assert said.endswith("though Driver may do as badly.")
    assert "badly" not in ranking(pd.DataFrame(rows[::2]), "role", "role", "win_share", ["Boss"])
