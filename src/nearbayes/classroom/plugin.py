"""The plugin's old address, which `nbgrader_config.py` names in classes made by version 0.1."""

from importlib import import_module


def __getattr__(name: str) -> object:
    return getattr(import_module("nearbayes.adapters.nbgrader.plugin"), name)
