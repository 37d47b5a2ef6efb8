"""What the tests type."""


def lines(*answers):
    """Join answers as a person would type them, with Enter after each."""
    return "".join(f"{answer}\n" for answer in answers)
