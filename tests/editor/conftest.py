import pytest

from tests.editor.support import Editor


@pytest.fixture(scope="session")
def running_editor():
    editor = Editor("visual-studio-code")
    yield editor
    editor.quit()


@pytest.fixture
def editor(running_editor, tmp_path):
    """One server does for every test, since it takes a second to start."""
    editor = running_editor
    # A game is looked for in the folders above a file, which must not be other tests'.
    editor.folder = tmp_path / "games" / "this one"
    editor.client.messages.clear()
    editor.questions, editor.button = [], None
    yield editor
    for each in list(editor.files.values()):
        each.close()
    editor.configure()
    assert not [each for each in editor.client.messages if "has a bug" in each]
