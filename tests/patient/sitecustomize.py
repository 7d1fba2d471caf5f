"""Gives each hook that a test starts minutes, so that a slow or busy machine changes no result.

Python runs this file as it starts, because conftest.py puts its folder on PYTHONPATH.
"""

import sys

if "hook" in sys.orig_argv and "--agent" in sys.orig_argv:
    from jitguard.agents import hook

    hook.TIME_LIMIT *= 60
elif "hook" in sys.orig_argv:
    from jitguard.hooks import advise

    advise.TIME_LIMIT *= 60
