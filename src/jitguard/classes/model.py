"""The class model: which languages it is for, and its probability for a history."""

from collections.abc import Sequence

from jitguard.classes.history import Step
from jitguard.classes.inputs import INPUTS, as_arrays
from jitguard.classes.languages.java import JAVA, JAVA_BY_OLD_RULES
from jitguard.classes.languages.language import ClassLanguage
from jitguard.errors import JitguardError
from jitguard.model.folder import Model

KIND = "classes"
_BATCH = 512


class ClassModel:
    def __init__(self, model: Model) -> None:
        if model.kind != KIND:
            raise JitguardError(
                f"the model {model.name} does not read this jitguard's class metrics: "
                "set class-model to 'tcn', or run `jitguard retrain --classes`"
            )
        self._model, self._columns = model, model.columns_among(INPUTS)
        self._languages = model.fact("languages", list) if "languages" in model.facts else None

    def rules_for(self, language: ClassLanguage) -> ClassLanguage | None:
        """The language with the rules that this model learned by. None if it is not for it."""
        if self._languages is None:
            return JAVA_BY_OLD_RULES if language is JAVA else None
        return language if language.name in self._languages else None

    def probabilities(self, histories: Sequence[Sequence[Step]]) -> list[float]:
        chances: list[float] = []
        for start in range(0, len(histories), _BATCH):
            batch = histories[start : start + _BATCH]
            arrays = as_arrays(batch)
            arrays["history"] = arrays["history"].take(self._columns, axis=2)
            output = self._model.network.run(**arrays)["probability"]
            chances += (round(chance, 4) for chance in output.tolist())
        return chances
