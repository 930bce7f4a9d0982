"""Says why a user's code does not compile, and what to write instead.

Numba's pages of text are only searched. None of it is shown, bar the names that the user wrote.
"""

import re
from collections.abc import Mapping
from pathlib import PurePath

from analyzer.user_code.copies import functions_in
from kernels.compiler.user_code import UserFunction

_LOOP = "Write it as a loop."
_CHANCE = "no seed would repeat its own random numbers. Use view.chance, which is from 0 up to 1."
_FIXED = (
    "values from outside the function cannot be changed. Change a copy, such as list(VALUES), or "
    "keep numbers between moves in view.memory."
)
_CHANGES = "append|extend|insert|pop|remove|clear|sort|reverse|add|update|setdefault"
_RANDOM = r"Module\(<module '(numpy\.)?random'|<class '(numpy\.)?random\.|NumPyRandom"
_VERBS = "(roll|draw|shuffle|win|tie|finish|end_round)"
_ONE_KIND = "Keep to one kind of value, such as numbers"
_CALL = r">>> (?:\w+\.)?"  # starts the line that shows a call for which there is no code

# The first that matches is said. A \1 in it is what the first group matched.
_ADVICE = {
    r"name '(\w+)' is not defined": r"\1 is not defined. Check its spelling, or import it.",
    r"yield in a closure": (
        "a generator cannot be used. Put it in square brackets, as in sum([x for x in cards]), or "
        "write a loop."
    ),
    _RANDOM: _CHANCE,
    r"name '(any|all)'": r"\1() cannot be used. Count instead, as in sum([x > 1 for x in cards]).",
    r"name 'reversed'": "reversed() cannot be used. Write cards[::-1], or range(n - 1, -1, -1).",
    rf"{_CALL}(max|min)\(.*key=": r"\1() takes no key here. Keep the best so far in a loop.",
    rf"STORE_GLOBAL|{_CALL}(set|del)item\(Constant": _FIXED,
    rf"attribute '({_CHANGES})' of type Constant": _FIXED,
    rf"{_CALL}(setitem|\w*sort|i[a-z]+)\(readonly|No definition for lowering View": (
        "the view, and arrays from outside the function, are read-only. Change a .copy(), or keep "
        "numbers between moves in view.memory."
    ),
    r"attribute '(\w+)' of type View": (
        r"the view has no field \1. It holds only what this seat can see, and never a tally."
    ),
    rf"{_CALL}\w*getitem\(View": "the view's fields are written with a dot, as in view.legal.",
    r"attribute '(append|remove|pop)' of type (readonly )?array": (
        r"an array has no .\1(). Make a list of it first, as in list(view.legal)."
    ),
    r"attribute '\w+' of type iter\(|SET_ADD": "write set([x for x in cards]) in place of {...}.",
    r"attribute '(\w+)' of type Module\(<module '([\w.]+)'": rf"\2.\1 cannot be used. {_LOOP}",
    r"(?:Unknown|has no) attribute '(\w+)'": r"that value has no .\1 here. Check its spelling.",
    r"name 'Counter'": "Counter cannot be used. Count with a list, as in cards.count(card).",
    r"Untyped global name '(\w+)'": (
        r"\1 cannot be used inside the function. Work out what you need from it beforehand, as "
        "numbers, lists, dictionaries or arrays, or write a function of your own."
    ),
    r"UNPACK_EX": "* cannot be used on the left of =. Write first, rest = cards[0], cards[1:].",
    r"DictType\[undefined": "a dictionary cannot start empty. Count in a list, such as [0] * 13.",
    r"Cannot capture the non-constant": (
        "an inner function or lambda cannot read the variables around it here. As a key, write "
        "a lambda in the call itself. Otherwise move it to the top of the file, and pass them in."
    ),
    r"variable '\$.* cannot be determined": "write any := as a line of its own, with =.",
    r"IMPORT_NAME": "move the import out of the function, to the top of the file.",
    r"exception_match": "only `except Exception:` can be used. Or test first, with `if`.",
    r"format spec|FORMAT_WITH_SPEC|print\(\) function": (
        "print() takes plain values only, as in print(view.pot)."
    ),
    r"DICT_MERGE|CALL_FUNCTION_EX": "** cannot be used in a call. Write the arguments out.",
    r"Cannot bind|missing a required|too many (positional )?arguments": (
        "a call does not fit its function's arguments. Count them, and use no * in the `def`."
    ),
    r"unify return type": "a function returns different kinds of value. Return one on every path.",
    r"Cannot unify .* for '([A-Za-z_]\w*)": rf"\1 is given different kinds of value. {_ONE_KIND}.",
    r"Cannot unify": f"this gives different kinds of value. {_ONE_KIND}.",
    r"variable '([A-Za-z_]\w*).*imprecise type": (
        r"nothing shows what \1 will hold. Add to it, or start it with a value in it."
    ),
    r"getiter with parameters \((int|Literal\[int)": "a number is no list. Loop over range(...).",
    rf"literal list|{_CALL}\w*getitem\(Tuple|getiter with|list\.\w+ for list": (
        f"this needs a list or dictionary whose values are all alike. {_ONE_KIND}."
    ),
    rf"{_CALL}\w*[gs]etitem\((readonly )?(array|list|Constant|UniTuple).*\), float\d+": (
        "an index must be a whole number. Divide with //, or use int()."
    ),
    rf"{_CALL}(\w*[gs]etitem|len)\((int|float|bool|Literal\[int)|failed to unpack": (
        "one value is used as if it were a list of them. Leave out the index, len() or unpacking. "
        "In a view, your own hidden field takes no seat index."
    ),
    r"Invalid use of (int|float|bool|readonly|array)\w*.* with parameters": (
        "a value is called as if it were a function. Leave out the (), or index it with []."
    ),
    r"Invalid use of IntEnum": "an enum cannot be called. Compare the number with its members.",
    rf"{_CALL}(add|iadd|mul|eq|ne)\(.*ConstantList": (
        "a list from outside the function must be copied for this. Write list(VALUES)."
    ),
    rf"{_CALL}\w*getitem\(": "this cannot be an index here. Use one whole number, or a slice.",
    rf"{_CALL}(i?(add|sub|mul|truediv|floordiv|mod|pow)|[lg][te]|eq|ne|contains)\(": (
        "the two sides of an operator do not go together. Make both of them numbers."
    ),
    rf"{_CALL}(\w+)\((list|Constant)": (
        r"\1() cannot take these values. Give it an array, as in np.array(values), or write a loop."
    ),
    rf"{_CALL}(\w+)\(": rf"\1() cannot take these values. {_LOOP}",
    r"context manager|LOAD_BUILD_CLASS": "move any `with` or `class` out of the function.",
}
_OTHERWISE = "keep to numbers, `if`, loops, lists, NumPy arrays and your own functions."


# What is said in place of the above, in a game file.
IN_RULES = {
    rf"{_RANDOM}|'choice'|'shuffle'": (
        "this takes chance from another source. Use roll, draw or shuffle."
    ),
    r"Module\(<module '(time|os|secrets|datetime|uuid)'": (
        r"a game cannot use \1, as no seed would repeat it."
    ),
    rf"STORE_GLOBAL|{_CALL}(set|del)item\(Constant|attribute '({_CHANGES})' of type Constant": (
        "values outside the functions cannot be changed. Make it a field of State, or change a "
        "copy, such as list(VALUES)."
    ),
    rf"{_CALL}(i?(add|mul)|[lg][te]|eq|ne|not_)\(.*nestedarray": (
        "a whole list of the state cannot be used with an operator. Write list(s.hand) in place "
        "of s.hand."
    ),
    r"attribute 'reverse' of type (nested)?array": "write s.hand[:] = s.hand[::-1] for a field.",
    r"format spec|FORMAT_WITH_SPEC|attribute '(format|center|[lr]just)'": (
        "a rule cannot lay out text. Do that inside say(...), or in a function that only it calls."
    ),
    r"attribute '(\w+)' of type Record\((?!\[|_stream)": (
        r"a rule can read only the fields of a dataclass, and \1 is not one. Write a function."
    ),
    rf"{_CALL}(i?(and|or|xor)_?|sub)\(.*ConstantSet": "copy the set first, as in set(CHOSEN).",
    r"attribute '(append|extend|insert|pop|remove|clear)' of type (nested)?array": (
        r"a field keeps its size, so it has no .\1(). Keep cards as a count of each kind, as in "
        "s.hand[card] += 1."
    ),
    rf"{_CALL}\w*[gs]etitem\(Record": "a field is written with a dot, as in s.turn.",
    rf"{_CALL}{_VERBS}\(|<function {_VERBS} ": (
        r"\1\2 is given the wrong values. They are roll(s, sides), draw(s, pile), shuffle(s, "
        "numbers), win(s, seat), tie(s), finish(s) and end_round(s), with whole numbers."
    ),
    r"(Cannot cast|No conversion from) (unicode_type|Literal\[str)": (
        "a field holds whole numbers, and no text: its `names` are only for showing it. Name the "
        "numbers at the top of the file, such as BIDDING, PLAYING = 0, 1."
    ),
    r"Cannot cast|No conversion from|Cannot resolve setattr": (
        "a field holds only whole numbers, or with a size a list of them."
    ),
    rf"{_CALL}(tuple|max|min|sum|sorted)\((list|Constant)": rf"\1() cannot take these. {_LOOP}",
    r"name 'say'": "say() must stand on a line of its own.",
}


def explain(
    error: Exception, function: UserFunction, first: Mapping[str, str] | None = None
) -> str:
    """The end of a sentence that starts "NAME does not compile"."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    # Further down, Numba quotes the user's lines and lists all that it tried.
    cause = re.split(r'\n\s*(?:File "|There are \d+ candidate)', text)[0]
    known = [*(first or {}).items(), *_ADVICE.items()]
    matches = ((re.search(pattern, cause), advice) for pattern, advice in known)
    advice = next((match.expand(advice) for match, advice in matches if match), _OTHERWISE)
    return f"{_place(text, function)}: {advice}"


def _place(text: str, function: UserFunction) -> str:
    """Where the fault is. The first line of the user's that Numba names is the innermost."""
    files = [PurePath(each.code.co_filename).name for each in functions_in(function)]
    names = "|".join(map(re.escape, sorted(set(files))))
    found = re.search(rf'(?<![\w.-])({names})(?:", line | \()(\d+)', text)
    if not found:
        return ""
    return f" at line {found[2]}" + ("" if found[1] == files[0] else f" of {found[1]}")
