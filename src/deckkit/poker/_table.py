"""The poker table: seats, the button and the deck around each hand."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from copy import deepcopy

from deckkit._support.checks import few, plural, quote, whole_number
from deckkit.cards import Cards, from_codes, without
from deckkit.deck import Deck
from deckkit.errors import ArgumentError, CardError, IllegalActionError, NotEnoughCardsError
from deckkit.game import checked_name, given_deck, name_at
from deckkit.poker._histories.phh import History, history_of
from deckkit.poker._play.actions import Action, Draw, Fold, LegalActions
from deckkit.poker._play.events import Event, Received
from deckkit.poker._play.hand_state import NO_ACTIONS, Deal, Stage, stakes_of
from deckkit.poker._play.rules import MOST_CHIPS, MOST_SEATS, Rules, hole_cards, most_players
from deckkit.poker._play.view import Seat, View
from deckkit.randomness import RngLike


class Table:
    """A poker table, with the verbs of :class:`~deckkit.Game`.

    Each hand starts from the whole deck, shuffled. Cards go one at a time from the button's left,
    and then to the board or to each draw in turn. None is burned. A stacked deck is dealt on from
    hand to hand. Seats without chips sit out.

    >>> table = poker.Table(poker.Rules(blinds=(1, 2)), stacks=[200, 200, 200], rng=1)
    >>> table.deal()
    >>> table.play(poker.RaiseTo(6))
    >>> print(table.turn, table.legal_actions)
    0 fold, call 5 or raise to 10-200
    """

    def __init__(
        self,
        rules: Rules,
        stacks: Iterable[int] = (),
        *,
        names: Iterable[str] | None = None,
        rng: RngLike = None,
        deck: Deck | None = None,
    ) -> None:
        if not isinstance(rules, Rules):
            raise ArgumentError(f"expected poker Rules, not {quote(rules)}")
        if not isinstance(stacks, Iterable):
            raise ArgumentError(
                f"stacks must be a list with each seat's chips, not {quote(stacks)}"
            )
        deck = given_deck(deck, rng)
        self._rules, self._deck = rules, Deck(rules.ranking.pack, rng=rng) if deck is None else deck
        codes = self._deck.all_cards._codes
        rules.ranking._check(bytes(set(codes)) if self._deck.is_stacked else codes)
        self._names: list[str | None] = []
        self._stacks: list[int] = []
        """As they stand between hands."""
        self._most_players = most_players(
            rules, len(rules.ranking.pack if self._deck.is_stacked else codes)
        )
        self._nets: dict[int, int] = {}
        self._button: int | None = None
        self._deal: Deal | None = None
        self._positions: dict[int, int] = {}
        self._dealt_names: list[str] = []
        chips = few("stacks", stacks, MOST_SEATS)
        called: list[str | None] = (
            [None] * len(chips) if names is None else [*few("names", names, MOST_SEATS)]
        )
        if len(called) != len(chips):
            raise ArgumentError(
                f"got {plural(len(called), 'name')} for {plural(len(chips), 'stack')}"
            )
        for amount, name in zip(chips, called, strict=True):
            self.join(amount, name)

    @property
    def rules(self) -> Rules:
        """The game and its stakes."""
        return self._rules

    @property
    def game_id(self) -> int:
        """The ``rng`` that deals these cards again. It gives the deck away, so no view has it."""
        return self._deck.game_id

    @property
    def stacks(self) -> tuple[int, ...]:
        """Each seat's chips, not counting those at stake."""
        stacks, deal = list(self._stacks), self._deal
        if deal is not None and deal.actor is not None:
            for seat, chips in zip(deal.seats, deal.betting.stacks, strict=True):
                stacks[seat] = chips
        return tuple(stacks)

    @property
    def results(self) -> tuple[int, ...]:
        """What each seat won or lost in the last hand; all 0 until it is over."""
        return tuple(self._nets.get(seat, 0) for seat in range(len(self._names)))

    @property
    def button(self) -> int | None:
        """The button's seat: the last in the first hand, and then the next with chips.

        When players come or go, it skips a seat that would give someone the same blind again.
        """
        return self._button

    @property
    def turn(self) -> int | None:
        """The seat to act, or ``None`` when the hand is over."""
        deal = self._deal
        return None if deal is None or deal.actor is None else deal.seats[deal.actor]

    @property
    def legal_actions(self) -> LegalActions:
        """What that seat may do."""
        return NO_ACTIONS if self._deal is None else self._deal.legal

    @property
    def events(self) -> tuple[Event, ...]:
        """This hand's public events."""
        return self._events_for(None)

    def join(self, chips: int, name: str | None = None) -> int:
        """Between hands, seat a player in the first empty seat and return its index."""
        self._require_no_hand("join")
        chips = whole_number("chips", chips, 0, MOST_CHIPS)
        seat = self._names.index(None) if None in self._names else len(self._names)
        name = f"Seat {seat}" if name is None else checked_name(name)
        if seat >= self._most_players:
            raise NotEnoughCardsError(
                f"the deck serves at most {self._most_players} players in this game"
            )
        if seat == len(self._names):
            self._names.append(None)
            self._stacks.append(0)
        self._names[seat], self._stacks[seat] = name, chips
        return seat

    def leave(self, seat: int) -> int:
        """Between hands, empty a seat and return its chips."""
        self._require_no_hand("leave")
        chips = self._stacks[self._checked_seat(seat)]
        self._names[seat], self._stacks[seat] = None, 0
        self._positions.pop(seat, None)
        self._nets.pop(seat, None)
        return chips

    def add_chips(self, seat: int, chips: int) -> None:
        """Between hands, rebuy or top up."""
        self._require_no_hand("add chips")
        self._stacks[self._checked_seat(seat)] += whole_number("chips", chips, 1, MOST_CHIPS)

    def deal(self) -> None:
        """Move the button, take the antes and blinds, and deal a hand."""
        self._require_no_hand("deal")
        playing = [seat for seat, chips in enumerate(self._stacks) if chips]
        if len(playing) < 2:
            raise IllegalActionError("a hand needs two players with chips")
        if self._deck.is_stacked:  # It may be short or repeat a card, so rehearse.
            deepcopy(self)._start(playing)
        self._start(playing)

    def play(self, action: Action | str) -> None:
        """Act for the seat whose turn it is, or raise :class:`~deckkit.IllegalActionError`.

        Text is such as ``"fold"``, ``"check"``, ``"call"``, ``"raise to 6"``, ``"bet 6"``,
        ``"all in"``, ``"draw 2c 7d"`` or ``"stand pat"``. ``"all in"`` puts in the most that the
        rules allow, which under a limit may be less than the stack.
        """
        deal = self._deal
        if deal is None or deal.actor is None:
            raise IllegalActionError("no hand is in play: deal first")
        chosen = deal.legal.parse(action) if isinstance(action, str) else action
        if chosen is None or chosen not in deal.legal:
            shown = quote(str(action) if isinstance(action, Action) else action)
            if isinstance(chosen, Draw) and deal.legal.draws:
                _require_held(chosen.cards, deal.holes[deal.actor], deal.legal)
            raise IllegalActionError(f"{shown} is not legal: choose {deal.legal}")
        if self._deck._is_stacked:
            twin = deepcopy((self, deal))
            twin[0]._apply(twin[1], chosen)
        self._apply(deal, chosen)

    def view(self, seat: int | None) -> View:
        """Return a frozen snapshot of what a seat, or with ``None`` a spectator, may know."""
        if seat is not None:
            seat = self._checked_seat(seat)
        deal, turn = self._deal, self.turn
        return View(
            self._rules,
            seat,
            turn,
            self.legal_actions if seat == turn else NO_ACTIONS,
            from_codes(
                deal.holes[self._positions[seat]] if deal and seat in self._positions else b""
            ),
            from_codes(deal.board if deal else b""),
            deal.betting.pot if deal else 0,
            deal.betting.street if deal else 0,
            self._button,
            tuple(map(self._seat, range(len(self._names)), self.stacks)),
            self._events_for(seat if seat in self._positions else None),
        )

    def history(self) -> History:
        """Return the last hand as a history, with everyone's cards, for the games that PHH has."""
        if self._deal is None or self.turn is not None:
            raise IllegalActionError("there is no finished hand")
        return history_of(self._deal, self._dealt_names)

    def _seat(self, seat: int, chips: int) -> Seat | None:
        name, deal, player = self._names[seat], self._deal, self._positions.get(seat)
        if name is None or deal is None or player is None:
            return None if name is None else Seat(name, chips)
        shown = from_codes(deal.shown.get(player, b""))
        return Seat(
            name,
            chips,
            deal.betting.bets[player],
            player in deal.betting.active,
            shown,
        )

    def _events_for(self, seat: int | None) -> tuple[Event, ...]:
        events = self._deal.events if self._deal else ()
        return tuple(
            [event for event in events if type(event) is not Received or event.seat == seat]
        )

    def _checked_seat(self, seat: int) -> int:
        name_at(seat, self._names)
        return int(seat)

    def _require_no_hand(self, verb: str) -> None:
        if self._deal is not None and self._deal.actor is not None:
            raise IllegalActionError(f"cannot {verb} until the hand is over")

    def _next_button(self, playing: list[int]) -> int:
        if self._button is None or self._deal is None:
            return playing[-1]
        last_hand = self._deal.seats
        in_turn = _from_left_of(self._button, playing)
        if in_turn == last_hand:
            return in_turn[0]
        # Players have come or gone, so the next seat could leave someone with the same blind.
        last_posters = _in_order_of_blinds(last_hand)
        if len(playing) == 2 and last_posters[1] in playing:
            return last_posters[1]
        blinds = self._rules.blinds + self._rules.straddles

        def blinds_repeated(button: int) -> list[bool]:
            posters = _in_order_of_blinds(_from_left_of(button, playing))
            places = zip(blinds, last_posters, posters, strict=False)
            return [blind > 0 and before == now for blind, before, now in places]

        return min(in_turn, key=blinds_repeated)

    def _start(self, playing: list[int]) -> None:
        self._button = self._next_button(playing)
        seats = _from_left_of(self._button, playing)
        if not self._deck._is_stacked:
            self._deck.reset().shuffle()
        cards = self._take(len(seats) * hole_cards(self._rules))
        stacks = [self._stacks[seat] for seat in seats]
        self._deal = Deal(self._rules, seats, stacks, stakes_of(self._rules, len(seats)))
        self._positions, self._nets = {seat: player for player, seat in enumerate(seats)}, {}
        self._dealt_names = [self._names[seat] or "" for seat in seats]
        self._deal.start([cards[player :: len(seats)] for player in range(len(seats))])
        self._act_as_dealer(self._deal)

    def _apply(self, deal: Deal, action: Action) -> None:
        if isinstance(action, Draw):
            deal.draw(action.cards, self._replacements(len(action.cards)))
            self._deck._discard_dealt(action.cards._codes)  # Afterwards, so none comes back.
        else:
            if self._rules.game == "draw" and isinstance(action, Fold):
                self._deck._discard_dealt(deal.holes[deal.betting.waiting[0]])
            deal.bet(action)
        if deal.actor is None or self._deck._is_stacked:
            self._act_as_dealer(deal)

    def _take(self, count: int) -> bytes:
        deck = self._deck  # Only a stacked one can run short, and take() says so.
        return deck.take(count)._codes if deck._is_stacked else deck._draw_codes(count)

    def _replacements(self, count: int) -> Cards:
        deck = self._deck
        last = deck.take(min(count, len(deck)))
        if len(last) < count:
            deck.turn_over_discards() if deck.is_stacked else deck.shuffle_in_discards()
        return last + deck.take(count - len(last))

    def _act_as_dealer(self, deal: Deal) -> None:
        while deal.actor is None and deal.stage is not Stage.OVER:
            if deal.may_show and len(deal.shown) < len(deal.betting.active):
                for player in deal.yet_to_show():
                    deal.show(player, deal.holes[player])
            else:
                deal.deal_board(self._take(deal.board_cards_due))
        if self._deck._is_stacked:
            self._rules.ranking._check(
                b"".join(deal.holes[p] for p in deal.betting.active) + deal.board
            )
        if deal.actor is None:
            for seat, chips in zip(deal.seats, deal.betting.stacks, strict=True):
                self._stacks[seat] = chips
            changes = zip(deal.seats, deal.betting.stacks, deal.starting_stacks, strict=True)
            self._nets = {seat: now - before for seat, now, before in changes}

    def __copy__(self) -> Table:
        return deepcopy(self)

    def __repr__(self) -> str:
        state = "between hands" if self.turn is None else f"seat {self.turn} to act"
        return f"<Table: {self._rules}; stacks {list(self.stacks)}, {state}>"


def _from_left_of(button: int, playing: list[int]) -> list[int]:
    split = bisect_right(playing, button)
    return playing[split:] + playing[:split]


def _in_order_of_blinds(seats: Sequence[int]) -> Sequence[int]:
    """Blinds start at the button's left, but heads-up the button has the small one."""
    return seats[::-1] if len(seats) == 2 else seats


def _require_held(cards: Cards, hand: bytes, legal: LegalActions) -> None:
    try:
        without(hand, cards._codes, "your hand")
    except CardError as error:
        raise IllegalActionError(f"{error}: choose {legal}") from None
