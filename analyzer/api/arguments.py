"""How an argument is declared: once, as a field of a group, with its parser and its help.

    class Size(Arguments):
        seed: Argument[Number, int] = Argument("S", "Fixes the deals.", seed_number, default=0)

That takes any Number, and reads as an int. A command's class inherits the groups that it takes.
The Python function, the flags and the keys of an experiment file are all made from such classes.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from inspect import Parameter, Signature, get_annotations
from typing import Any, ClassVar, Generic, Self, TypeVar, dataclass_transform, get_args, overload

from analyzer.api.forms import check_form, to_plain, with_names

Given = TypeVar("Given", contravariant=True)
Parsed = TypeVar("Parsed", covariant=True)


@dataclass
class Argument(Generic[Given, Parsed]):
    """One argument. As a field, it parses the value that is stored in it."""

    metavar: str  # what stands for its value in --help
    help: str  # It names other arguments in backticks, which --help turns into flags.
    parse: Callable[[Any], Parsed] = lambda value: value
    default: Any = None
    flag: str = ""  # where that is not its name
    table_part: str = ""  # the parameter of `read_table` that it fills, if any
    kind: Any = Parameter.KEYWORD_ONLY
    name: str = ""

    @property
    def parameter(self) -> Parameter:
        return Parameter(self.name, self.kind, default=self.default)

    def meaning(self, help: str) -> Self:
        """The same argument with other help, for a command that gives it a meaning of its own."""
        return replace(self, help=help)

    def __set_name__(self, group: type, name: str) -> None:
        self.name = name

    def __set__(self, arguments: "Arguments", value: Given) -> None:
        vars(arguments)[self.name] = self.parse(value)

    @overload
    def __get__(self, arguments: None, group: type) -> Self: ...
    @overload
    def __get__(self, arguments: "Arguments", group: type) -> Parsed: ...
    def __get__(self, arguments: Any, group: type) -> Any:
        return self if arguments is None else vars(arguments).get(self.name)


# Such an argument can be parsed only once the game is known.
Unparsed = Argument[Given, Any]


def switch(help: str, table_part: str = "") -> Argument[bool, bool]:
    """A flag that takes no value, and is off unless it is given."""
    return Argument("", help, bool, default=False, table_part=table_part)


def positional(
    metavar: str, help: str, *, kw_only: bool, default: Any = Parameter.empty, **more: Any
) -> Any:
    """An argument that has no flag. Type checkers need `kw_only=False` spelled out to see that."""
    more.setdefault("kind", Parameter.POSITIONAL_OR_KEYWORD)
    return Argument(metavar, help, default=default, **more)


def optional(parse: Callable[..., Parsed], *more: Any) -> Callable[[Any], Parsed | None]:
    """A parser that lets None through, and gives `parse` any further arguments."""
    return lambda value: None if value is None else parse(value, *more)


@dataclass_transform(kw_only_default=True, field_specifiers=(positional,))
class Arguments:
    """The checked and parsed arguments of one call.

    A subclass may leave out some that it inherits, by naming them `without`. They read as None.
    """

    declared: ClassVar[dict[str, Argument[Any, Any]]]
    forms: ClassVar[dict[str, Any]]
    signature: ClassVar[Signature]

    def __init_subclass__(cls, without: Collection[str] = ()) -> None:
        """Collect the fields: the class's own, and then each group's in the order of the bases."""
        forms: dict[str, Any] = {}
        for group in cls.__mro__[: cls.__mro__.index(Arguments)]:
            for name, annotation in get_annotations(group).items():
                forms.setdefault(name, get_args(annotation)[0])
        names = [name for name in forms if name not in without]
        # Those that go by place come first, led by the game.
        names.sort(key=lambda name: (getattr(cls, name).kind, name != "game"))
        cls.forms = {name: forms[name] for name in names}
        cls.declared = {name: getattr(cls, name) for name in names}
        cls.signature = Signature([each.parameter for each in cls.declared.values()])

    def __init__(self, *by_place: Any, **by_name: Any) -> None:
        call = self.signature.bind(*by_place, **by_name)
        named = set(call.arguments)
        call.apply_defaults()
        values = {name: to_plain(value) for name, value in call.arguments.items()}
        # What the caller chose to give, before it is parsed.
        self.supplied = {name: values[name] for name in named if values[name] is not None}
        for name, value in values.items():
            is_starred = self.declared[name].kind is Parameter.VAR_POSITIONAL
            for each in value if is_starred else [value]:
                check_form(name, each, self.forms[name])
        for name, value in with_names(values, {}).items():
            setattr(self, name, value)
