"""The debugger's commands: how each is written, and what it does."""

from typing import NamedTuple


class Help(NamedTuple):
    usage: str
    meaning: str


HELP = {
    usage.split()[0]: Help(usage, meaning)
    for usage, meaning in [
        ("break [WHERE] [if TEST]", "Stop at a line, a file:line or a script. Alone, list them."),
        ("watch EXPRESSION", "Stop whenever its value changes."),
        ("delete NUMBER", "Remove a breakpoint or a watch, or `all` of them."),
        ("continue", "Go on until the next stop. Ctrl-C interrupts."),
        ("step", "Run one line, going into any script that it calls or starts."),
        ("next", "Run one line of this script, however long it waits."),
        ("finish", "Go on until this call has returned."),
        ("tick [N]", "Go on to the next tick, to tick N, or by +N ticks."),
        ("back [N]", "Go back to the last tick's start, to tick N, or by -N ticks."),
        ("list [WHERE]", "Show the source. Again, show more."),
        ("backtrace", "Show the calls that led here."),
        ("up", "Look at the script that called this one."),
        ("down", "Come back from `up`."),
        ("print EXPRESSION", "Work out any HamsterSpeak expression. $3 shows string 3."),
        ("variables", "Show this script's variables, and the globals that are not 0."),
        ("set NAME = VALUE", "Change a variable, a tag such as tag:7, or a string such as $3."),
        ("scripts", "List every script in order, with its line and what it waits for."),
        ("switch SCRIPT", "Look at another script, by its handle or name."),
        ("pause [SCRIPT]", "Pause a script."),
        ("resume [SCRIPT]", "Let a paused script go on."),
        ("kill [SCRIPT]", "End a script."),
        ("press KEY", "Press a key in the next tick."),
        ("hold KEY [for N]", "Hold a key down, for N ticks or until `release`."),
        ("release KEY", "Let a key go."),
        ("help [COMMAND]", "Show this list, or one line of it."),
        ("quit", "Leave the debugger."),
    ]
}

ALIASES = {
    "b": "break",
    "c": "continue",
    "s": "step",
    "n": "next",
    "l": "list",
    "bt": "backtrace",
    "p": "print",
    "?": "help",
    "q": "quit",
}
