"""Episodes and scores from a Burnish server, for reinforcement learning."""

from .client import Call, Client, Episode, Message, Step, Tool
from .environment import UNFINISHED, Environment, Environments
from .transport import BurnishError

__all__ = [
    "UNFINISHED",
    "BurnishError",
    "Call",
    "Client",
    "Environment",
    "Environments",
    "Episode",
    "Message",
    "Step",
    "Tool",
]
