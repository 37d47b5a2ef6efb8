"""The people and bots at a table: their names, their tokens and what is kept of each."""

import hashlib
import unicodedata
from fractions import Fraction

import attrs

from deckkit._frontends.hosts.host import Wager
from deckkit._frontends.wording import printable
from deckkit.web.limits import RefusedError

_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
"""Unicode calls these letters or symbols, but they show nothing."""


@attrs.define(eq=False)
class Player:
    """A person or a bot in a seat. Every field is plain data, since it is stored as JSON."""

    name: str
    bot: str | None = None
    """The kind of bot; ``None`` for a person."""
    token_hash: str | None = None
    holds_cards: bool = False
    """Whether they were dealt into this round, or the last. If not, they see only what all see."""
    is_new: bool = True
    """Whether they have sat down since the last deal."""
    is_ready: bool = False
    """Whether they have asked for the next round, or chosen to sit it out."""
    wager: Wager | None = None
    """For the next round. ``None`` sits it out."""
    last_wager: Wager | None = None
    exact_chips: str = "0"
    exact_net: str = "0"
    away_since: float | None = None
    notice: str = ""
    """What happened without their doing, such as a bot playing for them."""

    @property
    def chips(self) -> Fraction:
        return Fraction(self.exact_chips)

    @property
    def net(self) -> Fraction:
        return Fraction(self.exact_net)

    def buy(self, chips: Fraction) -> None:
        self.exact_chips = str(self.chips + chips)


def hash_of(token: object) -> str:
    """Return all that the server keeps of a seat's token."""
    return hashlib.sha256(str(token).encode(errors="replace")).hexdigest()


def checked_name(name: object, longest: int) -> str:
    """Return a name with its spaces tidied, or refuse it."""
    tidy = " ".join(name.split()) if isinstance(name, str) else ""
    if not as_it_looks(tidy):
        raise RefusedError("a name cannot be blank", "name")
    if len(tidy) > longest or printable(tidy) != tidy:
        raise RefusedError(f"a name has 1 to {longest} printable characters", "name")
    return tidy


def as_it_looks(name: str) -> str:
    """Reduce a name to what shows of it, so that no one can pass for another by hidden marks."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(
        letter
        for letter in letters
        if unicodedata.category(letter) not in ("Cf", "Zs") and letter not in _BLANK_LETTERS
    )
