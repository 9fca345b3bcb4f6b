"""Episodes as the environments of TRL's GRPOTrainer. Nothing here imports TRL."""

import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any

from .client import Client, Episode, Message, Tool
from .transport import BurnishError

UNFINISHED = -0.75
"""What the server pays for an episode that runs into a limit: less than any honest try, and more than a cheat."""

OVER = "The episode is over. Reply without calling a tool."


class Environments:
    """TRL's `environment_factory` for some tasks, with the `rows` of its dataset. Closing it ends their episodes.

    TRL fixes the system prompt and the tools before it starts, so they are read from an episode of the first task.
    """

    def __init__(
        self, client: Client, tasks: Iterable[str], *, model: str | None = None, unfinished: float = UNFINISHED
    ) -> None:
        self.open = partial(client.open, model=model)
        self.unfinished = unfinished
        ids = [tasks] if isinstance(tasks, str) else list(tasks)
        if not ids:
            raise BurnishError("There are no tasks. Make some with `burnish eval synth`.")
        with self.open(ids[0]) as episode:
            self.tools = episode.tools
            # TRL adds what `reset` returns to the last message.
            self.prompt: list[Message] = [*instructions_in(episode), {"role": "user", "content": ""}]
        self.rows: list[dict[str, Any]] = [{"task": task, "prompt": self.prompt} for task in ids]
        # TRL finds tools among the functions of the class, by name, and then takes each from the instance.
        slots = {slot: lambda _: None for slot in slots_for(self.tools)}
        self._class: type[Environment] = type("burnish", (Environment,), slots)
        self._made: list[Environment] = []

    def __call__(self) -> "Environment":
        self._made.append(self._class(self))
        return self._made[-1]

    def close(self) -> None:
        with ExitStack() as stack:
            for environment in self._made:
                stack.callback(environment._close)

    def __enter__(self) -> "Environments":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Environment:
    """One rollout at a time. TRL offers each public method to the model, so there are none but these two.

    Reward functions get these as `environments`, and may read `episode`.
    """

    def __init__(self, source: Environments) -> None:
        self.episode: Episode | None = None
        self._source = source
        self._queue = ThreadPoolExecutor(max_workers=1)
        for slot, tool in slots_for(source.tools).items():
            setattr(self, slot, CallableTool(tool, self._submit))

    def reset(self, task: str | None = None, prompt: object = None, **_: object) -> str:
        """Opens an episode of a row's task, and gives its briefing."""
        if not task or prompt != self._source.prompt:
            raise BurnishError("This row is not for episodes. Train on `Dataset.from_list(environments.rows)`.")
        self._close()
        self.episode = episode = self._source.open(task)
        instructions = instructions_in(episode)
        if (instructions, episode.tools) != (self._source.prompt[:-1], self._source.tools):
            warnings.warn("A task's system prompt or tools differ from the first's, which TRL shows.", stacklevel=1)
        return "\n\n".join(message["content"] for message in episode.messages[len(instructions) :])

    def get_reward(self) -> float:
        """Ends the episode, if the model has not."""
        self._close()
        reward = self.episode.reward if self.episode else None
        return self._source.unfinished if reward is None else reward

    def _close(self) -> None:
        if self.episode:
            self.episode.close()

    def _submit(self, name: str, arguments: dict[str, object]) -> "PendingResult":
        episode = self.episode

        def call() -> str:
            # TRL goes on until a reply has no call.
            return episode.call(name, **arguments) if episode and not episode.done else OVER

        return PendingResult(self._queue.submit(call))


class CallableTool(dict[str, Any]):
    """Transformers shows the model a dict as it is. From a function it would make a schema of its own."""

    def __init__(self, tool: Tool, submit: Callable[[str, dict[str, object]], "PendingResult"]) -> None:
        super().__init__(tool)
        self.__name__ = tool["function"]["name"]
        self._submit = submit

    def __call__(self, /, **arguments: object) -> "PendingResult":
        return self._submit(self.__name__, arguments)


class PendingResult:
    """TRL makes the calls of a whole batch, and only then takes `str` of each result.

    To wait here lets the episodes run side by side. It also lets a server's failure stop the training: raised by the
    call itself, TRL would show it to the model, and the rollout would be punished for it.
    """

    def __init__(self, future: Future[str]) -> None:
        self._future = future

    def __str__(self) -> str:
        return self._future.result()


def slots_for(tools: list[Tool]) -> dict[str, Tool]:
    """Attribute names that sort in the server's order."""
    return {f"tool_{index:04}": tool for index, tool in enumerate(tools)}


def instructions_in(episode: Episode) -> list[Message]:
    return [message for message in episode.messages if message["role"] == "system"]
