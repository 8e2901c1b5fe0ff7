"""A general's senses and conditions in plain words, for a spectator who has never seen its rules."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from ...engine.rules.conditions import All, Condition, Less, Not, Term
from ...engine.words import listed

_HUGE_LEAD = 10  # a lead this large is over next to nobody, so its size says nothing
_share, _seconds = "{:.0%}".format, "{:.0f} s".format


def number(value: float) -> str:
    """
    >>> number(7), number(0.256), number(12.34), number(4321.9)
    ('7', '0.26', '12.3', '4,322')
    """
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 2) + 0.0:.3g}"


def _lead(value: float) -> str:
    """
    >>> _lead(0.25), _lead(76)
    ('+25%', 'vast')
    """
    if value >= _HUGE_LEAD:
        return "vast"
    return f"{value:+.0%}" if round(value, 2) else "0%"


def _flag(value: float) -> str:
    return "yes" if value else "no"


class Wording(NamedTuple):
    """In a text, {v} is the value, {n} the same but "no" for 0, {s} a plural's ending, {more} as in "20% more"."""

    label: str
    fact: str
    spell: Callable[[float], str] = number
    at_zero: str = ""  # in place of `fact`
    noun: str = ""  # for comparing it with another sense


WORDINGS = {
    "time": Wording("Time", "the match is {v} old", _seconds),
    "state_time": Wording("Time on this plan", "it has kept to its plan for {v}", _seconds),
    "gold": Wording("Gold", "it has {n} gold", noun="its {v} gold"),
    "income": Wording("Income", "it earns {v} gold a second", noun="its income of {v}"),
    "enemy_income": Wording("Enemy income", "the enemy earns {v} gold a second", noun="the enemy's income of {v}"),
    "army": Wording("Army", "it has {n} unit{s}", noun="its army of {v}"),
    "enemy_army": Wording("Enemy army", "the enemy has {n} unit{s}", noun="the enemy's army of {v}"),
    "army_advantage": Wording("Lead in units", "it has {more} units than the enemy", _lead, "the armies are even"),
    "enemy_arrows": Wording("Enemy arrows", "it sees {n} enemy arrow{s} in the air"),
    "castle_health": Wording("Castle health", "its castle is at {v}", _share, noun="its castle's {v}"),
    "enemy_castle_health": Wording("Enemy castle", "the enemy castle is at {v}", _share, noun="the enemy castle's {v}"),
    "castle_attackers": Wording("Foes at castle", "its castle has {n} attacker{s}", noun="the {v} attacker{s}"),
    "castle_danger": Wording(
        "Castle danger", "the foes at its castle number {v} of its army", _share, "its castle is safe"
    ),
    "attackers": Wording("Attack force", "it has {n} unit{s} out on the attack", noun="its attack force of {v}"),
    "attack_ready": Wording("Can attack", "it has enough units to attack", _flag, "it has too few units to attack"),
    "mines": Wording("Mines", "it holds {n} mine{s}", noun="its count of {v} mine{s}"),
    "enemy_mines": Wording("Enemy mines", "its rivals hold {n} mine{s}", noun="its rivals' count of {v} mine{s}"),
    "free_mines": Wording("Free mines", "it sees {n} free mine{s}"),
    "mine_chosen": Wording("Mine to take", "there is a mine to take", _flag, "there is no mine left to take"),
    "party": Wording("Party", "its party has {n} unit{s}", at_zero="it has no party", noun="its party of {v}"),
    "party_marching": Wording("Party marching", "its party is on the march", _flag, "no party is on the march"),
    "party_at_mine": Wording("Party at mine", "it has {n} unit{s} at the mine", noun="its force of {v} at the mine"),
    "defenders": Wording("Mine defenders", "the mine has {n} defender{s}", noun="the {v} defender{s}"),
    "mine_attack_advantage": Wording(
        "Party's lead",
        "its party has {more} units than the mine's guard",
        _lead,
        "its party has no lead over the mine's guard",
    ),
    "mine_hold_advantage": Wording(
        "Lead at mine", "it has {more} units at the mine than the enemy", _lead, "nobody has the lead at the mine"
    ),
    "mine_distance": Wording("Way to mine", "the mine is {v} pixels away"),
    "mine_threat": Wording(
        "Foes near mine", "the foes near the mine are worth {v} unit{s}", at_zero="no foe is near the mine"
    ),
    "party_advantage": Wording(
        "Party's odds",
        "its party is {stronger} than the foes near the mine",
        _lead,
        "its party has no edge on the foes near the mine",
    ),
    "idle": Wording("Idle units", "it has {n} idle unit{s}", noun="its idle force of {v}"),
    "strength": Wording("Strength", "its army is worth {v} fresh unit{s}", noun="its strength of {v}"),
    "enemy_strength": Wording(
        "Enemy strength", "the enemy is worth {v} fresh unit{s}", noun="the enemy's strength of {v}"
    ),
    "strength_advantage": Wording(
        "Strength lead", "it is {stronger} than the enemy", _lead, "it is as strong as the enemy"
    ),
    "income_advantage": Wording("Income lead", "its lead in income is {v}", _lead, "it earns what the enemy does"),
    "assault_advantage": Wording(
        "Attack odds", "its attack would be {stronger} than the enemy", _lead, "its attack would just match the enemy"
    ),
    "besiegers": Wording("Besiegers", "it has {n} unit{s} at the enemy castle", noun="its siege force of {v}"),
    "enemy_guards": Wording("Enemy guards", "the enemy castle has {n} guard{s}", noun="the {v} guard{s}"),
    "enemy_towers": Wording(
        "Enemy towers", "the enemy's towers are worth {v} unit{s}", at_zero="it knows of no tower in its way"
    ),
    "all_in": Wording("All in", "it can gain nothing more by waiting", _flag, "it can still gain by waiting"),
    "allied_army": Wording("Allied army", "its allies have {n} unit{s}", noun="its allies' army of {v}"),
    # Some brains also read their own last activations.
    **{
        behavior: Wording(f"Urge to {verb}", f"its urge to {verb} is {{v}}", _share)
        for behavior, verb in (
            ("build_army", "gather"),
            ("take_mine", "raid"),
            ("attack_castle", "attack"),
            ("defend_castle", "defend"),
        )
    },
}


def plain(name: str) -> str:
    """
    >>> plain("age-of-legends"), plain("enemy_health > -1")
    ('age of legends', 'enemy health > -1')
    """
    return re.sub(r"_|(?<=\w)-(?=[^\W\d])", " ", name)


def wording(sense: str) -> Wording:
    """A plug-in's sense goes by its name."""
    return WORDINGS.get(sense) or Wording(plain(sense).capitalize(), f"its sense of {plain(sense)} reads {{v}}")


def fact(sense: str, value: float) -> str:
    """
    >>> fact("defenders", 0), fact("army_advantage", -0.25)
    ('the mine has no defenders', 'it has 25% fewer units than the enemy')
    """
    words = wording(sense)
    return _filled(words.at_zero if value == 0 and words.at_zero else words.fact, sense, value)


def sentence(clauses: Iterable[str]) -> str:
    """
    >>> sentence(["it rains", "it is late", "it rains", "we stay"])
    'It rains, it is late and we stay'
    """
    text = listed(list(dict.fromkeys(clauses)))
    text = re.sub(r"(its party [^,]*?) and its party ", r"\1 and ", text)
    return text[:1].upper() + text[1:]


def explain(condition: Condition, senses: Mapping[str, float]) -> str:
    """Why a condition holds. Of the branches of an `or`, it tells only the first that does."""
    _, tests = _evaluate(condition, senses)
    clauses = [_clause(test, senses) for test in tests if test.left.sense or test.right.sense]
    return sentence(clauses or ["its rules always call for this"])


def _evaluate(condition: Condition, senses: Mapping[str, float]) -> tuple[bool, list[Less]]:
    """Whether a condition holds, and the comparisons that settle it."""
    match condition:
        case Less(left, right):
            return _value(left, senses) < _value(right, senses), [condition]
        case Not(inner):
            holds, tests = _evaluate(inner, senses)
            return not holds, tests
        case All(parts):
            results = [_evaluate(part, senses) for part in parts]
            failures = [tests for holds, tests in results if not holds]
            return (False, failures[0]) if failures else (True, [test for _, tests in results for test in tests])


def _value(term: Term, senses: Mapping[str, float]) -> float:
    return term.scale * (senses[term.sense] if term.sense else 0.0) + term.offset


def _clause(test: Less, senses: Mapping[str, float]) -> str:
    # The subject is a side that has a sense, preferably one with no factor.
    subject, other = sorted((test.left, test.right), key=lambda term: (not term.sense, term.scale != 1))
    name = subject.sense or ""
    if not other.sense:
        threshold = (other.offset - subject.offset) / subject.scale if subject.scale else 0
        return fact(name, senses[name]) + (f" (the threshold is {wording(name).spell(threshold)})" if threshold else "")
    if not (senses[name] and senses[other.sense]):
        return f"{fact(name, senses[name])} and {fact(other.sense, senses[other.sense])}"
    lead = _value(subject, senses) - _value(other, senses)
    relation = "over" if lead > 0 else "under" if lead < 0 else "just"
    return f"{_noun(subject, senses)} is {relation} {_noun(other, senses)}"


def _noun(term: Term, senses: Mapping[str, float]) -> str:
    name = term.sense or ""
    words = _filled(wording(name).noun or f"the {wording(name).label.lower()} of {{v}}", name, senses[name])
    scale = f"{number(term.scale)} times " if term.scale != 1 else ""
    offset = f" {'plus' if term.offset > 0 else 'less'} {number(abs(term.offset))}" if term.offset else ""
    return scale + words + offset


def _filled(text: str, sense: str, value: float) -> str:
    spelled, size = wording(sense).spell(value), "far" if value >= _HUGE_LEAD else _share(abs(value))
    more, stronger = ("more", "stronger") if value > 0 else ("fewer", "weaker")
    plural = "" if spelled == "1" else "s"
    return text.format(
        v=spelled, n=spelled if value else "no", s=plural, more=f"{size} {more}", stronger=f"{size} {stronger}"
    )
