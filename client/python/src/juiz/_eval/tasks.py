"""Finds the tasks of a file or a folder, and reads each one's tests only when they are needed."""

import hashlib
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from .._errors import InvalidTestError
from .._programs import Program
from .records import InputError, Record, RecordFile
from .sets import HUMANEVAL, SETS, Fields, TaskSet

ID_FIELDS = ("task_id", "question_id", "problem_id", "id")


@dataclass(frozen=True, eq=False)
class Task:
    # As its file spells it.
    id: str | int
    place: str
    set: TaskSet
    digest: str
    # Of HumanEval: the code that a completion continues, and the function that it ends in.
    prompt: str
    entry_point: str
    reload: Callable[[], Fields]


def id_in(fields: Fields) -> Any:
    return next((fields[name] for name in ID_FIELDS if name in fields), None)


def _key(id: object) -> str:
    """One task is 7, "7", "0007" or "Mbpp/7" to different harnesses."""
    number = re.fullmatch(r"(?:mbpp/|apps/)?0*(\d+)", str(id), re.IGNORECASE)
    return number[1] if number else str(id)


def _apps_fields(folder: Path) -> Fields:
    file = folder / "input_output.json"
    cases = file.read_bytes() if file.exists() else None
    return {"problem_id": folder.name, "input_output": cases}


def _apps_records(root: Path) -> Iterator[Record]:
    for folder in sorted(root.iterdir()):
        if (folder / "input_output.json").exists() or (folder / "question.txt").exists():
            yield Record(str(folder), _apps_fields(folder), partial(_apps_fields, folder))


def _task_of(record: Record) -> Task:
    fields = record.fields
    task_set = next((task_set for task_set in SETS if task_set.mark in fields), None)
    if task_set is None or not isinstance(id_in(fields), str | int):
        raise InputError(
            f"{record.place} is not a task of HumanEval, MBPP, LiveCodeBench or APPS, since its "
            f"fields are {list(fields)[:12]}; the tasks come first, and the samples second"
        )
    if "plus_input" in fields:
        raise InputError(f"{record.place} is a task of EvalPlus, whose added tests have no answers")
    if task_set is HUMANEVAL and not isinstance(fields.get("prompt"), str):
        raise InputError(f"{record.place} lacks HumanEval's field 'prompt'")
    text = json.dumps(fields, sort_keys=True, default=bytes.hex)
    digest = hashlib.sha256(text.encode()).hexdigest()
    names = ("prompt", "entry_point")
    prompt, entry = (str(fields.get(name, "")) if task_set is HUMANEVAL else "" for name in names)
    return Task(id_in(fields), record.place, task_set, digest, prompt, entry, record.reload)


@lru_cache(maxsize=1)
def read_tests(task: Task) -> Program | InvalidTestError:
    """A task's samples usually come in a row, and then share its tests."""
    fields = task.reload()
    try:
        program = task.set.read(fields)
    except InputError as error:
        return InvalidTestError(f"{task.place}: {error}")
    except KeyError as error:
        return InvalidTestError(f"{task.place} lacks {task.set.name}'s field {error}")
    except (AttributeError, TypeError, ValueError, RecursionError, zlib.error) as error:
        return InvalidTestError(f"{task.place} has tests that cannot be read: {error}")
    if not program.tests and not program.assertions:
        return InvalidTestError(f"{task.place} has no test")
    return program


class Tasks:
    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._path = path
        self._by_key: dict[str, Task] = {}
        for record in _apps_records(path) if path.is_dir() else RecordFile(path, stack):
            task = _task_of(record)
            if self._by_key.setdefault(_key(task.id), task) is not task:
                raise InputError(f"{task.place} repeats the id {task.id!r}")
        if not self._by_key:
            hint = "; for APPS, name its folder train or test" if path.is_dir() else ""
            raise InputError(f"{path} holds no task{hint}")

    def __len__(self) -> int:
        return len(self._by_key)

    def with_id(self, id: object, place: str) -> Task:
        if task := self._by_key.get(_key(id)):
            return task
        first = next(iter(self._by_key.values())).id
        raise InputError(f"{place}: {self._path} has no task {id!r}; its ids are like {first!r}")

    def with_prompt(self, prompt: str, place: str) -> Task:
        """CodeT names a task only by its prompt, from which it has removed the examples."""
        tasks = self._by_key.values()
        found = [task for task in tasks if task.prompt == prompt]
        if not found:
            function = re.findall(r"^def (\w+)", prompt, re.MULTILINE)[-1:]
            found = [task for task in tasks if [task.entry_point] == function]
        if len(found) > 1:
            found = [task for task in found if set(prompt.split()) <= set(task.prompt.split())]
        if len(found) != 1:
            raise InputError(f"{place}: its prompt fits no one task of {self._path}; add a task_id")
        return found[0]
