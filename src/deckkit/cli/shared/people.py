"""Who is at the keyboard, and what their profiles keep of a game."""

import uuid
from collections.abc import Mapping, Sequence

from deckkit import Saved
from deckkit._frontends.wording import printable
from deckkit._support.checks import listing, quote, warn, whole_number
from deckkit.cli.shared.profiles import Account, Profile, account_data, read_account
from deckkit.cli.shared.saving import SaveFile
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import ArgumentError

_MOST_PEOPLE = 1000
_MOST_DIGITS = 20  # Enough to be refused as too many; Python cannot convert thousands of digits.
_LONGEST_NAME = 40


def checked_name(text: str) -> str:
    """Return a player's name as it is safe to show, or refuse it."""
    name = printable(text.strip())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise ArgumentError(f"a name has 1 to {_LONGEST_NAME} characters, not {quote(text)}")
    return name


def _read_players(players: Sequence[str]) -> tuple[list[str], int]:
    """Return the names that ``--players`` gives, and how many people it asks for."""
    parts = [part for text in players for part in text.split(",")]
    if len(parts) == 1 and parts[0].strip().removeprefix("-").isdecimal():
        count = int(parts[0][:_MOST_DIGITS])
        return [], whole_number("--players", count, 1, _MOST_PEOPLE)
    return [checked_name(part) for part in parts], len(parts)


def _folded(names: Sequence[str]) -> set[str]:
    """Return names in the form in which they are compared."""
    return {name.casefold() for name in names}


class People:
    """Who is at the keyboard, from ``--players`` and ``--profile``, and how they like it shown."""

    def __init__(
        self,
        players: Sequence[str] | None,
        profiles: Sequence[str] | None,
        text_suits: bool | None,
        color: bool | None,
        saves: SaveFile | None = None,
    ) -> None:
        self.saves = saves
        """Where the game is saved, if it is."""
        self.resumed = saves if saves is not None and saves.game is not None else None
        """The same, if the game came from there."""
        asked, self.wanted = _read_players(players or ())
        self.names = asked
        self.profiles: dict[str, Profile] = {}
        self._key: str | None = None
        """What the profiles know the saved game by."""
        self._counted: dict[str, Account] = {}
        """By name, the account that each profile last took from the saved game."""
        self._warned: set[str] = set()
        profile_names = [checked_name(name) for name in profiles or ()]
        if self.resumed is None:
            for name in profile_names:
                self._open_profile(name)
            self.name_the_rest()
        elif self.resumed.restore(self._restore):
            self._check_options(self.resumed, asked, profile_names)
            self.profiles = {name: Profile(name) for name in self._counted}
        else:  # The chips in a program's game came from no profile.
            self.resumed.check_options(profile=False)

        chosen = {"text_suits": text_suits, "color": color}
        self.chosen_display = {name: value for name, value in chosen.items() if value is not None}
        # The screen is shared, so the first profile's choices hold for everyone.
        kept = next((profile.display for profile in self.profiles.values()), {})
        display = kept | self.chosen_display
        self.terminal = Terminal(
            text_suits=display.get("text_suits", False), color=display.get("color", True)
        )

    def name_the_rest(self) -> None:
        """Number the people that ``--players`` only counted, and refuse two of one name."""
        if self.wanted > 1:  # One person alone is asked for a name instead.
            unnamed = range(len(self.names), self.wanted)
            self.names += [f"Player {number + 1}" for number in unnamed]
        if len(_folded(self.names)) < len(self.names):
            raise ArgumentError("two players have the same name")

    def _restore(self, fields: Saved) -> None:
        self.names = [printable(name) for name in fields.get("people", list[str])]
        counted = fields.get("profiles", dict[str, object])
        self._counted = {name: read_account(account) for name, account in counted.items()}
        self._key = fields.optional("key", str)
        if not self._counted.keys() <= set(self.names):
            raise ValueError("a profile belongs to no one who plays")
        if self._counted and self._key is None:
            raise ValueError("the profiles have no key")

    def _check_options(self, saves: SaveFile, asked: list[str], profile_names: list[str]) -> None:
        """Refuse options that name other people than a save has."""
        with_profiles = _folded(list(self._counted))
        if asked:  # As in a new game, --players need not repeat those who have profiles.
            are_same = _folded(asked) | with_profiles == _folded(self.names)
        else:
            are_same = self.wanted == max(1, len(self.names))
        saves.check_options(players=are_same, profile=_folded(profile_names) <= with_profiles)

    def saved_fields(self) -> dict[str, object]:
        """Return what a save holds of the people."""
        return {
            "people": list(self.names),
            "profiles": {name: account_data(account) for name, account in self._counted.items()},
            "key": self._key,
        }

    def _open_profile(self, name: str) -> None:
        """Give the player of this name a profile, adding them if ``--players`` did not."""
        same = [known for known in self.names if known.casefold() == name.casefold()]
        if same:
            name = same[0]
        else:
            self.names.append(name)
        self.profiles[name] = Profile(name)

    def start_saved_game(self, game: str, accounts: Mapping[str, Account]) -> None:
        """Have each profile note the account that a new saved game starts from."""
        for name, profile in self.profiles.items():
            self._key = self._key or uuid.uuid4().hex
            profile.save(game, accounts[name], self.chosen_display, self._key)
            self._counted[name] = accounts[name]

    def save_profiles(self, game: str, accounts: Mapping[str, Account]) -> None:
        """Bring each profile up to date with its player's account in a game."""
        display = self.chosen_display
        for name, profile in self.profiles.items():
            account = accounts[name]
            if self._key is None:
                profile.save(game, account, display)
            elif profile.advance(game, self._key, self._counted[name], account, display):
                self._counted[name] = account
            elif name not in self._warned:
                self._warned.add(name)
                warn(
                    f"{name}'s profile is left as it is: it has counted another copy of this "
                    "saved game, or has no record of the game"
                )

    def claim_seats(self, seated: Mapping[int, str], usual: int) -> list[int]:
        """Return the people's seats at a program's table, and give them those seats' names.

        ``--players`` gives names at the table, or how many of its first seats to take. Without it,
        they take the first ``usual``.
        """
        if self.wanted > len(seated):
            raise ArgumentError(
                f"--players asks for {self.wanted}, but the saved table seats {len(seated)}"
            )
        shown = {seat: printable(name) for seat, name in seated.items()}
        seats = [] if self.names else list(seated)[: self.wanted or usual]
        for name in self.names:
            free = [seat for seat in seated if seat not in seats]
            matching = [seat for seat in free if shown[seat].casefold() == name.casefold()]
            if not matching:
                choices = listing(quote(shown[seat]) for seat in free)
                raise ArgumentError(
                    f"--players names {quote(name)}, who is not at the saved table: "
                    f"choose {choices}"
                )
            seats.append(matching[0])
        seats.sort()
        self.names = [shown[seat] for seat in seats]
        return seats
