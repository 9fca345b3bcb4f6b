from dataclasses import dataclass


@dataclass(frozen=True)
class Budget:
    """The most that may be spent on a category in a month, as positive cents."""

    category: str
    limit: int

    def left(self, spent):
        return self.limit - spent

    def is_exceeded(self, spent):
        return spent >= self.limit
