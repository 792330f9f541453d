"""Former home of two helpers, until their importers take them from `nodes`."""

from ratchets.languages.python.nodes import argument as argument
from ratchets.languages.python.nodes import literal as literal
