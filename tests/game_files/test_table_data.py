"""Options and sheets as data, and the variants and strategies that a file declares."""

from contextlib import contextmanager
from pathlib import Path

import pytest

import analyzer
from analyzer.common.errors import InputError, StrategyError
from analyzer.engine import teacher
from analyzer.engine.practice import practise
from analyzer.user_code import code_cache
from kernels.compiler.jit import on_compile

CARDS = """\
Name,Cost,Gain (gold),Kind,Odds,Rare,Flavour
Forge,4,3,action,0.5,no,Hot
Magic Sword,2,,武器,1.5,yes,Sharp
Hut,1,7,,0,,
"""
SHOP = '''\
"""Shop."""
from analyzer.tabletop import *

PLAYERS, FOR_POINTS = 2, True
CARDS = sheet("cards.csv")
TAX = option("tax", 1, 0, 9)
SALE = option("sale", False)
BY_NAME = {card.name: card for card in CARDS}
STEPS = [list(range(card.cost)) for card in CARDS]
MOVES = [card.name for card in CARDS]
VARIANTS = {"dear": {"Forge.cost": 9, "tax": 2}, "no tax": {"tax": 0}}

class State:
    score = points(-99, 999)

def worth(card):
    price = 0 if SALE else card.cost + TAX
    return 10 * card.gain_gold - price + (card.kind == "武器") + int(2 * card.odds) + card.rare

def play(s, move):
    extras = sum(card.cost for card in CARDS) + BY_NAME["Hut"].cost + len(STEPS[move - 3])
    s.score[s.turn] = 100 // (9 - TAX) + worth(CARDS[move]) + extras
    s.turn = 1 - s.turn
    if s.turn == 0:
        finish(s)

def cheapest(view):
    """Takes the cheapest card."""
    return min(view.legal, key=lambda move: CARDS[move].cost)

def taxed(view):
    return view.options.tax % 3

STRATEGIES = [cheapest, taxed]
'''


@pytest.fixture(autouse=True)
def _shop():
    Path("cards.csv").write_text(CARDS, encoding="utf-8")
    Path("shop.py").write_text(SHOP, encoding="utf-8")


def score(strategy="cheapest", **arguments):
    played = analyzer.simulate("shop.py", strategy=strategy, games=4, **arguments)
    return played.document["seats"][0]["score"]["mean"]


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), encoding="utf-8")


@contextmanager
def compiles_nothing():
    compiled = []
    with on_compile(lambda: compiled.append(True)):
        yield
    assert not compiled


def test_other_numbers_reach_the_rules_and_the_strategies_and_compile_nothing():
    assert score() == 12 + (70 - 2) + (7 + 1 + 1)
    assert score("taxed") == 12 + (-3 + 1 + 3 + 1) + (7 + 1 + 2)
    with compiles_nothing():
        assert score(set="Hut.cost=3") == 12 + (-3 + 1 + 3 + 1) + (9 + 3 + 2)
        assert score(set="Hut.odds=2.5,Hut.rare=yes,sale=true") == 12 + (70 + 5 + 1) + 9
        assert score("taxed", variant="no tax") == 11 + (30 - 4 + 1) + (7 + 1 + 4)
        assert score("taxed", variant="dear") == 14 + (70 - 3) + (12 + 1 + 1)
        swept = analyzer.sweep("shop.py", vary="Hut.gain_gold=1..3", strategy="cheapest", games=4)
    scores = [cell["seats"][0]["score"]["mean"] for cell in swept.document["cells"]]
    assert scores == [29, 39, 49]


def test_an_edit_to_a_comment_a_default_or_the_sheet_compiles_no_rules():
    edit("shop.py", "PLAYERS, FOR_POINTS = 2, True", "PLAYERS, FOR_POINTS = 2, True  # a new text")
    code_cache._compiled.clear()  # So the code goes to this test's cache.
    score("random")
    edit("shop.py", '"""Shop."""', '"""A shop.\n\nWith three cards.\n"""\n# By hand')
    edit("shop.py", '"tax", 1,', '"tax", 8,')
    edit("cards.csv", "Hut,1,7,", "Hut,2,0,house")
    code_cache._compiled.clear()  # as in a later process
    line = SHOP[: SHOP.index("100 //")].count("\n") + 5
    with compiles_nothing():
        assert score("random") > 100
    # Looking for a cell to blame does compile, as it tries whole numbers in place of the odds.
    with pytest.raises(InputError, match=f"line {line}: this divides by 0"):
        score("random", set="tax=9")


def test_a_stop_keeps_its_line_after_a_comment_is_added(write):
    text = (
        "class State:\n    x = number(0, 1)\ndef play(s, move):\n    while s.x == 0:\n        pass"
    )
    for comments in (0, 3):
        with pytest.raises((InputError, StrategyError), match=f"line {6 + comments}: this loop"):
            analyzer.simulate(write("# a\n" * comments + text), strategy="random", games=1)


def test_only_an_edit_to_the_rules_learns_again(monkeypatch):
    def learns():
        lessons = []
        with monkeypatch.context() as patch:
            patch.setattr(teacher, "practise", lambda each: lessons.append(each) or practise(each))
            score("master", learn_games=200)
        return bool(lessons)

    learns()
    edit("shop.py", '"""Shop."""', '"""A shop."""\n\n# More')
    edit("shop.py", '"tax": 2', '"tax": 3')
    edit("shop.py", "tax % 3", "tax % 2")
    edit("cards.csv", "Hot", "Very hot")
    assert not learns()
    edit("cards.csv", "action", "武器")
    assert learns()


def test_a_rule_that_compiles_only_with_its_option_known_still_plays(write):
    file = write("""
        EXTRA = option("extra", False)
        PAIR = (1, "a")
        FIRST = (lambda: 0) if option("swap", 0, 0, 1) else (lambda: 1)
        class State:
            x = number(0, 1)
            if EXTRA:
                y = number(0, 1)
        SAYS = option("says", False)
        def play(s, move):
            if SAYS:
                s.x = PAIR[1]
            win(s, FIRST())
    """)
    for swap in (0, 1):
        played = analyzer.simulate(file, set={"swap": swap}, strategy="random", games=10)
        assert played.document["seats"][swap]["win_share"]["mean"] == 0


def test_a_deck_replaces_the_sheet_and_may_have_other_cards():
    Path("other.csv").write_text(CARDS.replace("Forge,4,3", "Mill,0,5"), encoding="utf-8")
    assert score(deck="other.csv") == 12 + (50 - 1 + 1) + (3 + 1 + 0)
    assert score(deck="other.csv", set="Mill.gain_gold=6") == 12 + (60 - 1 + 1) + 4
    book = analyzer.rules("shop.py", deck="other.csv").document
    assert [each["name"] for each in book["cards"]] == ["Mill", "Magic Sword", "Hut"]
    assert [each["variant"] for each in book["variants"]] == ["basic", "no tax"]


def test_a_sweep_over_decks_keeps_a_number_that_is_set_to_the_first_sheets():
    Path("other.csv").write_text(CARDS.replace("Hut,1,7", "Hut,0,2"), encoding="utf-8")
    vary = ["deck=built-in,other.csv", "Hut.cost=1"]
    cells = analyzer.sweep("shop.py", vary=vary, strategy="cheapest", games=4).document["cells"]
    assert [each["seats"][0]["score"]["mean"] for each in cells] == [89, 39]


def test_a_run_folder_keeps_the_sheet_and_notices_an_edit():
    score(out="run")
    assert "Magic Sword" in Path("run/manifest.json").read_text(encoding="utf-8")
    edit("cards.csv", "Hut,1", "Hut,0")
    with pytest.raises(InputError, match="run"):
        score(out="run")


def test_suggest_searches_a_column():
    edit("shop.py", "CARDS[move].cost)", "CARDS[move].cost + view.chance / 2)")
    found = analyzer.suggest(
        "shop.py", strategy="cheapest", target="score[cheapest]<65", vary="gain_gold", games=2000
    )
    best = found.document["suggestions"][0]
    assert best["meets_targets"]
    assert "Hut.gain_gold=4" in str(best)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Forge.cost": 9', '"Forge.cots": 9', "variant dear.*Forge.cost"),
        ('"tax": 2', '"tax": 20', "variant dear.*from 0 to 9"),
        ('"dear"', '"a=b"', "a variant needs a name"),
        ('"dear"', '"basic"', "basic is the defaults"),
        ("[cheapest, taxed]", '["cheapest"]', "no quotes"),
        ("[cheapest, taxed]", "[cheapest, cheapest]", "is taken"),
        ("[cheapest, taxed]", "[play]", r"def play\(view\)"),
        ("card.name for", "card.title for", "no column title. It has name, cost"),
        ('sheet("cards.csv")', 'sheet("crads.csv")', "cannot read crads.csv"),
    ],
)
def test_a_wrong_declaration_is_refused_with_its_cause(old, new, cause):
    edit("shop.py", old, new)
    with pytest.raises(InputError, match=cause):
        analyzer.rules("shop.py")


def test_a_file_may_have_its_own_use_for_those_names(write):
    file = write("""
        STRATEGIES, VARIANTS = ["a", "b"], {"x": {"y": 1}}
        MOVES = STRATEGIES
        class State:
            x = number(0, 1)
        def play(s, move):
            win(s, VARIANTS["x"]["y"])
    """)
    assert len(analyzer.rules(file).document["variants"]) == 1
