"""The vocabulary of the behaviour tests. conftest.py offers it as fixtures."""

from .dataform import Action, Graph, compile_project, dataform_cli
from .places import BINARY, BUILD, REPOSITORY, build_setting, built_plugin
from .program import Conversion, Run, read_tree, run_program, write_tree

__all__ = [
    "BINARY",
    "BUILD",
    "REPOSITORY",
    "Action",
    "Conversion",
    "Graph",
    "Run",
    "build_setting",
    "built_plugin",
    "compile_project",
    "dataform_cli",
    "read_tree",
    "run_program",
    "write_tree",
]
