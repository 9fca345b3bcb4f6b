"""The client without TRL, against the server in BURNISH_SERVER, which holds one episode at a time."""

import json
import os
import unittest
from typing import Any

from burnish_client import BurnishError, Client, Environments

TASK = "task-1"
CALLS = json.loads(os.environ["CALLS"])


class ClientTest(unittest.TestCase):
    def test_an_episode_is_opened_stepped_and_rewarded(self) -> None:
        with Client().open(TASK) as episode:
            self.assertIn("slugify", episode.call("read_range", path="src/slug.js"))
            self.assertIn("not valid JSON", episode.step({"name": "grep", "arguments": '{"pat'}).results[0])
            step = episode.step(CALLS["right"], CALLS["finish"])
        self.assertEqual((len(step.results), step.done, step.reward), (2, True, 1))
        self.assertEqual(step.score and step.score["result"], "solved")

    def test_errors_carry_the_remedy(self) -> None:
        with self.assertRaisesRegex(BurnishError, "The token is wrong. .*BURNISH_TOKEN") as caught:
            Client(token="another").open(TASK)
        self.assertEqual(caught.exception.status, 401)
        with self.assertRaisesRegex(BurnishError, "burnish eval tasks"):
            Client().open("nothing")
        with self.assertRaisesRegex(BurnishError, "Start it with http"):
            Client("localhost")
        with Client().open(TASK), self.assertRaisesRegex(BurnishError, "raise episodes.mostOpen"):
            Client(patience=0).open(TASK)
        with self.assertRaisesRegex(BurnishError, "environments.rows"):
            Environments(Client(), [TASK])().reset(task=TASK, prompt=[{"role": "user", "content": "Write a diff"}])

    def test_a_lost_episode_stops_the_training_and_is_not_shown_to_the_model(self) -> None:
        with Environments(Client(), [TASK]) as environments:
            environment: Any = environments()
            environment.reset(**environments.rows[0])
            environment.episode.close()
            environment.episode.done = False
            pending = environment.tool_0000()
            with self.assertRaisesRegex(BurnishError, "was deleted"):
                str(pending)


if __name__ == "__main__":
    unittest.main()
