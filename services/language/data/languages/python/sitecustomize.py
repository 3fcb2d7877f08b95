"""Python imports this before each program.

It tells the judge, on descriptor 3, when memory runs out or a thread dies. It imports nothing that
Python has not loaded already, since its time counts as the program's. The other files of this
folder know it as _juiz.
"""

import _imp
import _thread
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

OWN_FOLDER = os.path.dirname(__file__)
PATH_FINDER = sys.modules["_frozen_importlib_external"].PathFinder


def report(text: bytes) -> None:
    try:  # noqa: SIM105
        os.write(3, text)
    except OSError:
        pass


def show_failure(kind: "type[BaseException]", error: BaseException, trace: "Any") -> None:
    if issubclass(kind, MemoryError):
        report(b"\nMemoryError")
    while trace and trace.tb_frame.f_code.co_filename.startswith(OWN_FOLDER):
        trace = error.__traceback__ = trace.tb_next
    sys.__excepthook__(kind, error, trace)


def show_dead_thread(failure: "Any") -> None:
    kind, error, trace, thread = failure
    if kind is not SystemExit:
        report(b"Exception in thread ")
        print(f"Exception in thread {thread.name}:", file=sys.stderr, flush=True)
        show_failure(kind, error, trace)


class HookArguments(tuple):  # type: ignore[type-arg]
    """PyPy lacks this, and its threading module takes the hook only together with it."""

    def __getattr__(self, name: str) -> object:
        names = ("exc_type", "exc_value", "exc_traceback", "thread")
        return self[names.index(name)] if name in names else super().__getattribute__(name)


class InstalledFirst:
    """Keeps a main file such as queue.py from hiding the module of that name.

    Python puts the file's folder first on the path only after this has run, so the program's first
    import moves it to the end.
    """

    def __init__(self, main_file: str) -> None:
        self.main_file = main_file
        self.installed = list(sys.path)

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if not self.installed or sys.path[0] in self.installed:
            return
        installed, self.installed = self.installed, []
        folder, file = os.path.split(self.main_file)
        if PATH_FINDER.find_spec(file.rpartition(".")[0], installed) is not None:
            folder = os.path.realpath(folder)
            sys.path[:] = sorted(sys.path, key=lambda entry: os.path.realpath(entry) == folder)


def enter_program(folder: str, main_file: str) -> None:
    global program_folder
    program_folder = folder
    sys.meta_path.insert(0, InstalledFirst(main_file))
    # Files that were gathered from several folders can import each other by their names alone.
    is_alone = set(os.listdir(folder)) <= {main_file[len(folder) + 1 :], ".compiled"}
    sys.path += [folder] if is_alone else [inner for inner, _, _ in os.walk(folder)]


def load(main_file: str) -> "CodeType":
    """The code of the program's main file, as check_syntax.py left it."""
    with open(program_folder + "/.compiled", "rb", buffering=0) as file:
        saved = file.read()
    if not saved:
        with open(main_file, "rb") as source:
            return compile(source.read(), main_file, "exec")
    code: CodeType = marshal.loads(saved)
    _imp._fix_co_filename(code, main_file)  # type: ignore[attr-defined]
    return code


# The program's children get none of this, and the installation's own file of this name still runs.
del os.environ["PYTHONPATH"]
sys.path.remove(OWN_FOLDER)
this_module = sys.modules["_juiz"] = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = this_module

sys.excepthook = show_failure
vars(_thread)["_excepthook"] = show_dead_thread
vars(_thread).setdefault("_ExceptHookArgs", HookArguments)
if "threading" in sys.modules:
    vars(sys.modules["threading"])["excepthook"] = show_dead_thread

# A started interpreter has no program yet.
program_folder, main_path = os.environ.pop("JUIZ_PROGRAM"), os.environ.pop("JUIZ_MAIN")
if program_folder:
    enter_program(program_folder, main_path)
