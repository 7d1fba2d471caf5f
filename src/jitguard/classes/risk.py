"""The risk of each class that a change touches. It is advice alone, and moves no level."""

from functools import cache

from jitguard.budget import UNLIMITED, Budget, OutOfTimeError
from jitguard.classes.history import ClassHistory
from jitguard.classes.languages.language import ClassLanguage
from jitguard.classes.languages.registry import LANGUAGES, TITLES, require_extra
from jitguard.classes.model import ClassModel
from jitguard.classes.peers import peers_at
from jitguard.classes.recorder import Recorder
from jitguard.classes.result import ClassRisk, riskiest_first
from jitguard.classes.summary import summary
from jitguard.git.change import Change
from jitguard.git.repository import Repository
from jitguard.history.past import History
from jitguard.model.folder import load_model
from jitguard.settings import Settings

NOT_READY = "no class risk yet: its history is partly read, and the next run goes on"
_MOST_NOTES = 10
_MANY = 50  # changes, after which one pass over the whole history is quicker than seeking
_SECONDS_TO_SAVE = 0.15


class ClassAssessor:
    def __init__(
        self,
        repository: Repository,
        settings: Settings,
        history: History,
        provider: str = "cpu",
        budget: Budget = UNLIMITED,
    ) -> None:
        self._model = cache(
            lambda: ClassModel(load_model(settings.class_model, repository.files, provider))
        )
        if not settings.has_gate:  # whose status must not give way to an error here
            require_extra()
            self._model()
        self._repository, self._settings, self._history = repository, settings, history
        self._budget = budget.less(_SECONDS_TO_SAVE)
        self._classes: dict[ClassLanguage, ClassHistory] = {}
        self._notes: dict[str, None] = {}
        self._changes = 0  # that touched a file with classes
        self._was_asked = self._gave_rows = False

    @property
    def notes(self) -> list[str]:
        """In one line each, what the rows so far do not show."""
        if self._notes or self._gave_rows or not self._was_asked:
            return list(self._notes)
        if self._changes:
            return ["no class risk: no class was added or edited outside the tests"]
        return [f"no class risk: it reads {TITLES} only, and no such file changed"]

    def prepare(self) -> None:
        """Record the whole history behind HEAD, so that hooks find what they need."""
        if not self._history.is_complete(head := self._repository.head):
            return
        for language in LANGUAGES:
            classes = self._classes_in(language)
            if classes.commits_behind(head) and not language.why_unavailable():
                classes.read_all(head)
                self._classes_in(self._model().rules_for(language) or language).read_all(head)
                peers_at(head, self._history, classes.recorder)
                classes.recorder.save()

    def assess(self, change: Change) -> list[ClassRisk]:
        """Riskiest first. A failure costs these rows, and not the verdict on the change."""
        try:
            return self._assess(change)
        except Exception as error:
            self._note(f"no class risk: {error}")
            return []

    def _assess(self, change: Change) -> list[ClassRisk]:
        self._was_asked = True
        touched = [one for one in LANGUAGES if any(one.owns(file.path) for file in change.files)]
        if not touched:
            return []
        self._changes += 1
        if self._changes == _MANY and not self._budget.is_hook:
            self.prepare()
        try:
            rows = [row for language in touched for row in self._rows(change, language)]
        except OutOfTimeError:
            self._note(NOT_READY)
            return []
        finally:
            for classes in self._classes.values():
                classes.recorder.save()
        lacks_objects = any(classes.recorder.incomplete for classes in self._classes.values())
        if lacks_objects or not self._history.is_complete(change.parent):
            self._note("class risk rests on partial history")
        self._gave_rows |= bool(rows)
        return sorted(rows, key=riskiest_first)

    def _rows(self, change: Change, language: ClassLanguage) -> list[ClassRisk]:
        if not self._history.finished:
            raise OutOfTimeError
        if cause := language.why_unavailable():
            self._note(f"no class risk for {language.title}: {cause}")
            return []
        classes = self._classes_in(language)
        histories, problems = classes.of_change(change)
        for path, problem in sorted(problems.items()):
            self._note(f"no class risk for {path}: it {problem}")
        if not histories:
            return []
        chances = {}
        if rules := self._model().rules_for(language):
            inputs = histories
            if rules is not language:
                inputs, _ = self._classes_in(rules).of_change(change)
            chances = dict(
                zip(inputs, self._model().probabilities([*inputs.values()]), strict=True)
            )
        elif not self._budget.is_hook:
            self._note(f"the class model gives no probability for {language.title}")
        peers = peers_at(change.parent, self._history, classes.recorder)
        shown = {key: classes.in_one_line(steps) for key, steps in histories.items()}
        return [
            ClassRisk.of(key, steps, chances.get(key), summary(steps, peers))
            for key, steps in shown.items()
        ]

    def _classes_in(self, language: ClassLanguage) -> ClassHistory:
        if language not in self._classes:
            recorder = Recorder(self._repository, self._settings, language, self._budget)
            self._classes[language] = ClassHistory(self._history, recorder)
        return self._classes[language]

    def _note(self, line: str) -> None:
        if len(self._notes) < _MOST_NOTES:
            self._notes[line] = None
