"""Tables with a row for each hand and upcard, under a header that names the columns."""

import re
from collections.abc import Iterator

from bjcalc.errors import InputError, quote
from bjcalc.game.charts.policy import GYM_ACTIONS
from bjcalc.game.moves import ACTIONS
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.labelled import Labelled, Wanted, is_number
from bjcalc.readers.tables.sheets import Line, Sheet, is_totals

_COLUMNS = {
    "up": r"(dealer'?s?)?(up|upcard|card|show(s|ing|n)?(card)?)|dealer(sum|total|value)?",
    "hand": r"(player'?s?)?(hand|cards)|player",
    "card": r"(player)?(card|c|p)\d",
    "total": r"(player'?s?|current)?(hand)?(total|sum|score)|(player|hand)+value",
    "kind": r"(hand|player)?(type|kind|category|section)",
    "soft": r"(is|has)?(soft(hand)?|(use?able)?ace|use?able)",
    "pair": r"(is|has)?pair|cansplit",
    "state": r"state|obs|observation",
    "action": r"(best|optimal|correct)?(action|play|move|decision|option|choice)|policy|strategy",
    "value": r"(best|max|optimal|q)?(ev|odds|(expected)?(value|return)|expectation)|best|q",
}
_DOCUMENTED = {
    "up": ("upcard", "up"),
    "card": ("card1", "card2"),
    "value": ("ev",),
}
"""The headings that leave no doubt of a column's role, where they are not the role's own name."""
_VALUES = ("value", *ACTIONS, *GYM_ACTIONS)
_PROSE = frozenset(("the", "that", "its", "is", "and", "on", "with"))
_STATE = re.compile(r"\W*(\d+)\W+(\w+)\W+(\w+)\W*")


def roles_of(cells: list[str], wanted: Wanted) -> list[str] | None:
    """Each column's role, if the cells name enough of them."""
    roles = list(map(_role, cells[:64]))
    named = set(roles)
    labelled = named & {"hand", "card", "total"} and ("up" in named or not wanted.dealer_shows)
    if not (labelled or "state" in named) or _PROSE.intersection(cells):
        return None
    unread = (
        {"total", "kind", "soft", "pair"}
        if "total" in named and named & {"hand", "card"}
        else set()
    )
    if sum(role in _VALUES for role in roles) > 1:  # `best` beside values names the action
        roles = ["action" if c.lower() == "best" else r for r, c in zip(roles, cells, strict=False)]
    if named & {*_VALUES[1:]}:
        unread |= {"action"} if wanted.values else {*_VALUES} if "action" in roles else {"value"}
    roles = ["" if role in unread else role for role in roles]
    answers = {*_VALUES} if wanted.values else {*_VALUES, "action"}
    return roles if set(roles) & answers else None


def _role(title: str) -> str:
    name = re.sub(r"[\s_.()\[\]#%-]|percent|pct", "", title.lower())
    for role, pattern in _COLUMNS.items():
        if re.fullmatch(pattern, name):
            return role
    action = re.sub("^(ev|value|q(value)?|action)|(ev|value)$", "", name)
    return action if action in GYM_ACTIONS and action != name else labels.action(action) or ""


def record_cells(sheet: Sheet, wanted: Wanted, notes: list[str]) -> Iterator[Labelled]:
    roles: list[str] = []
    titles: list[str] = []
    guesses: tuple[str, ...] = ()
    for line in sheet.lines:
        if not any(map(is_number, line.cells)) and (header := roles_of(line.cells, wanted)):
            roles, titles = header, line.cells
            guesses = _guesses(roles, titles, wanted)
            unread = (
                title for title, role in zip(titles, roles, strict=False) if title and not role
            )
            notes += [f"the column {quote(title)} is not read" for title in unread]
        elif roles and not _is_remark(line.cells, roles):
            try:
                if sheet.spaced and len(line.cells) < len(roles):
                    raise InputError("a cell is missing; between spaces, write - for an empty one")
                for cell in _cells(line, roles, titles, sheet.name):
                    yield cell._replace(in_records=True, guesses=guesses)
            except InputError as error:
                raise InputError(f"line {line.number}: {error}") from None
        elif roles and any(map(is_number, line.cells)):
            notes.append(f"line {line.number} is not read")


def _guesses(roles: list[str], titles: list[str], wanted: Wanted) -> tuple[str, ...]:
    """What each heading was taken for, unless all are the documented ones."""
    columns = [(title, role) for title, role in zip(titles, roles, strict=False) if title]
    names = {role: _DOCUMENTED.get(role, (role,)) for role in roles}
    if all(title.lower() in names[role] for title, role in columns if role):
        return ()
    taken = ", ".join(
        f"{quote(title)} for {names[role][0] or 'nothing'}" for title, role in columns
    )
    answers = "ev (the best action's) or each action's name" if wanted.values else "action"
    return (f"it took {taken} (to name them, head the columns hand, upcard, and {answers})",)


def _is_remark(cells: list[str], roles: list[str]) -> bool:
    """A comment, a title, a footer or totals: it has neither an upcard nor a value in its place."""
    if cells[0].startswith("#") or is_totals(cells) or sum(map(bool, cells)) < 2:
        return True
    return not any(
        labels.upcard(text) or labels.two_cards(text) or labels.number_of_cards(text)
        if role == "up"
        else _STATE.fullmatch(text)
        if role == "state"
        else role in _VALUES and is_number(text)
        for role, text in zip(roles, cells, strict=False)
    )


def _cells(line: Line, roles: list[str], titles: list[str], sheet: str) -> Iterator[Labelled]:
    if len(line.cells) > len(roles):
        raise InputError(f"{len(line.cells)} cells under {len(roles)} headings; quote any comma")
    cells = list(zip(roles, line.cells + [""] * len(roles), titles, strict=False))
    given = {role: text for role, text, _ in reversed(cells)}
    hand = " ".join(t.removesuffix(".0") for r, t, _ in cells if r in ("hand", "card", "total"))
    if "state" in given and not hand:
        if not (state := _STATE.fullmatch(labels.without_numpy(given["state"]))):
            raise InputError(f"{quote(given['state'])} is no (sum, upcard, usable ace)")
        hand, given["up"], given["soft"] = state.groups()
    kind, place, up = _kind(given), f"line {line.number}", given.get("up", "")
    if kind == "pair" and hand == "12" and labels.truth(given.get("soft", "")):
        hand = "A"
    about = Labelled(place, line.number, f"{sheet} {kind}", kind, hand.strip(), up, "", "")
    about = about._replace(state="soft" in given)
    values = [(role, text, title) for role, text, title in cells if role in _VALUES]
    for role, text, title in values:
        action = given.get("action", "") if role == "value" else role
        if "action" in given and not action:
            raise InputError("it names no action")
        yield about._replace(action=action, text=text, title=title)
    if not values:
        yield about._replace(text=given["action"])


def _kind(given: dict[str, str]) -> str | None:
    for kind in ("pair", "soft"):
        if (says := labels.truth(given.get(kind, ""))) is None:
            if named := labels.kind_named(given[kind]):
                return named
            raise InputError(f"{quote(given[kind])} is neither true nor false")
        if says:
            return kind
    if given.get("kind") and not labels.kind_named(given["kind"]):
        raise InputError(f"{quote(given['kind'])} is no kind of hand; use hard, soft or pair")
    return labels.kind_named(given.get("kind", "")) or ("hard" if "soft" in given else None)
