"""The bundled models, one folder each. Installed as `jitguard_models`."""
