"""One hand of poker as it is played: the rules, the betting, and what each seat sees."""
