"""The one exception that users are meant to see."""


class SoccerModelError(Exception):
    """A problem that the user can mend, told in one plain message."""
