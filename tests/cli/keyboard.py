"""What the tests type."""


def lines(*answers):
    """Join answers as a person would type them, with Enter after each."""
    return "".join(f"{answer}\n" for answer in answers)


class Keyboard:
    """Standard input that calls a function each time that the game waits for an answer."""

    def __init__(self, answers, before_each):
        self._answers = iter(answers)
        self._before_each = before_each

    def readline(self, _):
        self._before_each()
        answer = next(self._answers, None)
        return "" if answer is None else f"{answer}\n"

    def isatty(self):
        return False
