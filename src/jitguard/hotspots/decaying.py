"""`hotspots --classes`: the decaying classes of a folder or a file."""

from pathlib import Path

from jitguard.assess.pipeline import Pipeline
from jitguard.classes.decay import Decaying, find_decaying
from jitguard.errors import JitguardError
from jitguard.git.tree import files_of
from jitguard.hotspots import tree
from jitguard.hotspots.place import find_place


def decaying_classes(pipeline: Pipeline, start: Path, named: str) -> Decaying:
    """For the path `named`, as seen from the folder `start`."""
    repository = pipeline.repository
    if repository.head is None:
        raise JitguardError("there are no commits yet, and so no classes")
    place = find_place(repository, files_of(repository, repository.head), named, None, start)
    if place.span:
        raise JitguardError("--classes takes a folder or a file, and no line")
    paths = [file.path for file in tree.of_the_product(pipeline.reader, place.files)]
    history = pipeline.history([repository.head])
    return find_decaying(repository, pipeline.settings, history, paths, pipeline.budget)
