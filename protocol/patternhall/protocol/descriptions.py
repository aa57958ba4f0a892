"""What a wire type's docstrings say, for the schema, the TypeScript types and the manual."""

import ast
import functools
import inspect
import itertools
import sys


def summary(kind: type) -> str:
    """Return the type's own docstring, on one line."""
    return " ".join((kind.__doc__ or "").split())


def field_notes(kind: type) -> dict[str, str]:
    """Return the docstring of each field that has one, inherited fields too."""
    notes: dict[str, str] = {}
    for owner in reversed(kind.__mro__):
        if owner.__module__.startswith("patternhall."):
            notes |= _notes_by_class(owner.__module__)[owner.__name__]
    return notes


@functools.cache
def _notes_by_class(module: str) -> dict[str, dict[str, str]]:
    """Read the fields' docstrings from a module's source, since Python does not keep them."""
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {node.name: _notes(node) for node in tree.body if isinstance(node, ast.ClassDef)}


def _notes(kind: ast.ClassDef) -> dict[str, str]:
    notes = {}
    for field, after in itertools.pairwise(kind.body):
        match field, after:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                notes[name] = " ".join(text.split())
    return notes
