"""Which commits fixed a defect, and which introduced it."""

from .culprits import named_culprits
from .fixes import FoundFixes, find_fixes
from .ranking import Candidate, Line
from .szz import Fix, label

__all__ = ["Candidate", "Fix", "FoundFixes", "Line", "find_fixes", "label", "named_culprits"]
