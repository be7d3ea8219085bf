"""The two ways in which a command does not happen."""


class Refused(Exception):
    """The rules refuse the command. It is raised before anything has changed."""


class TooLong(Exception):
    """The command needs too many dice or rounds for one line of a script. The table is left half changed."""
