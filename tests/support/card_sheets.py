"""Random decks, laid out as designers might."""

import csv
import io
from random import Random

import openpyxl

from analyzer.common.text_files import read_bytes
from analyzer.games.unchibasami.deck import BID_KINDS, SPECIALS, Cards
from analyzer.games.unchibasami.deck_files import parse_deck

_WORDS = {
    "poop": ["poop", "Poop", "Poop card", "うんち"],
    "double": ["double", "DOUBLE", "ダブル"],
    "toilet": ["toilet", "Toilet", "トイレ"],
    "fly": ["fly", "Flies", "ハエ"],
    "maggot": ["maggot", "Maggot", "ウジ"],
}
_HEADINGS = {
    "kind": ["kind", "Type", "Card Type", "種類", "Card"],
    "value": ["value", "Points", "Point Value", "点数", "VP", "Worth"],
    "count": ["count", "Qty", "枚数", "# of cards", "Num", "#", "No.", "Duplication", "Total", ""],
    "back": ["Back", "裏面", "Name", "Effect", "Notes", ""],
}
_NOTES = ["", "", "too strong?", "Big, brown, and proud.\nScores at once.", 'the "best"', "a; b"]


def random_cards(random: Random) -> list[Cards]:
    sizes = {"poop": (4, 8), "double": (0, 2), "toilet": (0, 2)}
    sizes |= random.choice([{}, {"fly": (2, 3), "maggot": (1, 3)}])
    return [
        Cards(kind, value, random.randint(1, 2) if kind in BID_KINDS else random.randint(2, 7))
        for kind, size in sizes.items()
        for value in random.sample(range(0 if kind in BID_KINDS else -6, 10), random.randint(*size))
    ]


def random_sheets(random: Random, cards: list[Cards]) -> list[list[list]]:
    """The bid cards go among the pile's, under them, beside them or on a sheet of their own."""
    bids = [each for each in cards if each.kind in BID_KINDS]
    where = random.choice(["among", "under", "beside", "sheet"]) if bids else "among"
    if where == "among":
        return [_table(random, cards)]
    left, right = _table(random, cards[: -len(bids)]), _table(random, bids)
    if where == "beside":
        width = max(map(len, left)) + 1
        left += [[]] * len(right)
        right += [[]] * (len(left) - len(right))
        return [[[*a, *[""] * (width - len(a)), *b] for a, b in zip(left, right, strict=True)]]
    return [[*left, [], *right]] if where == "under" else [left, right]


def _table(random: Random, cards: list[Cards]) -> list[list]:
    counts = random.choice(["column", "column", "column", "unit", "brackets", "rows"])
    backs = random.choice(["kind", "kind", "brackets", "column"])
    words = {kind: random.choice(each) for kind, each in _WORDS.items()}
    if counts == "rows":
        cards = [each._replace(copies=1) for each in cards for _ in range(each.copies)]
    rows = []
    for number, (kind, value, copies) in enumerate(cards, 1):
        row = {"kind": words[kind], "value": value, "Card #": number, "Art": f"img/{number}.png"}
        row |= {"Text": random.choice(_NOTES), "Cost": random.randint(0, 4)}
        if kind in SPECIALS and backs != "kind":
            row["kind"] = words["poop"] + f" ({words[kind]})" * (backs == "brackets")
            row["back"] = words[kind]
        row["kind"] += f" (x{copies})" * (counts == "brackets")
        rows.append(row | {"count": f"{copies}枚" if counts == "unit" else copies})
    columns = ["kind", "value", *random.sample(["Card #", "Art", "Text", "Cost"], k=2)]
    columns = columns[: random.randint(2, 4)] + ["back"] * (backs == "column")
    columns += ["count"] * (counts in ("column", "unit"))
    random.shuffle(columns)
    header = [random.choice(_HEADINGS.get(name, [name])) for name in columns]
    total = {random.choice(columns): random.choice(["Total", "Total cards", "合計", ""])}
    rows += [total | {"count": sum(each.copies for each in cards)}] * (random.random() < 0.3)
    body = [[row.get(name, "") for name in columns] for row in rows]
    for extra in ([], ["Specials"], header, ["check this with Ann"]):
        if random.random() < 0.15:
            body.insert(random.randint(1, len(body)), extra)
    return [*random.choice([[], [], [["My deck, draft 3"], []], [["Cards"]]]), header, *body]


def as_text(random: Random, sheets: list[list[list]]) -> bytes:
    text = io.StringIO()
    quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=random.choice(",;\t|"), quoting=quoting)
    writer.writerows(row for sheet in sheets for row in sheet)
    return text.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16", "cp932"]))


def as_workbook(sheets: list[list[list]], merged: str = "", hidden: int | None = None) -> bytes:
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{index}", index)
        sheet.sheet_state = "hidden" if index == hidden else "visible"
        for row in rows:
            sheet.append(row)
    if merged:
        book["S0"].merge_cells(merged)
    book.save(buffer)
    return buffer.getvalue()


def read_deck(path):
    return parse_deck(read_bytes(path), path)
