"""Unchibasami's options and variants, and how they reach the kernel."""

from analyzer.common.errors import InputError
from analyzer.games.unchibasami.deck import MOST_VALUE, Deck
from analyzer.model.options import Choice, Count, DeckCount, Numbers, Options, Switch, house_rules
from analyzer.model.rules import Limits, Rules
from kernels.compiler.records import Record
from kernels.games.unchibasami import state
from kernels.games.unchibasami.state import MAX_BID_CARDS, MAX_HAND, MAX_PILE, Back
from reports.language import phrase

_USUAL_ENTRY_FLIPS = 3
_FLIPS = ("entry_flips", "upgrade_flips", "pinch_flips")

_HOUSE_RULES = house_rules(
    Count("hand", 2, "The cards in a hand.", 1, MAX_HAND),
    Count("entry_flips", _USUAL_ENTRY_FLIPS, "The cards flipped before the entry.", 1, 6),
    Count("upgrade_flips", 1, "The cards flipped before the upgrade.", 0, 3),
    Count("pinch_flips", 1, "The cards flipped before the pinch.", 0, 3),
    Switch("upgrade", True, "false: nobody may cover a maggot with a fly. The flips stay."),
    Choice(
        "pinch_wins",
        "lowest",
        "Which untied number among the valid pinches takes the pot.",
        "highest",
    ),
    Choice(
        "forced_wins",
        "highest",
        "Which untied number among the entries takes a forced auction.",
        "lowest",
    ),
    Count(
        "double_factor",
        2,
        "Under a DOUBLE a pot scores this times the sum of its absolute values.",
        1,
        4,
    ),
    Count(
        "catch_up",
        0,
        "After each round, a player who alone has the fewest points gains this many.",
        0,
        99,
    ),
)
OPTIONS = (
    DeckCount(
        "doubles",
        "all",
        "How many DOUBLE cards act. The rest are plain cards with their face value.",
        0,
        MAX_PILE,
    ),
    DeckCount("toilets", "all", "The same for toilets.", 0, MAX_PILE),
    Choice(
        "second_double",
        "discard",
        "cancel: a second DOUBLE removes both. A third then acts as a first.",
        "cancel",
    ),
    Choice(
        "entry",
        "optional",
        "mandatory: a player who can enter may not pass at entry.",
        "mandatory",
        is_reading=True,
    ),
    Choice(
        "mismatch",
        "forces",
        "carries: where there are pinches but none is valid, the pot stays for the next round.",
        "carries",
        is_reading=True,
    ),
    Choice(
        "specials",
        "on_show",
        "on_draw: a DOUBLE or toilet acts when a flip would draw it, not when it shows on top.",
        "on_draw",
        is_reading=True,
    ),
    Choice(
        "short_round",
        "end",
        "play: the pile is checked only before a round, and flips from an empty pile are skipped.",
        "play",
        is_reading=True,
    ),
    Numbers(
        "bonus",
        (1, 2, 0, 5, 10),
        "The end bonus for a fly, a maggot, two flies, a fly and a maggot, and two maggots.",
        MOST_VALUE,
    ),
    *_HOUSE_RULES,
)

HANDICAPS = (Count("head_start", 0, "The points that this player starts with.", 0, MOST_VALUE),)

VARIANTS = {
    "basic": Options(),
    phrase("reduction"): Options(doubles=0, toilets=0),
    phrase("second-double"): Options(second_double="cancel"),
}

ASSUMPTIONS = (
    phrase(
        "The built-in cards: the rulebook gives only their totals, 29 in the pile and 8 to bid "
        "with."
    ),
    phrase("A player left with no card, one card, or one fly and one maggot cannot enter a round."),
    phrase("Upgrades are chosen at the same time, and then revealed."),
    phrase(
        "A pot that nobody takes keeps its DOUBLE, and a pot that nobody entered for stays too."
    ),
    phrase("A special on top of the pile at set-up acts at once."),
    phrase("A toilet ends the round, and the next one starts with its first flips."),
    phrase("While bid cards are on the table, a flip from an empty pile is skipped."),
    phrase("A pot that is still on the table at the end goes to nobody."),
    phrase("Players read nothing from the back of a special that does not act."),
    phrase("Tied winners share the win equally."),
)


def resolve(options: Options, deck: Deck) -> Options:
    """Turn `all` into the number in the deck, and refuse more than that."""
    for name, in_deck in (("doubles", len(deck.doubles)), ("toilets", len(deck.toilets))):
        if options[name] == "all":
            options = options.set(name, in_deck)
        elif options[name] > in_deck:
            raise InputError(f"{name}={options[name]} is more than the {in_deck} in the deck.")
    return options


def poop_cards(rules: Rules) -> list[tuple[int, Back]]:
    """List the pile. A card keeps its place whichever specials act, so variants share deals."""
    deck: Deck = rules.deck
    cards = [(value, Back.PLAIN) for value in deck.poops]
    for values, back, acting in (
        (deck.doubles, Back.DOUBLE, rules["doubles"]),
        (deck.toilets, Back.TOILET, rules["toilets"]),
    ):
        cards += [(value, back if at < acting else Back.PLAIN) for at, value in enumerate(values)]
    return cards


def pack_rules(rules: Rules) -> Record:
    """Put the rules and the deck into the record that the kernel reads."""
    return state.pack_rules(
        players=rules.players,
        pile=poop_cards(rules),
        flies=rules.deck.flies,
        maggots=rules.deck.maggots,
        bonus=rules["bonus"],
        second_double_cancels=rules["second_double"] == "cancel",
        entry_is_mandatory=rules["entry"] == "mandatory",
        mismatch_carries=rules["mismatch"] == "carries",
        specials_on_draw=rules["specials"] == "on_draw",
        plays_short_round=rules["short_round"] == "play",
        hand_size=rules["hand"],
        flips=[rules[name] for name in _FLIPS],
        may_upgrade=rules["upgrade"],
        highest_pinch_wins=rules["pinch_wins"] == "highest",
        forced_like_pinch=rules["forced_wins"] == rules["pinch_wins"],
        double_factor=rules["double_factor"],
        catch_up=rules["catch_up"],
    )


def _check_first_round(rules: Rules, pile: int, plain: int) -> None:
    """Refuse more flips than the pile can give. Reading a deck checks only the rulebook's."""
    flips = rules["entry_flips"]
    if flips <= _USUAL_ENTRY_FLIPS or rules["short_round"] == "play":
        return
    # The game ends unless two cards stay on the pile, and a special that shows does not stay.
    least_plain = flips + 1 if rules["specials"] == "on_show" else flips
    if pile < flips + 2 or plain < least_plain:
        raise InputError(
            f"with entry_flips={flips} the game would end before any bid. That needs a pile of "
            f"{flips + 2} cards, {least_plain} of them plain, and this has {pile} and {plain}."
        )


def limits(rules: Rules) -> Limits:
    """Check the pile, and work out what no game under these rules can exceed."""
    pile = poop_cards(rules)
    plain = [value for value, back in pile if back == Back.PLAIN]
    _check_first_round(rules, len(pile), len(plain))
    losses = sum(value for value in plain if value < 0)
    gains = sum(plain) - losses
    bonuses = (0, *rules["bonus"])
    most_pots = rules["double_factor"] * (gains - losses) if rules["doubles"] else gains
    head_start = max(each.get("head_start", 0) for each in rules.handicaps)
    rounds = len(plain) // rules["entry_flips"] + 1
    decisions = 3 * rounds * rules.players
    # Only an entrant is asked more than once in a round, and each entry spends a card.
    moves = (rounds + 2 * min(rounds, MAX_BID_CARDS)) * rules.players
    return Limits(
        steps=rounds,
        actions=rules["hand"] + 1,
        # Each card leaves the pile, each round opens, closes and may give a catch-up, and the game
        # begins with hands and ends with bonuses.
        events=moves + 2 * len(pile) + 3 * rounds + 1 + 2 * rules.players,
        decisions=decisions,
        lead_changes=rounds,
        lowest_score=losses + min(bonuses),
        highest_score=most_pots + max(bonuses) + head_start + rounds * rules["catch_up"],
    )
