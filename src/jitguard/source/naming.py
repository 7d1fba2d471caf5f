"""From where a language lets code name a definition. A definition's head includes its marks."""

from typing import NamedTuple

# What declares a name and is no symbol: a local variable, a field, or a function without a body.
DECLARATION = (
    rb"\s*(?:(?:const|let|var|local|self|this|cls|exports)[ .])?NAME"
    rb"(?:(?:: [^=]+)? :?= | +[\w*\[]|\??: )|.*\b(?:def|fn|func|function) (?:\(.*?\) )?NAME\b"
)
NOTHING = rb"(?!)"


class Naming(NamedTuple):
    declaration: bytes = DECLARATION  # a line that gives NAME a meaning
    makes_names: bytes = NOTHING  # in a file that may define any name without spelling it
    has_stand_in: bytes = NOTHING  # in the head of what a base class or the system has too
    private: bytes = NOTHING  # in the head of what only its own file can name
    private_to_folder: bytes = NOTHING
    is_global: bool = False  # no import is needed
    has_packages: bool = False  # the files of a folder share their names, and pass on no import
    has_implicit_this: bool = False  # a class calls its own methods by their bare names
    declares_types: bool = False  # so a method is looked for only on what has its type
    has_entry_points: bool = False  # settings name a function, as in `shop.cli:main`
