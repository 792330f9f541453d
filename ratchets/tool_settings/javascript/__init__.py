"""The JavaScript and TypeScript tools."""

from ratchets.tool_settings.listing import Listing

LISTINGS: tuple[Listing, ...] = ()
