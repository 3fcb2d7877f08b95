"""Reads generated programs, in the forms in which the usual harnesses write them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .records import InputError, RecordFile
from .tasks import Task, Tasks, id_in

# CodeT keeps what a model wrote after the function, and its harness cuts that off here.
CODET_STOP = re.compile(r"\n(?:class|def|#|if|print)")


class Sample(NamedTuple):
    task: Task
    code: str


def _texts(value: Any, place: str) -> list[str]:
    """A model that gave no code has null, which is judged as an empty program."""
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str | None) for text in values):
        raise InputError(f"{place}: the code of a sample must be a string")
    return [text or "" for text in values]


def _samples_in(fields: dict[str, Any], place: str, tasks: Tasks) -> Iterator[Sample]:
    id = id_in(fields)
    if "samples" in fields and isinstance(prompt := fields.get("prompt"), str):
        task = tasks.with_prompt(prompt, place) if id is None else tasks.with_id(id, place)
        for text in _texts(fields["samples"], place):
            yield Sample(task, prompt + CODET_STOP.split(text, 1)[0] if task.prompt else text)
    elif id is not None:
        task = tasks.with_id(id, place)
        field = next((f for f in ("solution", "completion", "code_list") if f in fields), None)
        if field is None:
            raise InputError(f"{place} has no completion, solution or code_list")
        for text in _texts(fields[field], place):
            yield Sample(task, task.prompt + text if field == "completion" else text)
    elif fields and all(map(str.isdigit, fields)):
        # APPS's all_codes.json maps each task's number to its programs.
        for number, texts in fields.items():
            task = tasks.with_id(number, place)
            yield from (Sample(task, text) for text in _texts(texts, place))
    else:
        raise InputError(f"{place} has no task_id, question_id or problem_id")


def read_samples(file: RecordFile, tasks: Tasks) -> Iterator[Sample]:
    for record in file:
        yield from _samples_in(record.fields, record.place, tasks)
