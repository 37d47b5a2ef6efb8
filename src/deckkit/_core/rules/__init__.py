"""The base of every game's rules, and the TOML files that hold them."""
