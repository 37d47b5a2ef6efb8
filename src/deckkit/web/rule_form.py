"""The form for any game's rules, made from their fields, and the rules that a filled one gives."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from deckkit._core.rules import reading
from deckkit._core.rules.fields import RuleField, field_named, fields_of, missing_from, with_names
from deckkit._core.rules.game_rules import GameRules
from deckkit.errors import RulesError

_Rules = TypeVar("_Rules", bound=GameRules)


class FieldError(RulesError):
    """A refusal that the page shows beside one field."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


def form_for(kind: type[GameRules]) -> dict[str, object]:
    """Return what the page builds a form from: the inputs, and each preset's values for them."""
    presets = kind.presets or {"usual": {}}
    return {
        "fields": [_input_for(field) for field in fields_of(kind).values()],
        "presets": {name: _filled_in(kind, preset) for name, preset in presets.items()},
    }


def read_rules(kind: type[_Rules], form: Mapping[str, object]) -> _Rules:
    """Return the rules that a form describes. Fields left out keep their defaults."""
    chosen = {}
    for name, typed in form.items():
        field = field_named(kind, name)
        with blaming(kind, name):
            chosen[name] = kind.parse_field(name, field.from_text(typed))
    for name in missing_from(kind, chosen):
        raise FieldError(f"{fields_of(kind)[name].label} must be given", name)
    try:
        return kind(**chosen)
    except reading.REFUSALS as error:
        with blaming(kind, reading.key_at_fault(kind, chosen, error)):
            raise


@contextmanager
def blaming(kind: type[GameRules], name: str | None) -> Iterator[None]:
    """Turn a refusal in the block into one in the form's words, shown beside a field if named."""
    try:
        yield
    except reading.REFUSALS as error:
        message = with_names(error, {key: field.label for key, field in fields_of(kind).items()})
        raise (FieldError(message, name) if name else RulesError(message)) from None


def _input_for(field: RuleField) -> dict[str, object]:
    return {
        "name": field.name,
        "label": field.label,
        "help": field.explanation(),
        "type": _input_type(field),
        "choices": [[field.text(value), words] for value, words in field.choices.items()],
        "example": field.details.get("example", ""),
    }


def _input_type(field: RuleField) -> str:
    if field.kind is bool:
        return "checkbox"
    if field.choices:
        return "select"
    # Items that need a writer of their own are phrases, and get a line each.
    return "textarea" if field.is_list and "write" in field.details else "text"


def _filled_in(kind: type[GameRules], preset: Mapping[str, object]) -> dict[str, object]:
    """Return what each input starts with. One that must be filled in starts empty."""
    fields = fields_of(kind)
    if missing_from(kind, preset):
        defaults = {name: f.attribute.default for name, f in fields.items() if f.has_plain_default}
        values = {name: fields[name].read(one) for name, one in (defaults | dict(preset)).items()}
    else:
        rules = kind(**preset)
        values = {name: field.value_in(rules) for name, field in fields.items()}
    filled: dict[str, object] = dict.fromkeys(fields, "")
    for name, value in values.items():
        input_type = _input_type(fields[name])
        between = "\n" if input_type == "textarea" else ", "
        filled[name] = value if input_type == "checkbox" else fields[name].text(value, between)
    return filled
