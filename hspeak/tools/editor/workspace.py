"""Which project each open file belongs to, and keeping those up to date.

All of this runs in one thread, but for `latest`.
"""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from hspeak.language.syntax.diagnostics import Diagnostic
from hspeak.language.syntax.source import Source
from hspeak.tools.editor.analysis import Analysis
from hspeak.tools.editor.disk import Disk
from hspeak.tools.editor.documents import Document, Documents, identity
from hspeak.tools.editor.layout import Layout, LayoutFinder, Preferences
from hspeak.tools.editor.meanings import Meanings
from hspeak.tools.editor.projects import OpenProject


class Superseded(Exception):
    """An edit has come since a job began."""


class Workspace:
    def __init__(self, newest: Callable[[], Documents]) -> None:
        """`newest` gives what the editor has now, which can change in the middle of a job."""
        #: What the author should be told, and has not been.
        self.notices: list[str] = []
        self._newest = newest
        self._disk = Disk()
        self._finder = LayoutFinder(self._disk, Preferences(), self.notices)
        self._layouts: dict[str, Layout] = {}
        self._projects: dict[Layout, OpenProject] = {}
        self._current: set[OpenProject] = set()
        self._has_loaded = False

    def configure(self, preferences: Preferences) -> None:
        self._finder = LayoutFinder(self._disk, preferences, self.notices)
        self._layouts = {}

    def update(self, documents: Documents) -> None:
        before, self._disk.documents = self._disk.documents, documents
        if documents.by_uri.keys() != before.by_uri.keys():
            self.look_at_disk()
        if documents is not before:
            self._current.clear()

    def look_at_disk(self) -> bool:
        """Notice the files that other programs have saved, and say whether there were any."""
        if changed := self._disk.changes():
            self._layouts = {}
            self._current.clear()
            for layout, project in self._projects.items():
                if not changed.isdisjoint([layout.game, layout.plotscr]):
                    project.load_game()
                    self._has_loaded = True
        return bool(changed)

    def latest(self, document: Document) -> Meanings | None:
        """Those of the last compile, however old."""
        layout = self._layouts.get(document.uri)
        project = self._projects.get(layout) if layout else None
        return project.meanings if project else None

    def project_of(self, document: Document) -> OpenProject:
        """It has been compiled as things now stand."""
        project = self._project(self._layout_of(document))
        if project not in self._current:
            before = _files_in(project.analysis)
            now = _files_in(project.compile(self._give_way))
            self._current.add(project)
            if before and before != now:
                # An `include` has come or gone, so this file may now be another project's.
                self._layouts = {}
                return self.project_of(document)
        return project

    def in_use(self) -> list[OpenProject]:
        """Those of the open files, with tests last."""
        found = {self.project_of(each): None for each in self._disk.documents.by_uri.values()}
        return sorted(found, key=lambda project: project.layout.is_for_tests)

    def review(self, even_if_slow: bool) -> None:
        for project in self.in_use():
            project.game.read_all()
            if even_if_slow or project.is_quick_to_review:
                project.review()

    def collect_garbage(self) -> None:
        """Most tokens and trees last for good, and a search through them all is a long pause."""
        if self._has_loaded:
            gc.unfreeze()
        gc.collect()
        if self._has_loaded:
            gc.freeze()
        self._has_loaded = False

    def sharing(self, project: OpenProject, file: Source) -> Iterator[Analysis]:
        """The other projects that include one of this one's files: the game, or its tests."""
        game = self._finder.layout_of(Path(file.name))
        for layout in dict.fromkeys([game, *self._finder.tests_of(game, file.name)]):
            if layout != project.layout:
                other = self._projects.get(layout) or OpenProject(layout, self._disk, self.notices)
                is_current = other in self._current and other.analysis
                yield is_current or other.compile(self._give_way)

    def diagnostics(self) -> dict[str, list[Diagnostic]]:
        """By URI. A file that is in several projects gets those of one."""
        documents, projects = self._disk.documents, self.in_use()
        found: dict[str, list[Diagnostic]] = {uri: [] for uri in documents.by_uri}
        owners = {uri: self.project_of(each) for uri, each in documents.by_uri.items()}
        for project in projects:
            by_source = defaultdict[Source, list[Diagnostic]](list)
            for each in project.diagnostics():
                by_source[each.span.source].append(each)
            for source in project.analysis.program.sources if project.analysis else ():
                uri = documents.uri_of(source)
                if owners.setdefault(uri, project) is project and by_source[source]:
                    found[uri] = by_source[source]
        return found

    def _give_way(self) -> None:
        if self._newest() is not self._disk.documents:
            raise Superseded

    def _layout_of(self, document: Document) -> Layout:
        if document.uri not in self._layouts:
            path = document.path
            layout = self._finder.layout_of(path) if path else Layout(Path(document.uri))
            self._layouts[document.uri] = layout
        return self._layouts[document.uri]

    def _project(self, layout: Layout) -> OpenProject:
        if layout not in self._projects:
            # One with no open file is kept until now: an editor closes a file to open the next.
            wanted = set(map(self._layout_of, self._disk.documents.by_uri.values()))
            self._projects = {it: kept for it, kept in self._projects.items() if it in wanted}
            self._current.intersection_update(self._projects.values())
            self._has_loaded = True
            self._projects[layout] = OpenProject(layout, self._disk, self.notices)
        return self._projects[layout]


def _files_in(analysis: Analysis | None) -> set[str]:
    return {identity(each.name) for each in analysis.program.sources} if analysis else set()
