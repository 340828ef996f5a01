"""Plays scripts in a `Machine`, which is the quickest way."""

import hspeak

ENEMY = 'define record(enemy, name = "", hp = 10, bag = [])\n'


class Host(hspeak.Machine):
    """It keeps what is traced, and each problem as `line: message`, in `lines`."""

    def __init__(self, source=None, **options):
        self.lines = lines = []
        super().__init__(
            on_trace=lines.append,
            on_problem=lambda it: lines.append(f"{it.line}: {it.message}"),
            **options,
        )
        if source:
            self.load_string(source, "game.hss")

    def finish(self, script=None, *arguments):
        started = script and self.start(script, *arguments)
        self.play(self.ticks + 50)
        return started and started.result


def in_main(body, rest=""):
    """Line 1 is the first of `body`."""
    variables = "variable(a, b, e, i, t, x)"
    return f"script, main ({variables}, {body}\n)\n{rest}\n{ENEMY * ('enemy' in body + rest)}"


def said(body, rest="", **options):
    host = Host(in_main(body, rest), **options)
    host.finish("main")
    return host.lines
