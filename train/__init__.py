"""Labels, data sets, networks, validation and export. Installed as `jitguard_train`."""

import jitguard  # noqa: F401  (sets the environment that onnxruntime must find)
