"""Java sources whose metrics are easy to foresee."""


def java_class(name, methods, package="app", head="", inner="", branches=0):
    """WMC is `methods` + `branches`."""
    checks = "".join(f"if (n == {number}) n++; " for number in range(branches))
    bodies = [
        f"    int step{number}(int n) {{ {checks * (number == 0)}return n + {number}; }}\n"
        for number in range(methods)
    ]
    return f"package {package};\n\npublic class {name} {head} {{\n{''.join(bodies)}{inner}}}\n"
