"""Conditions as trees, and what they select by a plain reading of `decode --json`."""

import ipaddress
import operator
import re
from typing import NamedTuple

ORDERS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt,
          ">=": operator.ge}
QUANTITY = re.compile(r"([\d.]+)(?: Gb/s| bytes|x)")
COMMON = {"base_version", "class_version", "status", "status_text", "tid", "attribute_id",
          "attribute_modifier"}


class Term(NamedTuple):
    name: str
    sign: str
    value: object


def leaves(value, path=()):
    """(path, value) for each plain value. An array adds nothing to the path."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves(inner, (*path, key))
    elif isinstance(value, list):
        for entry in value:
            yield from leaves(entry, path)
    else:
        yield path, value


def named(fields, name):
    """A whole path wins over the ends of others."""
    words = tuple(name.split("."))
    if any(path == words for path, _ in fields):
        return [value for path, value in fields if path == words]
    return [value for path, value in fields if path[-len(words):] == words]


class Row:
    """A message, with one of its records or none."""

    def __init__(self, message, record):
        self.record = record
        self.own = list(leaves({key: value for key, value in message.items() if key != "records"}))
        self.fields = list(leaves(record or {}))

    def values(self, name):
        if name.startswith("records."):
            return named(self.fields, name.removeprefix("records."))
        return [value for path, value in self.own if ".".join(path) == name]

    def names(self):
        """Each value, under its whole path or, in a record, any end of that."""
        yield from ((".".join(path), value) for path, value in self.own)
        for path, value in self.fields:
            yield from (("records." + ".".join(path[start:]), value) for start in range(len(path)))


def rows_of(message):
    return [Row(message, record) for record in message["records"] or [None]]


def meaning(value):
    """(its kind, something that sorts). Only values of one kind compare."""
    if not isinstance(value, str):
        return "number", int(value)
    if re.fullmatch("0x[0-9a-f]+", value):
        return "number", int(value, 16)
    if size := QUANTITY.fullmatch(value):
        return "size", float(size[1])
    try:
        address = ipaddress.ip_address(value)
        return "address", int(address) | (0xFFFF << 32 if address.version == 4 else 0)
    except ValueError:
        return "text", value


def passes(value, sign, wanted):
    if sign == "~":
        return wanted.lower() in value.lower()
    (kind, ours), (wanted_kind, theirs) = meaning(value), meaning(wanted)
    return kind == wanted_kind and (ours & theirs != 0 if sign == "&"
                                    else ORDERS[sign](ours, theirs))


def holds(tree, row):
    if isinstance(tree, Term):
        values = row.values(tree.name)
        if tree.sign == "!=":
            return bool(values) and not any(passes(value, "=", tree.value) for value in values)
        return any(passes(value, tree.sign, tree.value) for value in values)
    joiner, *parts = tree
    if joiner == "not":
        return not holds(parts[0], row)
    return (all if joiner == "and" else any)(holds(part, row) for part in parts)


def random_tree(chance, make_term, depth=2):
    if depth == 0 or chance.random() < 0.3:
        return make_term()
    joiner = chance.choice(["and", "or", "or", "not"])
    count = 1 if joiner == "not" else chance.randint(2, 3)
    return (joiner, *(random_tree(chance, make_term, depth - 1) for _ in range(count)))


def spelt(tree, spell_term, words):
    if isinstance(tree, Term):
        return spell_term(tree)
    joiner, *parts = tree
    inner = [spelt(part, spell_term, words) for part in parts]
    joined = "(" + f" {words[joiner]} ".join(inner) + ")"
    return f"{words['not']} {joined}" if joiner == "not" else joined


WORDS = {"and": "and", "or": "or", "not": "not"}
SIGNS = {"and": "&&", "or": "||", "not": "!"}


def our_term(term):
    text = term.value if isinstance(term.value, str) else str(term.value).lower()
    return f'{term.name} {term.sign} "' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
