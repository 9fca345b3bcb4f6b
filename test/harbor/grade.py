"""Prints what SWE-bench's own loader and grader make of exported instances, with their patches and without.

Usage: grade.py INSTANCES TASKS. The images are those of the same tasks' Harbor export, in the folder TASKS.
"""

import asyncio
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from bubblewrap import Bubblewrap
from harbor.models.task.task import Task
from harbor.models.trial.paths import TrialPaths
from swebench.harness.grading import get_eval_report
from swebench.harness.utils import load_swebench_dataset, make_test_spec


async def grade(instance: dict[str, Any], task: Task, patch: str) -> dict[str, Any]:
    spec = make_test_spec(instance)
    with tempfile.TemporaryDirectory() as folder:
        trial = TrialPaths(Path(folder))
        container = Bubblewrap(task.paths.environment_dir, task.name, "grade", trial, task.config.environment)
        await container.start(force_build=False)
        container.outside("/tmp/patch.diff").write_text(patch)
        container.outside("/tmp/eval.sh").write_text(spec.eval_script)
        result = await container.exec("git apply --allow-empty /tmp/patch.diff && bash /tmp/eval.sh")
        await container.stop(delete=True)

        log = Path(folder, "output.txt")
        log.write_text(result.stdout or "")
        prediction = {"instance_id": spec.instance_id, "model_patch": patch}
        report = get_eval_report(spec, prediction, str(log), include_tests_status=True)[spec.instance_id]
    failures = {name: sorted(status["failure"]) for name, status in report.get("tests_status", {}).items()}
    return {"resolved": report["resolved"], **{name: ids for name, ids in failures.items() if ids}}


async def main(instances: str, tasks: str) -> None:
    grades = {}
    for instance in load_swebench_dataset(instances):
        name = instance["image"].split(":")[1]
        task = Task(Path(tasks, name))
        solved, untouched = await asyncio.gather(grade(instance, task, instance["patch"]), grade(instance, task, ""))
        grades[name] = {"solved": solved, "untouched": untouched}
    print(json.dumps(grades))


asyncio.run(main(*sys.argv[1:]))
