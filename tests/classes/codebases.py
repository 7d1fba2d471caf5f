"""Codebases made of texts, in which a file's text stands for its blob."""

import pytest

from jitguard.classes.metrics import measure


def codebase_of(language, files):
    codebase = language.codebase(lambda path, text: language.read(path, text.encode(), {}))
    for path, text in files.items():
        put(codebase, language, path, text)
    return codebase


def put(codebase, language, path, text):
    if text is None:
        codebase.remove(path)
    else:
        codebase.put(path, text, language.outline(path, text.encode()))


def measured(codebase):
    return {
        name: measure(codebase, subject)
        for path in codebase.blobs
        for name, subject in codebase.types_in(path).items()
    }


def has(metrics, **expected):
    assert {name: metrics[name] for name in expected} == pytest.approx(expected, abs=1e-4)
