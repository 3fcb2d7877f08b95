"""A Python that is started once, and from which the sandbox forks each run.

Usage: started.py FORK_LIBRARY MODULE... Only the forks get past `await_run`. Each then does what
the run's own command would have done, or else executes that command.
"""

import _thread
import atexit
import ctypes
import gc
import io
import os
import random
import sys
import typing
from _weakref import ReferenceType
from gc import collect, unfreeze
from time import process_time
from types import CodeType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any

import _juiz

# Listing more objects than this would take much memory. A run makes fewer in that much CPU time.
MOST_OBJECTS = 500_000
QUICK_SECONDS = 0.02
SOURCE_LOADER = sys.modules["_frozen_importlib_external"].SourceFileLoader


class Mark:
    """Each run makes one first. If the collector does not list it, the program has frozen it."""


def load_modules(names: "list[str]") -> "list[Any]":
    """Returns the functions that give a new seed to each generator that they left unseeded."""
    unseeded: dict[Any, bool] = {}
    seed = random.Random.seed

    def note_seed(generator: Any, a: Any = None, version: int = 2) -> None:
        unseeded[generator] = a is None
        seed(generator, a, version)

    random.Random.seed = note_seed  # type: ignore[method-assign, assignment]
    for name in names:
        __import__(name)
    random.Random.seed = seed  # type: ignore[method-assign]
    # The one of `random` itself gets its seed from the fork.
    seeders = [generator.seed for generator, is_unseeded in unseeded.items() if is_unseeded]
    return seeders + ([sys.modules["numpy.random"].seed] if "numpy.random" in sys.modules else [])


def compile_own(name: str) -> CodeType:
    with open(os.path.join(_juiz.OWN_FOLDER, name), "rb") as file:
        return compile(file.read(), file.name, "exec")


def check_nothing_is_shared() -> None:
    if len(os.listdir("/proc/self/task")) > 1:
        sys.exit("one of the modules started a thread")
    with open("/proc/self/maps") as maps:
        if any(line.split()[1] in ("rw-s", "rwxs") for line in maps):
            sys.exit("one of the modules mapped memory that every run could change")


def room_for_calls() -> int:
    try:
        return 1 + room_for_calls()
    except RecursionError:
        return 0


def hide_frames(count: int) -> None:
    """Keeps this file's own frames from counting toward a program's limit on recursion."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit

    def setrecursionlimit(limit: int, /) -> None:
        set_limit(limit)
        set_limit(min(limit + count, 2**31 - 1))

    setrecursionlimit(get_limit())
    vars(sys).update(
        setrecursionlimit=setrecursionlimit, getrecursionlimit=lambda: get_limit() - count
    )


def rehearse() -> None:
    """Does once what most runs do. Python then has those methods in its cache, and a fork need not
    copy the cache's pages to add them."""
    with io.TextIOWrapper(io.BytesIO(b"1 2\n3\n")) as text:
        print(text.readline().strip().split(), text.read(), file=text)
        flush(text)
    with open(__file__, "rb", buffering=0) as file:
        file.read()
    decode_request(b"1\0a\0b=c")
    random.seed()
    has_nothing_to_finalize()
    SOURCE_LOADER("", "")


def await_run() -> "tuple[list[str], dict[str, str]]":
    """Returns in each fork, with the run's command and environment."""
    buffer = ctypes.create_string_buffer(128 << 10)
    view, room = memoryview(buffer), ctypes.c_size_t(len(buffer))
    fork_runs, after_fork = LIBRARY.juiz_fork_runs, ctypes.pythonapi.PyOS_AfterFork_Child
    sys.stdout.flush()
    gc.collect()
    # A collection would otherwise write to each object, and so copy every page.
    gc.freeze()
    for _ in range(16):
        rehearse()
    gc.collect()
    gc.freeze()
    LIBRARY.malloc_trim(0)
    ctypes.pythonapi.PyOS_BeforeFork()
    size = fork_runs(buffer, room)
    after_fork()
    return decode_request(view[:size])


def decode_request(text: "bytes | memoryview") -> "tuple[list[str], dict[str, str]]":
    count, *words = str(text, "utf-8", "surrogateescape").split("\0")
    variables = (word.partition("=") for word in words[int(count) :])
    return words[: int(count)], {name: value for name, _, value in variables}


def hides_a_loaded_module(main_file: str) -> bool:
    folder, _, own = main_file.rpartition("/")
    return any(name != own and name.partition(".")[0] in LOADED for name in os.listdir(folder))


def enter_run(command: "list[str]", environment: "dict[str, str]") -> CodeType:
    """Makes this process look as the command would have begun, and returns the script's code."""
    folder, main_file = environment.get("JUIZ_PROGRAM"), environment.get("JUIZ_MAIN")
    if main_file and hides_a_loaded_module(main_file):
        os.execve(command[0], command, environment)
    for name, value in environment.items() - VARIABLES:
        if name not in ("PYTHONPATH", "JUIZ_PROGRAM", "JUIZ_MAIN"):
            os.environ[name] = value
    # Both of a command's options come before its script.
    sys.orig_argv, sys.argv = command, command[3:]
    script = command[3]
    if folder:
        _juiz.enter_program(folder, main_file)
    sys.path.insert(0, script.rpartition("/")[0])
    try:
        os.lseek(0, 0, os.SEEK_CUR)
    except OSError:
        # The stream that is there takes its input for a file.
        stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(0, closefd=False)), *ENCODING, "\n")
        vars(sys).update(stdin=stdin, __stdin__=stdin)
    for seed in SEEDERS:
        seed()
    if "tempfile" in LOADED:
        vars(sys.modules["tempfile"])["tempdir"] = None
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(
        __loader__=SOURCE_LOADER("__main__", script),
        __annotations__={},
        __builtins__=sys.modules["builtins"],
        __file__=script,
        __cached__=None,
    )
    return _juiz.load(script) if script == main_file else OWN_CODE[script.rpartition("/")[2]]


def acts_when_freed(thing: Any) -> bool:
    kind = type(thing)
    if kind is ReferenceType:
        callback = thing.__callback__
        # The callbacks of weak sets and dictionaries only tidy those up.
        return type(callback) in (FunctionType, MethodType) and "weakref" not in callback.__module__
    if kind is GeneratorType:
        return thing.gi_frame is not None and thing.gi_code.co_name != "<genexpr>"
    if kind is io.TextIOWrapper or kind is io.BufferedWriter:
        return not thing.closed and bool(thing.writable())
    return kind not in (io.StringIO, io.BytesIO, io.BufferedReader, io.FileIO)


def has_nothing_to_finalize() -> bool:
    # These are only the objects that the run has made.
    things = gc.get_objects()
    kinds = set(map(type, things))
    acting = {kind for kind in kinds if hasattr(kind, "__del__")} | {ReferenceType}
    return Mark in kinds and not any(
        type(thing) in acting and acts_when_freed(thing) for thing in things
    )


def flush(*streams: Any) -> None:
    for stream in streams:
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()


def free_program() -> None:
    """Does to the modules that the run has loaded what Python's own exit does to all of them."""
    if gc.isenabled():
        # This also puts a file before its buffer, in the order in which they are finalized.
        collect()
    sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
    for name in [name for name in sys.modules if name == "__main__" or name not in LOADED]:
        del sys.modules[name]
    # Its caches hold the program's classes, and through them its global names.
    for clear_cache in vars(typing)["_cleanups"]:
        clear_cache()
    collect()


def exit_quickly(status: object) -> None:
    """Python's own exit frees, and so copies, all that the interpreter has loaded. This leaves that
    alone. It returns if anything is left that only Python's own exit can deal with."""
    if status not in range(256):
        return
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if _thread._count() > 0:
        return
    flush(sys.stdout, sys.stderr)
    if process_time() > QUICK_SECONDS or not has_nothing_to_finalize():
        free_program()
        if sys.getallocatedblocks() > BLOCKS + MOST_OBJECTS or not has_nothing_to_finalize():
            return
    flush(*STREAMS)
    EXIT(status)


def end_run(status: object) -> None:
    try:  # noqa: SIM105
        exit_quickly(0 if status is None else status if type(status) is int else None)
    except BaseException:
        pass
    unfreeze()
    raise SystemExit(status)


LIBRARY = ctypes.PyDLL(sys.argv[1])
EXIT = LIBRARY.juiz_exit
# Each run puts its script's folder in this place.
del sys.path[0]
SEEDERS = load_modules(sys.argv[2:])
check_nothing_is_shared()
OWN_CODE = {name: compile_own(name) for name in ("check_syntax.py", "harness.py")}
LOADED = set(sys.modules)
VARIABLES = set(os.environ.items())
BLOCKS = sys.getallocatedblocks()
STREAMS = sys.stdout, sys.stderr
ENCODING = sys.stdin.encoding, sys.stdin.errors
hide_frames(room_for_calls() - eval("room_for_calls()"))

script_code, mark = enter_run(*await_run()), Mark()
try:
    # No name here may refer to the program's module, which would then be cleared in another order.
    exec(script_code, vars(sys.modules["__main__"]))
    exit_status: object = 0
except SystemExit as stop:
    exit_status = stop.code
except KeyboardInterrupt:
    raise
except BaseException as error:
    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
    sys.excepthook(type(error), error, error.__traceback__)
    exit_status = 1
end_run(exit_status)
