"""Monte Carlo balance analysis for Unchibasami, Three-Line and your own tabletop games.

The names in `__all__` are public, as are `analyzer.tabletop`, `analyzer.unchibasami` and
`analyzer.three_line`. Each function takes the arguments of the command of the same name. All other
modules are internal.
"""

from analyzer.common.version import VERSION

__version__ = VERSION

# The names are imported when first used: until this file has run, Ctrl-C gives a traceback.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from analyzer.api import *  # noqa: F403
else:

    def __getattr__(name):
        from importlib import import_module

        api = import_module("analyzer.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'analyzer' has no attribute {name!r}")
        return getattr(api, name)

    def __dir__():
        return [*__getattr__("__all__"), "__version__"]
