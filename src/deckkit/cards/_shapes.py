"""The shapes on cards, as SVG path data. Each is drawn around the origin, with y running down."""

# Clubs, diamonds, hearts and spades. Like the star and the headwear they are filled, and are about
# 20 units high. The gaps between the club's leaves are wide, to tell it from a spade when small.
SUITS = (
    "M-1.2-.2C-7.4-4.2-4.2-10 0-10C4.2-10 7.4-4.2 1.2-.2C6.2-4.4 10-1.2 10 2.4"
    "C10 7.2 3.6 8.6 .9 3Q1.1 8 3.8 10H-3.8Q-1.1 8-.9 3C-3.6 8.6-10 7.2-10 2.4"
    "C-10-1.2-6.2-4.4-1.2-.2Z",
    "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10Z",
    "M0 10C-3 5-9.5 1-9.5-4.3C-9.5-10.5-1.5-11 0-4.8C1.5-11 9.5-10.5 9.5-4.3C9.5 1 3 5 0 10Z",
    "M0-10C3-5.5 9-2.5 9 2.3C9 7 3 8 1 3.8Q1.3 8 3.8 10H-3.8Q-1.3 8-1 3.8"
    "C-3 8-9 7-9 2.3C-9-2.5-3-5.5 0-10Z",
)
STAR = "M0-10L2.4-3.2L9.5-3.1L3.8 1.2L5.9 8.1L0 4L-5.9 8.1L-3.8 1.2L-9.5-3.1L-2.4-3.2Z"
# A court card shows a cap or a crown above its letter.
HEADWEAR = {
    "J": "M-11 6Q-11-5 1-4Q5-12 13-10Q7-8 6-3Q11 0 11 6Z",
    "Q": "M-10 6L-13-3Q-7 2-5-6Q-2-1 0-9Q2-1 5-6Q7 2 13-3L10 6Z",
    "K": "M-11 6L-13-7L-6-1L0-10L6-1L13-7L11 6Z",
}

# The letters are not outlines, but the lines that a round pen of this width follows. They are 20
# units high and about 12 wide. The 3 has a flat top, and the 6 and the 9 have open tails, so that
# none of them blurs into an 8. The ten is one narrow shape, to fit a card's corner.
PEN_WIDTH = 3.6
LETTERS = {
    "2": "M-5.5-5.8C-4.5-11.6 5.6-11.6 5.6-4.8C5.6 .4-2.5 3.6-5.8 10H6",
    "3": "M-5-10H5L-1.2-2C8.4-2.4 8 10-.4 10Q-4.2 10-6 7.2",
    "4": "M3.2 10V-10L-6.8 4.6H6.8",
    "5": "M5-10H-4L-5-1.2C0-4.2 6-2 6 3.7C6 10.8-2.6 11.8-5.8 7.4",
    "6": "M2.8-10C-2.8-8-6-2.5-6 4A6 6 0 0 0 6 4A6 6 0 0 0-6 4",
    "7": "M-6-10H6Q0-1-1.8 10",
    "8": "M0-1A5 4.5 0 0 1 0-10A5 4.5 0 0 1 0-1A6 5.5 0 0 0 0 10A6 5.5 0 0 0 0-1Z",
    "9": "M-2.8 10C2.8 8 6 2.5 6-4A6 6 0 0 0-6-4A6 6 0 0 0 6-4",
    "10": "M-8.6-8.2L-6.4-10V10M0-4.5C0-11.8 8.4-11.8 8.4-4.5V4.5C8.4 11.8 0 11.8 0 4.5Z",
    "J": "M-.5-10H4.5V4.4C4.5 11.8-5.5 11.8-5.5 5",
    "Q": "M-6.5-3C-6.5-12.3 6.5-12.3 6.5-3V2.4C6.5 11.7-6.5 11.7-6.5 2.4ZM.6 3.2L7.6 11",
    "K": "M-5.5-10V10M5.8-10L-5.5 2.8M-1.2-1.6L6.4 10",
    "A": "M-7.2 10L0-10L7.2 10M-4.8 4.4H4.8",
    # These three are only for the word JOKER.
    "O": "M-6-3C-6-12.3 6-12.3 6-3V3C6 12.3-6 12.3-6 3Z",
    "E": "M5-10H-5V10H5M-5-.4H3.4",
    "R": "M-5.5 10V-10H0A5.4 5.4 0 0 1 0 .8H-5.5M.4 .8L6 10",
}
