"""The environment variables that the settings classes of pydantic read."""
