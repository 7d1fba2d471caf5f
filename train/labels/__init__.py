"""Which commits fixed a defect, and which introduced it."""

from jitguard.labels import Candidate, Fix, Line

from .culprits import named_culprits
from .fixes import FoundFixes, find_fixes
from .szz import label

__all__ = ["Candidate", "Fix", "FoundFixes", "Line", "find_fixes", "label", "named_culprits"]
