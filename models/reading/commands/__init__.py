"""The one reading of a shell command: `effects_of` tells what a line does, in order."""

from beast_ledger.models.reading.commands.effect import KINDS, Effect
from beast_ledger.models.reading.commands.line import effects_of, effects_of_call

__all__ = ["KINDS", "Effect", "effects_of", "effects_of_call"]
