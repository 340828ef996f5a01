"""A Python game's commands, in the editor."""

HOST = '''import hspeak
print("This must not reach the editor.")

def make_machine():
    machine = hspeak.Machine()

    @machine.command
    def glide(x: int, seconds: float = 1.5) -> None:
        """Moves smoothly."""

    return machine
'''


def test_a_host_is_run_only_once_it_is_named(editor):
    editor.save("glider.py", HOST)
    editor.save("level/people/ann.hss", 'script, greet (trace("é€"))')
    file = editor.open("script, main (glide(3), greet)", "level/main.hss")
    assert file.problems() == [("unknown-name", "glide"), ("unknown-name", "greet")]
    editor.configure(host=str(editor.folder / "glider.py"), main=str(editor.folder / "level"))
    editor.until(lambda: editor.codes("level/main.hss") == [])
    assert "Moves smoothly." in file.hover("glide")
    assert file.replace("greet", "walk hero").problems() == [("unknown-name", "walk hero")]


def test_a_host_that_fails_is_reported(editor):
    editor.save("faulty.py", "raise SystemExit('no screen')")
    editor.configure(host=str(editor.folder / "faulty.py"))
    editor.open("script, main ()")
    editor.until_told("raised SystemExit: no screen")
