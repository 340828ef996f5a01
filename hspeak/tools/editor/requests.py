"""Each message that an editor can send, and what answers it."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from hspeak.language.descriptions.kinds import Kind
from hspeak.language.syntax.source import Source
from hspeak.tools.editor import annotations, navigation, renaming, structure
from hspeak.tools.editor.analysis import Analysis
from hspeak.tools.editor.colours import LEGEND, colours
from hspeak.tools.editor.completion import completions
from hspeak.tools.editor.cursor import Cursor, cursor_at, cursor_in
from hspeak.tools.editor.documents import Document, Documents
from hspeak.tools.editor.hover import hover, signature
from hspeak.tools.editor.indenting import indented
from hspeak.tools.editor.meanings import Meanings
from hspeak.tools.editor.problems import quick_fixes
from hspeak.tools.editor.projects import OpenProject
from hspeak.tools.editor.server import EditorServer

_Result = TypeVar("_Result")


class Asked(NamedTuple):
    """The file that a request is about, compiled as it stood then."""

    server: EditorServer
    project: OpenProject
    meanings: Meanings
    source: Source
    document: Document

    @property
    def analysis(self) -> Analysis:
        return self.meanings.analysis

    def offset(self, position: types.Position) -> int:
        line, column = self.analysis.documents.place(self.document, position)
        return self.source.offset_at(line + 1, column + 1)

    def offsets(self, part: types.Range) -> tuple[int, int]:
        return self.offset(part.start), self.offset(part.end)

    def sightings(self, position: types.Position) -> list[navigation.Sighting]:
        """What is named there, in each project that can see it."""
        if not (mention := self.analysis.mention_at(self.source, self.offset(position))):
            return []
        symbol, found = mention.symbol, [(self.analysis, mention.symbol)]
        if symbol.span and navigation.is_shared(symbol):
            for other in self.server.projects.sharing(self.project, symbol.span.source):
                if same := navigation.counterpart(other, symbol):
                    found.append((other, same))
        return found


_Answer = Callable[[Asked, Any], object]
#: Those that need only the file, with their options.
_ABOUT_A_FILE: dict[str, tuple[_Answer, object]] = {}
#: An editor asks for these after every edit, with nobody waiting, so diagnostics go first.
_UNHURRIED = {
    types.TEXT_DOCUMENT_CODE_LENS,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL,
    types.TEXT_DOCUMENT_FOLDING_RANGE,
    types.TEXT_DOCUMENT_INLAY_HINT,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE,
}
_RENAME_ANYWAY = types.MessageActionItem("Rename it anyway")


def _answers(method: str, options: object = None) -> Callable[[_Answer], _Answer]:
    return lambda answer: _ABOUT_A_FILE.setdefault(method, (answer, options))[0]


def new_server() -> EditorServer:
    server = EditorServer()
    for method, (answer, options) in _ABOUT_A_FILE.items():
        _offer(server, method, answer, options)
    on_typing = types.CompletionOptions(trigger_characters=[*" (:@."])
    in_calls = types.SignatureHelpOptions(trigger_characters=[*"(,"], retrigger_characters=[")"])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, on_typing)(_complete)
    server.feature(types.TEXT_DOCUMENT_SIGNATURE_HELP, in_calls)(_help_with_call)
    server.feature(types.TEXT_DOCUMENT_RENAME)(_rename)
    server.feature(types.WORKSPACE_SYMBOL)(_search)
    server.feature("hspeak/target")(_target)
    server.feature(types.INITIALIZE)(_initialize)
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.SHUTDOWN)(_shut_down)
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(_configured)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    return server


def _offer(server: EditorServer, method: str, answer: _Answer, options: object) -> None:
    async def handle(ls: EditorServer, params: Any) -> object:
        if method in _UNHURRIED:
            await ls.until_diagnosed()
        return await _ask(ls, params.text_document.uri, lambda asked: answer(asked, params))

    server.feature(method, options)(handle)


async def _ask(
    server: EditorServer, uri: str, answer: Callable[[Asked], _Result]
) -> _Result | None:
    if not (document := server.documents.open_or_saved(uri)):
        return None

    def job() -> _Result | None:
        project = server.projects.project_of(document)
        meanings = project.meanings
        if meanings and (source := meanings.analysis.source_of(document.identity)):
            return answer(Asked(server, project, meanings, source, document))
        return None

    try:
        return await server.work(job)
    except renaming.CannotRename as reason:
        raise _failure(str(reason)) from None


def _failure(reason: str) -> JsonRpcException:
    return JsonRpcException(reason, types.LSPErrorCodes.RequestFailed.value)


# The session, and the text.


def _initialize(ls: EditorServer, params: types.InitializeParams) -> None:
    ls.documents = Documents(ls.workspace.position_codec)
    ls.configure(params.initialization_options)
    can = params.capabilities.text_document
    # An editor that can ask for just what is in sight should, since it asks after every edit.
    if can and can.semantic_tokens and can.semantic_tokens.requests.range:
        _offer(ls, types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _colours, LEGEND)
    else:
        _offer(ls, types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _colours, LEGEND)


def _initialized(ls: EditorServer, _: types.InitializedParams) -> None:
    ls.begin(ls.keep_looking())


def _shut_down(ls: EditorServer, _: None) -> None:
    ls.has_been_shut_down = True


def _configured(ls: EditorServer, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and "hspeak" in params.settings:
        ls.configure(params.settings["hspeak"])
        ls.edited(ls.documents, is_saved=True)


def _opened(ls: EditorServer, params: types.DidOpenTextDocumentParams) -> None:
    file = params.text_document
    ls.edited(ls.documents.opened(file.uri, file.version, file.text), is_saved=True)


def _changed(ls: EditorServer, params: types.DidChangeTextDocumentParams) -> None:
    file, documents = params.text_document, ls.documents
    for change in params.content_changes if file.uri in documents.by_uri else ():
        documents = documents.changed(file.uri, file.version, change)
    ls.edited(documents)


def _saved(ls: EditorServer, _: types.DidSaveTextDocumentParams) -> None:
    ls.edited(ls.documents, is_saved=True)


def _closed(ls: EditorServer, params: types.DidCloseTextDocumentParams) -> None:
    ls.edited(ls.documents.closed(params.text_document.uri))


# While a name or a call is being typed.


async def _at_cursor(
    server: EditorServer,
    params: types.CompletionParams | types.SignatureHelpParams,
    answer: Callable[[Meanings, Cursor], _Result],
) -> _Result | None:
    if not (document := server.documents.by_uri.get(params.text_document.uri)):
        return None
    place = server.documents.place(document, params.position)
    latest = server.projects.latest(document)
    if latest and (at := cursor_at(latest.analysis, document, *place)):
        return answer(latest, at)

    def once_compiled(asked: Asked) -> _Result:
        found = asked.analysis.scope_at(asked.source, asked.offset(params.position))
        return answer(asked.meanings, cursor_in(document, *place, *found))

    return await _ask(server, document.uri, once_compiled)


async def _complete(ls: EditorServer, params: types.CompletionParams) -> object:
    is_asked = not params.context or params.context.trigger_kind == 1
    return await _at_cursor(ls, params, lambda it, cursor: completions(it, cursor, is_asked))


async def _help_with_call(ls: EditorServer, params: types.SignatureHelpParams) -> object:
    return await _at_cursor(ls, params, signature)


# About a name.


@_answers(types.TEXT_DOCUMENT_HOVER)
def _hover(asked: Asked, params: types.HoverParams) -> object:
    return hover(asked.meanings, asked.source, asked.offset(params.position))


@_answers(types.TEXT_DOCUMENT_DEFINITION)
def _definition(asked: Asked, params: types.DefinitionParams) -> object:
    return navigation.definitions(asked.analysis, asked.source, asked.offset(params.position))


@_answers(types.TEXT_DOCUMENT_REFERENCES)
def _references(asked: Asked, params: types.ReferenceParams) -> object:
    sightings = asked.sightings(params.position)
    found = navigation.references(sightings, params.context.include_declaration)
    number = asked.meanings.at(asked.source, asked.offset(params.position))
    if number and number[1].kind is not Kind.FLAG:
        found += navigation.uses_of_number(asked.meanings, number[1])
    return list({(it.uri, str(it.range)): it for it in found}.values())


@_answers(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
def _highlights(asked: Asked, params: types.DocumentHighlightParams) -> object:
    return navigation.highlights(asked.analysis, asked.source, asked.offset(params.position))


@_answers(types.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(asked: Asked, params: types.PrepareRenameParams) -> object:
    if not (mention := asked.analysis.mention_at(asked.source, asked.offset(params.position))):
        return None
    renaming.check_renamable(asked.analysis, mention.symbol)
    return asked.analysis.documents.range(mention.name)


async def _rename(ls: EditorServer, params: types.RenameParams) -> object:
    def plan(asked: Asked) -> tuple[types.WorkspaceEdit, str | None] | None:
        if not (sightings := asked.sightings(params.position)):
            return None
        edit = renaming.renamed(sightings, params.new_name)
        return edit, renaming.warning_for(asked.meanings, sightings[0][1], params.new_name)

    documents = ls.documents
    edit, warning = await _ask(ls, params.text_document.uri, plan) or (None, None)
    if warning:
        buttons = [_RENAME_ANYWAY, types.MessageActionItem("Keep its name")]
        question = types.ShowMessageRequestParams(types.MessageType.Warning, warning, buttons)
        if await ls.window_show_message_request_async(question) != _RENAME_ANYWAY:
            return None
    if ls.documents is not documents:
        raise _failure("The text has changed meanwhile, so nothing is renamed. Try again.")
    return edit


async def _target(ls: EditorServer, params: Any) -> object:
    """What `hspeak run` must be given, to play the script at a place."""

    def find(asked: Asked) -> object:
        main, game, plotscr, *_, host = asked.project.layout
        if not (main and asked.document.path):
            return None
        offset = asked.offset(types.Position(params.position.line, params.position.character))
        script = asked.analysis.script_at(asked.source, offset)
        return {
            "program": str(main),
            "game": game and str(game),
            "plotscr": plotscr and str(plotscr),
            **({"host": host[0], "cwd": str(host[1])} if host else {}),
            "script": script and script.spelling,
            "parameters": [each.spelling for each in script.parameters] if script else [],
        }

    return await _ask(ls, params.textDocument.uri, find)


async def _search(ls: EditorServer, params: types.WorkspaceSymbolParams) -> object:
    def job() -> list[types.WorkspaceSymbol]:
        analyses = [it.analysis for it in ls.projects.in_use() if it.analysis]
        found = (it for each in analyses for it in structure.search(each, params.query))
        return list(
            {(each.name, each.container_name, each.location.uri): each for each in found}.values()
        )

    return await ls.work(job)


# About a whole file, or the part of it that is in sight.


@_answers(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def _quick_fixes(asked: Asked, params: types.CodeActionParams) -> object:
    found = asked.project.diagnostics()
    return list(quick_fixes(asked.analysis, found, asked.source, _lines(params.range)))


@_answers(types.TEXT_DOCUMENT_INLAY_HINT)
def _hints(asked: Asked, params: types.InlayHintParams) -> object:
    return list(annotations.hints(asked.meanings, asked.source, *asked.offsets(params.range)))


@_answers(types.TEXT_DOCUMENT_CODE_LENS)
def _lenses(asked: Asked, _: types.CodeLensParams) -> object:
    return list(annotations.lenses(asked.meanings, asked.source))


@_answers(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(asked: Asked, _: types.DocumentSymbolParams) -> object:
    return structure.outline(asked.analysis, asked.source)


@_answers(types.TEXT_DOCUMENT_FOLDING_RANGE)
def _folds(asked: Asked, _: types.FoldingRangeParams) -> object:
    can = asked.server.client_capabilities.text_document
    most = can.folding_range.range_limit if can and can.folding_range else None
    return structure.folds(asked.analysis, asked.source, most)


@_answers(types.TEXT_DOCUMENT_FORMATTING)
@_answers(types.TEXT_DOCUMENT_RANGE_FORMATTING)
def _indent(asked: Asked, params: types.DocumentFormattingParams) -> object:
    part = getattr(params, "range", None)
    lines = _lines(part) if part else range(len(asked.document.lines))
    return indented(asked.analysis, asked.source, lines, params.options)


def _colours(asked: Asked, params: types.SemanticTokensParams) -> object:
    part = getattr(params, "range", None)
    start, end = asked.offsets(part) if part else (0, len(asked.source.text))
    return colours(asked.analysis, asked.source, start, end)


def _lines(part: types.Range) -> range:
    """A selection of whole lines ends at the start of the next."""
    start, end = part.start, part.end
    return range(start.line, end.line + bool(end.character or end.line == start.line))
