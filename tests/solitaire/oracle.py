"""Klondike on lists of text, slow and plain, sharing no code with the game."""

RANKS = "A23456789TJQK"


def number(card):
    return RANKS.index(card[0]) + 1


def is_red(card):
    return card[1] in "dh"


class PlainKlondike:
    """Every list has its top card last, except the stock, which is drawn from the front."""

    def __init__(self, pack, draw, passes):
        self.stock = [str(card) for card in pack]
        self.hidden = [[] for _ in range(7)]
        for row in range(7):
            for column in range(row, 7):
                self.hidden[column].append(self.stock.pop(0))
        self.shown = [[cards.pop()] for cards in self.hidden]
        self.homes = {suit: [] for suit in "cdhs"}
        self.waste = []
        self.draw_size, self.passes, self.pass_number = draw, passes, 1

    def moves(self):
        found = set()
        for pile in [self.waste, *self.shown]:
            if pile and number(pile[-1]) == len(self.homes[pile[-1][1]]) + 1:
                found.add(f"{pile[-1]} to foundation")
        movable = [pile[-1] for pile in [self.waste, *self.homes.values()] if pile]
        movable += [card for pile in self.shown for card in pile]
        at_bottom = [(down + up)[:1] for down, up in zip(self.hidden, self.shown, strict=True)]
        for card in movable:
            for column, pile in enumerate(self.shown, 1):
                if pile:
                    fits = number(card) == number(pile[-1]) - 1 and is_red(card) != is_red(pile[-1])
                else:
                    fits = card[0] == "K" and [card] not in at_bottom
                if fits:
                    found.add(f"{card} to column {column}")
        return found

    def can_draw(self):
        return bool(self.stock or (self.waste and self.pass_number != self.passes))

    def is_won(self):
        return all(len(home) == 13 for home in self.homes.values())

    def is_stuck(self):
        """Draw for more than two passes, looking for a move, and then put the cards back."""
        if self.stock and self.pass_number == 1:
            return False
        before = self.stock[:], self.waste[:], self.pass_number
        for _ in range(60):
            if self.moves() or not self.can_draw():
                break
            self.play("draw")
        found = self.moves()
        self.stock, self.waste, self.pass_number = before
        return not found

    def legal_actions(self):
        if self.is_won() or self.is_stuck():
            return set()
        return self.moves() | {"give up"} | ({"draw"} if self.can_draw() else set())

    def play(self, action):
        if action == "draw" and self.stock:
            self.waste += self.stock[: self.draw_size]
            del self.stock[: self.draw_size]
        elif action == "draw":
            self.stock, self.waste = self.waste, []
            self.pass_number += 1
        else:
            card, *_, target = action.split()
            piles = [self.waste, *self.shown, *self.homes.values()]
            source = next(pile for pile in piles if card in pile)
            run = source[source.index(card) :]
            del source[-len(run) :]
            pile = self.homes[card[1]] if target == "foundation" else self.shown[int(target) - 1]
            pile.extend(run)
            for down, up in zip(self.hidden, self.shown, strict=True):
                if down and not up:
                    up.append(down.pop())
