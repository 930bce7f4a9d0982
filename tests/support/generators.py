"""Random tables for Hypothesis, over every option."""

from hypothesis import strategies as st

from analyzer.games import load_game
from analyzer.games.unchibasami.deck import BUILT_IN, Deck
from tests.support.driver import setup_of

seeds = st.integers(0, 2**63 - 1)

UNCHIBASAMI_WORDS = {
    "second_double": ["discard", "cancel"],
    "entry": ["optional", "mandatory"],
    "mismatch": ["forces", "carries"],
    "specials": ["on_show", "on_draw"],
    "short_round": ["end", "play"],
}
# The rulebook's own comes first.
UNCHIBASAMI_HOUSE_RULES = {
    "hand": [2, 1, 3, 4],
    "entry_flips": [3, 1, 2, 4, 5, 6],
    "upgrade_flips": [1, 0, 2, 3],
    "pinch_flips": [1, 0, 2, 3],
    "upgrade": ["true", "false"],
    "pinch_wins": ["lowest", "highest"],
    "forced_wins": ["highest", "lowest"],
    "double_factor": [2, 1, 3, 4],
    "catch_up": [0, 1, 3, 8, 99],
}
THREE_LINE_WORDS = {
    "ditto": ["true", "false"],
    "ball": ["true", "false"],
    "opening": ["nine", "none"],
    "mover": ["flipped", "any_face_up"],
    "exhausted": ["most_lines", "draw"],
}
THREE_LINE_HOUSE_RULES = {
    "rows": [9, 4, 5, 6, 7, 8],
    "columns": [9, 4, 5, 6, 7, 8],
    "line_length": [3, 4],
    "diagonals": ["false", "true"],
    "kinds": ["fewest", 25, 12, 3, 1],
    "copies": [3, 4, 5, 9],
    "dittos": [3, 0, 1, 9],
    "balls": [3, 0, 1, 9],
}
HOUSE_RULES = {"unchibasami": UNCHIBASAMI_HOUSE_RULES, "three-line": THREE_LINE_HOUSE_RULES}
WORDS = {"unchibasami": UNCHIBASAMI_WORDS, "three-line": THREE_LINE_WORDS}
HANDICAPS = {
    "unchibasami": [f"head_start={points}" for points in (1, 4, 15, 999)],
    "three-line": [
        f"{key}={value}" for key in ("lines_to_win", "actions") for value in (1, 2, 3, 4)
    ],
}


@st.composite
def decks(draw):
    values = st.integers(-6, 6) | st.sampled_from([-999, 999])
    bids = draw(st.lists(st.integers(0, 5) | st.just(99), min_size=2, max_size=16))
    flies = draw(st.integers(0, len(bids)))
    return Deck(
        poops=tuple(draw(st.lists(values, min_size=5, max_size=60))),
        doubles=tuple(draw(st.lists(values, max_size=6))),
        toilets=tuple(draw(st.lists(values, max_size=4))),
        flies=tuple(bids[:flies]),
        maggots=tuple(bids[flies:]),
    )


def house_rules(game):
    return st.fixed_dictionaries(
        {key: st.sampled_from(values) for key, values in HOUSE_RULES[game].items()}
    )


def possible_tiles(options):
    """These Three-Line options, with more kinds or copies where the rules would refuse them."""
    usual = {key: values[0] for key, values in THREE_LINE_HOUSE_RULES.items()} | {"ditto": "true"}
    rules = usual | options
    if rules["line_length"] > rules["copies"] and (
        rules["ditto"] == "false" or not rules["dittos"]
    ):
        rules["copies"] = 4
    ordinary = rules["rows"] * rules["columns"] - rules["dittos"] - rules["balls"]
    if rules["kinds"] != "fewest" and rules["kinds"] * rules["copies"] < ordinary:
        rules["kinds"] = "fewest"
    return rules


@st.composite
def setups(draw, game, strategies):
    options = {key: draw(st.sampled_from(words)) for key, words in WORDS[game].items()}
    most = load_game(game).players[-1]
    lineup = draw(st.lists(st.sampled_from(strategies), min_size=2, max_size=most))
    names, handicaps = st.sampled_from(lineup), st.sampled_from(HANDICAPS[game])
    options["handicaps"] = draw(
        st.just([]) | st.lists(st.builds("{}:{}".format, names, handicaps), max_size=3)
    )
    if game == "three-line":
        options["lines_to_win"] = draw(st.sampled_from([3, 1, 2, 4, 9]))
        options["actions"] = draw(st.sampled_from([2, 1, 3, 4]))
        options["first_turn_actions"] = draw(st.sampled_from(["actions", 1, 2, 3, 4]))
        if draw(st.integers(0, 3)):
            options = possible_tiles(options | draw(house_rules(game)))
        return setup_of(game, None, lineup, **options)
    deck = draw(st.just(BUILT_IN) | decks())
    options["doubles"] = draw(st.just("all") | st.integers(0, len(deck.doubles)))
    options["toilets"] = draw(st.just("all") | st.integers(0, len(deck.toilets)))
    if draw(st.booleans()):
        options["bonus"] = ",".join(str(draw(st.integers(-20, 20))) for _ in range(5))
    if draw(st.integers(0, 3)):
        options |= draw(house_rules(game))
        options["entry_flips"] = min(options["entry_flips"], len(deck.poops) - 2)
    return setup_of(game, None, lineup, deck, **options)
