"""What the page asks of Python. The user's files are in the current folder, and requests and answers are JSON."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from xlcluster.cli.clustering import usual_stem
from xlcluster.examples.catalogue import example
from xlcluster.files import check_target
from xlcluster.language import InputError
from xlcluster.methods.registry import METHODS
from xlcluster.methods.result import Result
from xlcluster.page.columns import preview, with_role
from xlcluster.page.examples import filled_in, is_untouched_example
from xlcluster.page.exercises import write_exercises
from xlcluster.page.form import exercise_fields, method_fields
from xlcluster.page.outcome import outcome
from xlcluster.page.refusals import in_reading, refusal, unfilled
from xlcluster.page.request import Request, keywords_of, shown
from xlcluster.page.source import frame_of, table_of
from xlcluster.table import Table

Answer = dict[str, Any]


class Session:
    def __init__(self, outputs: str, report: Callable[[str], None]) -> None:
        """Files for the user are written in the folder `outputs`. `report` takes news of a task that is under way."""
        self._outputs = Path(outputs)
        self._report = report
        self._latest: tuple[Request, Result] | None = None
        self._tasks = {
            "example": self._example,
            "role": self._role,
            "look": self._look,
            "workbook": self._workbook,
            "exercises": self._exercises,
        }

    def answer(self, task: str, asked: str) -> str:
        request = Request(**json.loads(asked))
        shutil.rmtree(self._outputs, ignore_errors=True)
        self._outputs.mkdir()
        try:
            answer = self._tasks[task](request)
        except InputError as error:
            form = exercise_fields if task == "exercises" else method_fields
            answer = {"refusal": refusal(error, form(request.chosen_method, request.say), request.say)}
        except MemoryError:
            self._latest = None
            answer = {"refusal": {"text": request.say("page.out_of_memory")}}
        return json.dumps(answer, allow_nan=False)

    def _example(self, request: Request) -> Answer:
        filled = filled_in(request.example, request.lang)
        path = self._outputs / f"{request.example}.csv"
        path.write_bytes(filled.content)
        return {"method": filled.method, "values": filled.values, "files": [str(path)]}

    def _role(self, request: Request) -> Answer:
        """Only what changes, since the user may have typed something else meanwhile."""
        values = with_role(request)
        return {"values": {name: value for name, value in values.items() if value != request.values.get(name, "")}}

    def _look(self, request: Request) -> Answer:
        """The command and the table are reported as soon as they are known, and stand even if the rest is refused."""
        say = request.say
        form = method_fields(request.chosen_method, say)
        self._tell(command=shown(request.example_command() if is_untouched_example(request) else request.command()))
        frame = None
        try:
            frame = frame_of(request)
            table = table_of(request)
        except InputError as error:
            self._tell(table=frame and preview(frame, request, None))
            return {"refusal": in_reading(refusal(error, form, say), has_preview=frame is not None)}
        self._tell(table=preview(frame, request, table))
        if field := unfilled(form, request.values):
            return {"wanted": {"field": field.name, "text": say("page.wanted", label=field.label)}}
        if export := request.export:
            try:
                check_target(Path(export), True, (".csv",), sources=[request.path])
            except InputError as error:
                return {"refusal": refusal(error, form, say) | {"field": "export"}}
        return {"outcome": outcome(self._cluster(request, table), say)}

    def _workbook(self, request: Request) -> Answer:
        result = self._cluster(request, None)
        stem = request.example if is_untouched_example(request) else usual_stem(request.data, request.method)
        files = [result.save(self._outputs / f"{stem}.xlsx", progress=self._advance)]
        if request.export:
            files.append(result.export(self._outputs / request.export))
        return {"files": list(map(str, files))}

    def _exercises(self, request: Request) -> Answer:
        say = request.say
        if field := unfilled(exercise_fields(request.chosen_method, say), request.exercise_values):
            return {"refusal": {"field": field.name, "text": say("page.needed")}}
        command = request.exercise_command(say("page.exercise_folder"))
        self._tell(command=shown(command))
        frame_of(request)  # refuses what is too large
        files, lines = write_exercises(keywords_of(command, say), self._outputs, say, self._advance)
        return {"files": list(map(str, files)), "lines": lines}

    def _cluster(self, request: Request, table: Table | None) -> Result:
        """The latest result is kept, since its workbook is usually asked for next."""
        if self._latest and self._latest[0] == request:
            return self._latest[1]
        self._latest = None
        if is_untouched_example(request):
            result = example(request.example, request.lang)
        else:
            result = METHODS[request.method](**request.method_keywords() | {"data": table or table_of(request)})
        self._latest = request, result
        return result

    def _advance(self, share: float) -> None:
        self._tell(share=share)

    def _tell(self, **news: object) -> None:
        self._report(json.dumps(news))
