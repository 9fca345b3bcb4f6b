"""A Burnish server, and the episodes that it opens."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, TypedDict

from .transport import BurnishError, Transport


class Message(TypedDict):
    role: str
    content: str


class Function(TypedDict):
    name: str
    description: str
    parameters: dict[str, Any]


class Tool(TypedDict):
    type: str
    function: Function


class Call(TypedDict):
    name: str
    arguments: Mapping[str, object] | str
    """An object, or its JSON as a model wrote it."""


@dataclass(frozen=True)
class Step:
    results: list[str]
    """What the model is to read, for each call. A call that is wrong gets a result too."""
    done: bool
    reward: float | None
    score: dict[str, Any] | None
    """What the reward rests on, as `/v1/score` gives it."""


@dataclass
class Episode:
    """One try at a task. `messages` and `tools` are in OpenAI's chat shape, as the Coder would get them."""

    id: str
    messages: list[Message] = field(repr=False)
    tools: list[Tool] = field(repr=False)
    _transport: Transport = field(repr=False)
    done: bool = False
    reward: float | None = None
    score: dict[str, Any] | None = field(default=None, repr=False)

    def step(self, *calls: Call) -> Step:
        """Runs the tool calls of one reply, in order. `finish` ends the episode, and brings its reward."""
        sent = [{"name": call["name"], "arguments": call["arguments"]} for call in calls]
        answer = self._transport.send("POST", f"/v1/episodes/{self.id}/step", {"calls": sent})
        self.done, self.reward, self.score = answer["done"], answer["reward"], answer["score"]
        return Step([result["content"] for result in answer["results"]], self.done, self.reward, self.score)

    def call(self, name: str, /, **arguments: object) -> str:
        """A step of one call."""
        return self.step({"name": name, "arguments": arguments}).results[0]

    def close(self) -> None:
        """Frees the episode's place on the server. One that has ended already is left as it is."""
        if self.done:
            return
        self.done = True
        try:
            self._transport.send("DELETE", f"/v1/episodes/{self.id}")
        except BurnishError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise

    def __enter__(self) -> "Episode":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Client:
    """Threads may share one.

    `url` and `token` are by default BURNISH_SERVER and BURNISH_TOKEN. `repo` is needed when the server has several.
    A request may take `timeout` seconds, and one that a busy server turns away is repeated for `patience` seconds.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        repo: str | None = None,
        timeout: float = 3600,
        patience: float = 60,
    ) -> None:
        address = url or os.environ.get("BURNISH_SERVER") or "http://127.0.0.1:7878"
        secret = token or os.environ.get("BURNISH_TOKEN", "")
        self._transport = Transport(address.strip(), secret.strip(), timeout, patience)
        self._repo = {"repo": repo} if repo else {}

    def open(self, task: str, *, model: str | None = None) -> Episode:
        """`task` is an id from `burnish eval tasks` or the grpo export. `model` gets that model's profile."""
        chosen = {"model": model} if model else {}
        answer = self._transport.send("POST", "/v1/episodes", {"task": task, **chosen, **self._repo})
        return Episode(answer["id"], answer["messages"], answer["tools"], self._transport)

    def score(self, task: str, diff: str) -> float:
        """The reward of a diff, or of a model's whole reply that holds one."""
        return float(self._transport.send("POST", "/v1/score", {"task": task, "diff": diff, **self._repo})["reward"])
