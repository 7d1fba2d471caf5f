"""Tables 3 and 4 of Qiao and Wang: recall at 20% of the effort, and Popt, by 10-fold validation."""

_METHODS = ("ealr", "lt", "cbs", "nnr")
_TABLES = {
    "bugzilla": ((0.370, 0.685), (0.495, 0.760), (0.562, 0.751), (0.754, 0.901)),
    "columba": ((0.399, 0.602), (0.620, 0.833), (0.526, 0.642), (0.783, 0.906)),
    "jdt": ((0.201, 0.466), (0.574, 0.794), (0.548, 0.656), (0.727, 0.858)),
    "mozilla": ((0.141, 0.453), (0.375, 0.665), (0.433, 0.618), (0.550, 0.754)),
    "platform": ((0.259, 0.530), (0.509, 0.772), (0.610, 0.705), (0.737, 0.855)),
    "postgres": ((0.243, 0.486), (0.542, 0.807), (0.494, 0.620), (0.685, 0.846)),
}
PUBLISHED = {
    project: {
        method: {"recall": recall, "popt": popt}
        for method, (recall, popt) in zip(_METHODS, figures, strict=True)
    }
    for project, figures in _TABLES.items()
}
