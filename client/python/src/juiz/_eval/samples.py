"""Reads generated programs, in the forms in which the usual harnesses write them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from .records import InputError, RecordFile
from .tasks import Task, Tasks, id_in

# CodeT keeps what a model wrote after the function, and its harness cuts that off here.
CODET_STOP = re.compile(r"\n(?:class|def|#|if|print)")


class Sample(NamedTuple):
    task: Task
    code: str
    # Its place among all the samples, and among those of its task. Both begin at 0.
    position: int
    completion_id: int


def _texts(value: Any, place: str) -> list[str]:
    """A model that gave no code has null, which is judged as an empty program."""
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str | None) for text in values):
        raise InputError(f"{place}: the code of a sample must be a string")
    return [text or "" for text in values]


def _lists_in(fields: dict[str, Any], place: str, tasks: Tasks) -> Iterator[tuple[Task, list[str]]]:
    id = id_in(fields)
    if "samples" in fields and isinstance(prompt := fields.get("prompt"), str):
        task = tasks.with_prompt(prompt, place) if id is None else tasks.with_id(id, place)
        texts = _texts(fields["samples"], place)
        yield task, [prompt + CODET_STOP.split(t, 1)[0] for t in texts] if task.prompt else texts
    elif id is not None:
        task = tasks.with_id(id, place)
        field = next((f for f in ("solution", "completion", "code_list") if f in fields), None)
        if field is None:
            raise InputError(f"{place} has no completion, solution or code_list")
        start = task.prompt if field == "completion" else ""
        yield task, [start + text for text in _texts(fields[field], place)]
    elif fields and all(map(str.isdigit, fields)):
        # APPS's all_codes.json maps each task's number to its programs.
        for number, programs in fields.items():
            yield tasks.with_id(number, place), _texts(programs, place)
    else:
        raise InputError(f"{place} has no task_id, question_id or problem_id")


class Samples:
    """Each pass reads the file anew."""

    def __init__(self, file: RecordFile, tasks: Tasks) -> None:
        self._file, self._tasks = file, tasks
        # After a pass: how many samples each task has that the file names. It may be 0.
        self.counts: Counter[Task] = Counter()

    def __iter__(self) -> Iterator[Sample]:
        counts: Counter[Task] = Counter()
        position = 0
        for record in self._file:
            for task, codes in _lists_in(record.fields, record.place, self._tasks):
                for number, code in enumerate(codes):
                    yield Sample(task, code, position + number, counts[task] + number)
                position += len(codes)
                counts[task] += len(codes)
        self.counts = counts
