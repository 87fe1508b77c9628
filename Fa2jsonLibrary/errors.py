"""The outcomes that say nothing of the watcher. verdict.py has the one that does."""


class SetupError(RuntimeError):
    """The machine, a setting or the case itself is at fault."""

    ROBOT_SUPPRESS_NAME = True


class UnsupportedError(RuntimeError):
    """The case cannot be run here, or its premise does not hold, and it is skipped."""

    ROBOT_SKIP_EXECUTION = True
    ROBOT_SUPPRESS_NAME = True
