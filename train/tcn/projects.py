"""The pinned repositories on which the bundled model is trained, chosen and tested."""

import pickle
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from jitguard.budget import Track, silent
from jitguard.classes.languages.java import JAVA
from jitguard.classes.languages.language import ClassLanguage
from jitguard.classes.languages.python import PYTHON
from jitguard.files import read_bounded
from jitguard.labels.fixes import find_fixes
from jitguard.labels.log import Log
from jitguard.settings import Settings

from ..clones import folder_name, open_clone
from ..tables import read_table
from .dataset import Revisions, read_revisions

_ISSUE_REFERENCE = re.compile(
    r"(?i)\b(?:bug(?:zilla)?|issue|fix(?:e[sd])?|jassist|jira|gh)[ :#-]*\d"
)
_SIZE_LIMIT = 64 << 20


class Pinned(NamedTuple):
    name: str
    commit: str
    language: ClassLanguage
    until: str = ""  # for the paper's projects: the end of the period in its Table 2

    @property
    def settings(self) -> Settings:
        """The paper's projects are old, and keep their tests among their Java packages."""
        return Settings(tests=("test/", "tests/", "systest/") if self.until else ())


TRAINING = (
    Pinned("apache/commons-dbcp", "423d1d0a013328cdbe3c3f8af9642b2549a79498", JAVA),
    Pinned("apache/commons-vfs", "6cb57df1f7227493311c19fb47794bed033fa532", JAVA),
    Pinned("apache/giraph", "14a74297378dc1584efbb698054f0e8bff4f90bc", JAVA),
    Pinned("apache/gora", "cc01c182e9fbf839ac79f66142cf9cbd9f1596c5", JAVA),
    Pinned("apache/opennlp", "ea2ec5350dd55aa47c45061c7c086dcc1830a80a", JAVA),
    Pinned("jhy/jsoup", "46b620860af930eedc193a705eaf7cea5aec89a6", JAVA),
    Pinned("mockito/mockito", "ee8a330da0218f32d5964acdeaa3ac39e2c6ce14", JAVA),
    Pinned("encode/django-rest-framework", "751a19fe1b237beca9af7d587fce55d3e09d3741", PYTHON),
    Pinned("pallets/flask", "2ac89889f4cc330eabd50f295dcef02828522c69", PYTHON),
    Pinned("psf/requests", "1f6589ec3a1ee910f9a65cc3ceac60b26677bc0e", PYTHON),
    Pinned("python-poetry/poetry", "f46702336862f30050d5c641d5ed6f7568ded793", PYTHON),
    Pinned("tornadoweb/tornado", "e530031405e2154654dedc4c84d5656b557ea310", PYTHON),
)
VALIDATION = (
    Pinned("apache/curator", "88dee99a85921bd0f20955e1d7efbaf896fc17f3", JAVA),
    Pinned("apache/parquet-java", "a3a1de153679515e29c0dcf92085b0ad584b72a8", JAVA),
    Pinned("google/gson", "9835b6f90192f79cdf5300c528fc6212455fb6c1", JAVA),
    Pinned("ARM-software/workload-automation", "251c263c564b847f997689f93714b3612459ca0f", PYTHON),
    Pinned("pantsbuild/pex", "8bcace05cf6ee3d31dce251c388a692d6dadb930", PYTHON),
    Pinned("sgelb/alot", "46a9c415627b53992e867855ec1863cd58c00b09", PYTHON),
)
PAPERS = (
    Pinned("apache/logging-log4j1", "b7e9154128cd4ae1244c877a6fda8f834a0f2247", JAVA, "2015-06-04"),
    Pinned(
        "jboss-javassist/javassist", "34ce2b11d662af65a11ce10ddc1ef9ed45a9f062", JAVA, "2019-10-14"
    ),
    Pinned("junit-team/junit4", "71c33ce555230d9dfb6cab5e133e22a4cc95cdff", JAVA, "2019-04-03"),
    Pinned("apache/zookeeper", "53a78e36f99602162643303ab330377fc383b41f", JAVA, "2019-10-10"),
)
TEST = (
    *PAPERS,
    Pinned("duncanmmacleod/gwpy", "3a740c920b78001495eccd417ae5f1fd2ad789e4", PYTHON),
    Pinned("nextstrain/augur", "241431b7d420ea51d1ad7e0d60829857904cfc3f", PYTHON),
    Pinned("pallets/werkzeug", "1b00618e787f40dfb21eba29caf8f8be7c8e1d93", PYTHON),
    Pinned("ronf/asyncssh", "3577224af6489a8c2653ce5b60dccfa5979f5ce0", PYTHON),
)


def read_projects(
    projects: Iterable[Pinned], clones: Path, apachejit: Path, work: Path, track: Track = silent
) -> dict[str, Revisions]:
    """By name. Each is mined once, and then read from `work`."""
    work.mkdir(parents=True, exist_ok=True)
    data = {}
    for project in projects:
        kept = work / f"{folder_name(project.name)}.pkl"
        if not kept.exists():
            kept.write_bytes(pickle.dumps(read_project(project, clones, apachejit, track)))
        data[project.name] = pickle.loads(kept.read_bytes())
    return data


def read_project(
    project: Pinned, clones: Path, apachejit: Path | None = None, track: Track = silent
) -> Revisions:
    """Its mature revisions. `apachejit` is that data set's fixes.csv, which ZooKeeper needs."""
    repository, settings = open_clone(clones, project.name, project.commit), project.settings
    history = Log(repository)
    if project.name == "apache/zookeeper":
        assert apachejit
        table = read_table(read_bounded(apachejit, _SIZE_LIMIT), str(apachejit), ["commit_id"])
        fixes = [commit for commit in table.texts("commit_id") if commit in history.position]
    elif project.until:
        fixes = [c.id for c in history if not c.is_merge and _ISSUE_REFERENCE.search(c.message)]
    else:
        fixes = find_fixes(repository, settings).commits
    revisions = read_revisions(repository, settings, fixes, track, [project.language])
    if not project.until:
        return revisions
    end = datetime.fromisoformat(project.until).replace(tzinfo=UTC)
    return revisions[revisions.time <= end.timestamp()]
