"""Sphinx settings."""

import doctest
import sys
from pathlib import Path
from typing import ClassVar
from unittest import mock

import attrs
from docutils import nodes
from docutils.parsers.rst import Directive, directives
from sphinx import addnodes

import deckkit

# These need the real get_type_hints, so they are loaded before keep_aliases replaces it.
_LOADED_EARLY = deckkit.GameRules, deckkit.loads

project = "deckkit"
author = "The deckkit authors"
copyright = f"2026, {author}"
release = deckkit.__version__

sys.path.insert(0, str(Path(__file__).parent))
sys.path.append(str(Path(__file__).parents[1] / "examples"))  # The tutorial imports its game.
extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.doctest",
    "matplotlib.sphinxext.plot_directive",
    "rules_table",
]
exclude_patterns = ["_build"]
html_theme = "furo"
html_title = "deckkit"
html_static_path = ["_static"]
html_css_files = ["manual.css"]

nitpicky = True
# The build works offline, so names from other projects are not linked.
nitpick_ignore_regex = [
    (
        "py:.*",
        r"(np|numpy|collections|typing|enum|matplotlib|fractions|decimal|pathlib|os|random)\..*",
    ),
    (
        "py:.*",
        r"_Orders|NDArray|ArrayLike|Axes|Sequence|Iterable|Iterator|Mapping|MutableSequence|Self",
    ),
    (
        "py:.*",
        r"(.*\.)?(ViewT|ActionT|EventT|LegalT|PayoffT|CodesT|GameT|RulesT|ChoiceT|CardT|HandT|GivenT|ItemT|_Value|Details|Arguments)(_co|_contra)?|DeckMark|Layout|Plain|Fraction|Decimal|FilePath|Executor|concurrent\..*",
    ),
]

autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_default_options = {"undoc-members": True, "exclude-members": "to_saved, from_saved"}
python_maximum_signature_line_length = 110

doctest_default_flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
# Examples may write files, so each runs in a folder of its own. They get no name from here.
doctest_global_setup = """
import contextlib, tempfile
_scratch = contextlib.ExitStack()
_scratch.enter_context(contextlib.chdir(_scratch.enter_context(tempfile.TemporaryDirectory())))
del contextlib, tempfile
"""
doctest_global_cleanup = "_scratch.close()"

plot_formats = [("png", 100)]
plot_html_show_formats = plot_html_show_source_link = False
plot_include_source = True


class DrawCards(Directive):
    """``.. cards:: As Kd`` shows the library's own picture of those cards.

    The options ``:width:`` and ``:face-down:`` are the arguments of ``Cards.svg``.
    """

    required_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar = {"width": directives.positive_int, "face-down": directives.positive_int}

    def run(self):
        options = {name.replace("-", "_"): value for name, value in self.options.items()}
        picture = deckkit.Cards(self.arguments[0]).svg(**options)
        return [nodes.raw("", f'<p style="overflow-x: auto">{picture}</p>', format="html")]


class DrawRange(DrawCards):
    """``.. range:: QQ+`` shows a range as a notebook does."""

    def run(self):
        return [nodes.raw("", deckkit.poker.Range(self.arguments[0])._repr_html_(), format="html")]


def link_aliases(app, env, node, text):
    """Annotations ask for a class, but a type alias is documented as data."""
    if node["reftype"] != "class":
        return None
    name = node["reftarget"].rpartition(".")[2]
    domain = env.get_domain("py")
    own = f"{node.get('py:module')}.{name}"
    for target, entry in sorted(domain.objects.items(), key=lambda item: item[0] != own):
        if entry.objtype in ("data", "class") and target.endswith(f".{name}") and not entry.aliased:
            return domain.resolve_xref(env, node["refdoc"], app.builder, "obj", target, node, text)
    return None


def qualify_shared_names(app, doctree):
    """Games share names such as View. Each means its own module's, or else the kit's."""
    for link in doctree.findall(addnodes.pending_xref):
        name, module = link["reftarget"], link.get("py:module")
        if name in ("Action", "View", "Move") and "refspecific" in link:
            owner = module if hasattr(sys.modules.get(module), name) else "deckkit.kit"
            link["reftarget"] = f"{owner}.{name}"


def keep_aliases(app, *_):
    """Sphinx would spell out each alias, such as CardsLike. Show annotations as written."""
    patch = mock.patch("typing.get_type_hints", lambda thing, *_, **__: {**thing.__annotations__})
    patch.start()

    def restore(*_):
        patch.stop()

    app.connect("env-updated", restore)


def show_defaults(app, kind, name, thing, options, signature, result):
    """The source that attrs generates names each default only by where it is kept."""
    if not (signature and kind == "class" and attrs.has(thing)):
        return None
    for field in attrs.fields(thing):
        signature = signature.replace(f"attr_dict['{field.name}'].default", repr(field.default))
    return signature, result


def run_examples_apart(app, doctree):
    """Give each section and each docstring a fresh namespace, as a reader who pastes it has."""
    for example in doctree.findall(nodes.Element):
        if isinstance(example, nodes.doctest_block) or "testnodetype" in example:
            owner = example.parent
            while not isinstance(owner, nodes.section | addnodes.desc):
                owner = owner.parent
            title = owner[0].astext().strip().partition("(")[0]
            example["groups"] = [f"{title} {id(owner)}"]


def setup(app):
    app.connect("doctree-read", run_examples_apart)
    app.connect("doctree-read", qualify_shared_names)
    app.connect("builder-inited", keep_aliases)
    app.connect("autodoc-process-signature", show_defaults)
    app.add_directive("cards", DrawCards)
    app.add_directive("range", DrawRange)
    app.connect("missing-reference", link_aliases)
