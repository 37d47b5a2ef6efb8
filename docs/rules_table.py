"""A Sphinx extension that documents rules from their fields."""

import pkgutil
import re

import attrs
from sphinx.util.docutils import SphinxDirective

from deckkit import GameRules
from deckkit._core.rules.fields import fields_of


def as_text(words):
    """Escape what reStructuredText would take for markup, since a rule's help is plain text."""
    return re.sub(r"([\\*`|_]|^[^\w\s])", r"\\\1", " ".join(words.split()))


class RulesTable(SphinxDirective):
    """``.. rules-table:: deckkit.blackjack.Rules`` lists each rule's name, default and meaning."""

    required_arguments = 1

    def run(self):
        rows = [("Rule", "Default", "Meaning")]
        for name, field in fields_of(pkgutil.resolve_name(self.arguments[0])).items():
            default = "required" if field.is_required else field.shown_default(("true", "false"))
            rows.append((f"``{name}``", as_text(default), as_text(field.explanation())))
        lines = [".. list-table::", "   :header-rows: 1", "   :widths: 28 12 60", ""]
        for name, default, meaning in rows:
            lines += [f"   * - {name}", f"     - {default}", f"     - {meaning}"]
        return self.parse_text_to_nodes("\n".join(lines))


def add_help(app, kind, name, thing, options, lines):
    """Give each field of a class of rules its help, in the API reference."""
    if kind != "attribute" or lines:
        return
    path, _, attribute = name.rpartition(".")
    owner = pkgutil.resolve_name(path)
    if isinstance(owner, type) and issubclass(owner, GameRules) and attrs.has(owner):
        field = fields_of(owner).get(attribute)
        if field is not None:
            lines += [as_text(field.explanation()), ""]


def skip_presets(app, kind, name, thing, is_skipped, options):
    """Leave out a game's table of presets, which would be shown as one long dict."""
    return True if name == "presets" and thing else None


def setup(app):
    app.setup_extension("sphinx.ext.autodoc")
    app.add_directive("rules-table", RulesTable)
    app.connect("autodoc-process-docstring", add_help)
    app.connect("autodoc-skip-member", skip_presets)
    return {"parallel_read_safe": True}
