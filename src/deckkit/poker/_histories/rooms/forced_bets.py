"""Working out from a site's posts what each player was asked for, and what they paid."""

from __future__ import annotations

from deckkit.poker._histories.rooms.site_hand import Entry, Game

Posted = tuple[int, Entry]
"""A position, and what it posted."""


class ForcedBets:
    """Lists are by position."""

    def __init__(self, game: Game, posts: list[Posted], stacks: list[int]) -> None:
        players = len(stacks)
        self.antes = [0] * players
        self.blinds = [0] * players
        """As in PHH: in full even if the player was short, and negative if posted out of turn."""
        self.dead_blinds = [0] * players
        self.paid_live = [0] * players
        self.paid_antes = [0] * players
        kinds = [post.kind for _, post in posts]
        big = kinds.index("big blind") if "big blind" in kinds else len(posts)
        self.big_blind = _big_blind(game, posts, big)
        """Or in stud, the small bet."""
        big_position = posts[big][0] if big < len(posts) else None
        for index, (position, post) in enumerate(posts):
            if index == big:
                self.blinds[position] = self.big_blind
                self.paid_live[position] = post.amount
            elif post.kind == "ante":
                self.antes[position] = self.paid_antes[position] = post.amount
                if post.amount == stacks[position] or post.is_all_in:
                    self.antes[position] = max(one.amount for _, one in posts if one.kind == "ante")
            else:
                is_in_turn = index < big or (position + 1) % players == big_position
                self._post_other(position, post, is_in_turn)
        if big_position is None and game.variant[1:] not in _STUD:
            self._ask_absent_big_blind(game, stacks)

    def _post_other(self, position: int, post: Entry, is_in_turn: bool) -> None:
        amount, kind = post.amount, post.kind
        # Some rooms write a straddle as a larger big blind.
        is_straddle = kind == "straddle" or (kind == "big blind" and amount > self.big_blind)
        if is_straddle or (kind == "small blind" and is_in_turn):
            # A straddle includes any blind under it.
            self.blinds[position] = self.paid_live[position] = amount
        elif kind in ("small blind", "dead blind"):
            self.dead_blinds[position] += amount
        else:  # A player who has just come, or come back, posts out of turn.
            live = min(amount, self.big_blind)
            self.blinds[position], self.paid_live[position] = -live, live
            self.dead_blinds[position] += amount - live

    def _ask_absent_big_blind(self, game: Game, stacks: list[int]) -> None:
        """A player whom the ante has put all in posts nothing, but the others must still call."""
        players = len(stacks)
        if not game.stakes[0]:
            position = players - 1  # The button.
        elif any(self.paid_live):
            position = (self.paid_live.index(max(self.paid_live)) + 1) % players
        else:
            position = 0 if players == 2 else 1
        if self.paid_antes[position] == stacks[position]:
            self.blinds[position] = self.big_blind


_STUD = ("7S", "7S/8", "R")


def _big_blind(game: Game, posts: list[Posted], big: int) -> int:
    """Return the big blind in full, even if its player was short. ``big`` is its place, if any."""
    if big < len(posts) and not posts[big][1].is_all_in:
        return posts[big][1].amount
    smaller, larger = game.stakes
    # At fixed limit the stakes are the bets, unless a small blind shows that they are the blinds.
    small_blinds = [post.amount for _, post in posts if post.kind == "small blind"]
    are_bets = game.variant.startswith("F") and smaller not in small_blinds
    return smaller if are_bets else larger
