"""The simulator: many shoes played side by side, from tables built of the rulings."""
