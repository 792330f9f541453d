"""The Python tools."""

from ratchets.tool_settings.listing import Listing

LISTINGS = (Listing("python.coverage:Coverage", (".coveragerc",)),)
