"""The fixes of each file and function, under the names that the files have now."""

from collections import defaultdict
from collections.abc import Sequence

from jitguard.hotspots.repairs import RepairReader
from jitguard.hotspots.result import Fix
from jitguard.hotspots.timeline import Timeline


class FixCounts:
    def __init__(self, timeline: Timeline, reader: RepairReader, fixes: Sequence[int]) -> None:
        index = timeline.index
        self.by_file: dict[str, dict[Fix, list[str]]] = defaultdict(dict)  # with its functions
        fixes = sorted(fixes, key=index.commit_id)
        repairs = reader.read(list(map(timeline.request, fixes)))
        self.unread = repairs.count(None)
        seen = set()
        for commit, repair in zip(fixes, repairs, strict=True):
            if repair is None:
                continue
            fix = Fix(index.commit_id(commit), int(index.time[commit]), repair.subject)
            for old_path, functions in repair.functions.items():
                path = timeline.present_name(old_path, commit)
                if (path, fix.time, fix.subject) not in seen:  # a cherry-pick keeps both
                    seen.add((path, fix.time, fix.subject))
                    self.by_file[path][fix] = functions
