"""From where a language lets code name a definition. A definition's head includes its marks."""

from typing import NamedTuple

# Most languages declare a variable, a field, a function or a parameter in one of these ways.
DECLARATION = (
    rb"\s*(?:(?:const|let|var|local|for|self|this|cls|exports)[ .])?(?:\w+, )*NAME(?:, \w+)*"
    rb"(?:(?:: [^=]+)? :?= | +[\w*\[]|\??: )"
    rb"|.*\b(?:def|fn|func|function) (?:\(.*?\) )?(?:\w+\((?:.*, )?)?NAME\b"
)
NOTHING = rb"(?!)"


class Naming(NamedTuple):
    declaration: bytes = DECLARATION  # a line that gives NAME a meaning
    makes_names: bytes = NOTHING  # in a file that may define any name without spelling it
    has_stand_in: bytes = NOTHING  # in the head of what a base class or the system has too
    # In the code of a type.
    base: bytes = rb"\A.*\bclass \w+(?:\(| < |.* (?:extends|implements) )([\w.:]+)"
    private: bytes = NOTHING  # in the head of what only its own file can name
    private_to_folder: bytes = NOTHING
    is_global: bool = False  # no import is needed
    has_packages: bool = False  # the files of a folder share their names, and pass on no import
    has_implicit_this: bool = False  # a class calls its own methods by their bare names
    declares_types: bool = False  # so a method is looked for only on what has its type
    has_entry_points: bool = False  # settings name a function, as in `shop.cli:main`
