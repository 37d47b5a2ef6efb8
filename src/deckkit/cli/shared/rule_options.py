"""``--rules`` and an option for each rule, made from the fields of any game's rules."""

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, TypeAlias, get_args

import typer

from deckkit._core.rules.fields import Options, RuleField, fields_of, missing_from, with_names
from deckkit._core.rules.game_rules import GameRules, preset_fields
from deckkit._core.rules.reading import REFUSALS
from deckkit._support.checks import listing, unknown_name
from deckkit.cli.shared.options import Encoding
from deckkit.errors import ArgumentError, RulesError

_Command: TypeAlias = Callable[..., None]
_COMPARE = "deckkit.differing_options"  # A key in a command's context.


def takes_rules(
    kind: type[GameRules], default: str | None = None
) -> Callable[[_Command], _Command]:
    """Give a command ``--rules`` and an option for each rule, in place of its first parameter.

    Typer reads a command's options from its signature, so the wrapper is given a new one.
    ``default`` names the preset to start from when ``--rules`` is left out. ``--encoding`` comes
    too, and is passed on to a command that has a parameter of that name. If the command has an
    option with a rule's name, such as ``--level``, the rule's is ``--rule-level``. That of a rule
    called ``players`` is then ``--seats``, if that is free.
    """

    def decorate(command: _Command) -> _Command:
        own = list(inspect.signature(command, eval_str=True).parameters.values())[1:]
        own_context = next((one.name for one in own if one.annotation is typer.Context), None)
        options = _RuleOptions(kind, default, taken=set(_names_used_by(own)))

        @functools.wraps(command)
        def with_rules(context: typer.Context, encoding: str | None, **values: object) -> None:
            typed = {name: values.pop(parameter) for name, parameter in options.names.items()}
            given = {name: value for name, value in typed.items() if value is not None}
            rules = options.rules(given, encoding)
            context.meta[_COMPARE] = functools.partial(options.differing, given, rules)
            shared = {own_context: context, "encoding": encoding}
            command(rules, **values, **{p.name: shared[p.name] for p in own if p.name in shared})

        kept = [one for one in own if one.name not in ("encoding", own_context)]
        parameters = [_parameter("context", typer.Context), *kept, *options.parameters()]
        parameters = [one.replace(kind=one.KEYWORD_ONLY) for one in parameters]
        with_rules.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_rules.__annotations__ = {one.name: one.annotation for one in parameters}
        return with_rules

    return decorate


def differing_options(context: typer.Context, saved: GameRules) -> list[str]:
    """Return the flags of the rule options that were given and do not fit a saved game's rules."""
    flags: list[str] = context.meta[_COMPARE](saved)
    return flags


class _RuleOptions:
    """The options of one class of rules. Those given come by name, with ``--rules`` among them."""

    def __init__(self, kind: type[GameRules], default: str | None, taken: set[str]) -> None:
        self._kind = kind
        self._default = default
        self._preset = {} if default is None else preset_fields(kind, default)
        self._fields = fields_of(kind)
        self._groups = [group for field in self._fields.values() for group in _options_of(field)]
        taken |= {"rules", "rules_source", "encoding", "help", "context"}
        self.names = {"--rules": "rules_source"} | {
            name: f"rule_{name}" if name in taken else name
            for group in self._groups
            for name in group.described
        }
        """The name of each option's parameter."""
        if self.names.get("players") == "rule_players" and "seats" not in {*taken, *self.names}:
            self.names["players"] = "seats"
        self._flags = {name: "--" + own.replace("_", "-") for name, own in self.names.items()}
        self._flags["--rules"] = "--rules"

    def parameters(self) -> Iterator[inspect.Parameter]:
        """Make the parameters from which Typer makes the options."""
        presets = self._kind.presets
        source = typer.Option(
            "--rules",
            metavar="PRESET|FILE" if presets else "FILE",
            help=f"A TOML file{', or one of: ' if presets else ''}{', '.join(presets)}. "
            "The options below override it.",
            show_default=self._default or False,
        )
        yield _parameter(self.names["--rules"], Annotated[str | None, source])
        yield _parameter("encoding", Encoding)
        for group in self._groups:
            for name, (metavar, explanation) in group.described.items():
                flag = self._flags[name]
                if metavar is None and name in self._fields:
                    flag += f"/--no-{flag[2:]}"
                usual = self._default_text(name) or False
                option = typer.Option(flag, metavar=metavar, help=explanation, show_default=usual)
                typed = str if metavar else bool
                yield _parameter(self.names[name], Annotated[typed | None, option])

    def rules(self, given: Mapping[str, object], encoding: str | None) -> GameRules:
        """Return the rules that the options ask for."""
        chosen = (
            self._source(str(given["--rules"]), encoding) if "--rules" in given else self._preset
        )
        try:
            for _, changes in self._changes(given):
                chosen = {**chosen, **changes}
            if missing := [self._flags[name] for name in missing_from(self._kind, chosen)]:
                raise ArgumentError(f"give {listing(missing, 'and')}, or --rules")
            return self._kind(**chosen)
        except REFUSALS as error:
            raise RulesError(with_names(error, self._flags)) from None

    def differing(
        self, given: Mapping[str, object], wanted: GameRules, saved: GameRules
    ) -> list[str]:
        names = ["--rules"] if "--rules" in given and wanted != saved else []
        for group, changes in self._changes(given):
            changed = [self._fields[name] for name in changes]
            is_equal = all(field.value_in(wanted) == field.value_in(saved) for field in changed)
            if not (group.agree(given, wanted, saved) if group.agree else is_equal):
                names += [name for name in group.described if name in given]
        return [self._flags[name] for name in names]

    def _changes(
        self, given: Mapping[str, object]
    ) -> Iterator[tuple[Options, Mapping[str, object]]]:
        for group in self._groups:
            if given.keys() & group.described.keys():
                yield group, group.changes(given)

    def _source(self, source: str, encoding: str | None) -> Mapping[str, object]:
        """Return the fields of the preset or file that ``--rules`` names."""
        presets, path = self._kind.presets, Path(source)
        if source in presets:
            if path.is_file():
                raise RulesError(
                    f"--rules {source} is both a preset and a file here: write ./{source} for the "
                    "file, or rename it to use the preset"
                )
            return presets[source]
        if presets and not (path.suffix or len(path.parts) > 1 or path.exists()):
            raise RulesError(unknown_name("preset or file", source, presets))
        rules = self._kind.read(source, encoding=encoding)
        return {name: field.value_in(rules) for name, field in self._fields.items()}

    def _default_text(self, name: str) -> str:
        field = self._fields.get(name)
        if field is None:
            return ""
        return field.shown(self._preset[name]) if name in self._preset else field.shown_default()


def _options_of(field: RuleField) -> Iterator[Options]:
    """List a field's special options, and its own one unless they have taken its name."""
    if field.options:
        yield field.options
    if not (field.options and field.name in field.options.described):
        metavar = None if field.kind is bool else field.metavar
        yield Options(
            {field.name: (metavar, field.explanation())},
            lambda given: {field.name: field.from_text(given[field.name])},
        )


def _names_used_by(parameters: Iterable[inspect.Parameter]) -> Iterator[str]:
    """List the names of a command's parameters, and of the flags that they declare."""
    for parameter in parameters:
        yield parameter.name
        for option in get_args(parameter.annotation):
            if isinstance(option, typer.models.OptionInfo):
                # Within Annotated, Typer keeps the first flag where it would keep a default.
                for flags in (option.default, *(option.param_decls or ())):
                    yield from (flag[2:].replace("-", "_") for flag in str(flags).split("/"))


def _parameter(name: str, annotation: object) -> inspect.Parameter:
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
