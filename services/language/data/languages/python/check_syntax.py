"""Checks the syntax of the first file that is named, and of those of the others that it imports.

It leaves the code of the first in the file .compiled, so that no run has to compile it again.
"""

import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType


def check_encoding(path: str, source: bytes) -> None:
    """Python refuses to run a file whose comments it cannot decode, although it compiles one."""
    if source.isascii():
        return
    from importlib.util import decode_source

    try:
        decode_source(source)
    except (SyntaxError, UnicodeDecodeError):
        sys.exit(
            f"{path} is not in the encoding UTF-8, or in one that it declares; save it as UTF-8"
        )


def imported_names(source: bytes) -> "set[str]":
    import ast

    names: set[str] = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom):
            names.add(node.module or "")
        elif isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
    return names


def has_constant_set(code: "CodeType") -> bool:
    kinds = set(map(type, code.co_consts))
    inner = (constant for constant in code.co_consts if type(constant) is type(code))
    return frozenset in kinds or any(map(has_constant_set, inner))


def save(code: "CodeType") -> None:
    """The file stays empty if the code is nested too deeply, or if saving would reorder a set."""
    try:
        saved = b"" if has_constant_set(code) else marshal.dumps(code)
    except (RecursionError, ValueError):
        saved = b""
    with open(".compiled", "wb") as file:
        file.write(saved)


def main() -> None:
    sys.tracebacklimit = 0
    needed, others = sys.argv[1:2], set(sys.argv[2:])
    folder = needed[0][: needed[0].rfind("/") + 1]
    for path in needed:
        with open(path, "rb") as file:
            source = file.read()
        if path == needed[0]:
            check_encoding(path, source)
        code = compile(source, path, "exec")
        if path == needed[0]:
            save(code)
        names = imported_names(source) if others else set()
        found = others & {folder + name.replace(".", "/") + ".py" for name in names}
        others -= found
        needed.extend(sorted(found))


main()
