"""The package's own exception."""


class DocreError(ValueError):
    """Bad input or a bad setting. The message names the cause and the fix."""
