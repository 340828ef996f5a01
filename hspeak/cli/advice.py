"""Puts the advice on freeing scripts into words."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from hspeak.language.syntax.diagnostics import counted
from hspeak.tools.migration.advice import Advice, Sharing

_MOST_REASONS = 4


def advice_lines(all: Sequence[Advice]) -> Iterator[str]:
    """The easiest scripts come first."""
    if not all:
        yield "No script is blocking, so there is none left to free."
        return
    yield from ("", "Take `blocking script` out of one script at a time, trying it first with")
    yield from ("`hspeak compare --free NAME`.", "")
    if plain := [each for each in all if each.is_safe and not each.rearms_at]:
        yield "Safe to free, because they never wait:"
        # Lines are broken between names, never at the spaces within one.
        names = ", ".join(each.script.spelling.replace(" ", "\0") for each in plain)
        yield from (
            f"  {line}".replace("\0", " ") for line in wrap(names, 96, break_on_hyphens=False)
        )
        yield "Freed, none can be buried by a script that is triggered in the same tick."
        yield ""
    for advice in sorted(all, key=lambda each: (bool(each.habits.wait), len(each.shared))):
        if not advice.is_safe or advice.rearms_at:
            yield from (*detail_lines(advice, brief=True), "")


def detail_lines(advice: Advice, brief: bool) -> Iterator[str]:
    script = advice.script
    yield f"{script.spelling} ({script.span}) {_verdict(advice)}"
    reasons = [line for each in advice.shared for line in _sharing_lines(each, brief)]
    reasons += [
        f"It calls `{callee.spelling}` ({span}), which is blocking and would make it so again."
        for callee, span in advice.blocked_by
    ]
    if brief and len(reasons) > _MOST_REASONS + 1:
        more = len(reasons) - _MOST_REASONS
        reasons[_MOST_REASONS:] = [f'There are {more} more: see --explain "{script.spelling}".']
    if advice.rearms_at:
        reasons.append(
            f"It sets a timer to run itself again ({advice.rearms_at}). "
            "A `new script` with a loop and a `wait` can replace that."
        )
    if advice.loops_at:
        reasons.append(
            f"It is a looping autorun script ({advice.loops_at}), which `new script` can replace."
        )
        reasons.append("Once it runs beside the others, see that it ends when the party leaves.")
    yield from (f"  {reason}" for reason in reasons)


def _verdict(advice: Advice) -> str:
    wait, trigger = advice.habits.wait, advice.habits.trigger
    if wait and advice.shared:
        return f"waits ({wait}), and holds across a wait:"
    if wait:
        return f"waits ({wait}), but holds nothing that another script uses."
    if trigger:
        effect = "can start another script, end one, or meet another's text box"
        return f"never waits, but `{trigger.spelling}` ({trigger}) {effect}."
    return "is safe to free, because it never waits." if advice.is_safe else "never waits."


def _sharing_lines(sharing: Sharing, brief: bool) -> Iterator[str]:
    first, *rest = (f"`{script.spelling}` ({span})" for script, span in sharing.others)
    more = f" and {counted(len(rest), 'other script')}" if rest and brief else ""
    yield f"- {sharing.what} ({sharing.held_at}), shared with {first}{more}"
    if not brief:
        yield from (f"    and {other}" for other in rest)
