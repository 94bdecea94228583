"""The routes. Each reads its request, calls the API on a worker thread, and sends what that returns."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Body, FastAPI, Query, Request, Response
from fastapi.responses import HTMLResponse
from starlette.convertors import PathConvertor, register_url_convertor

from indexer import Evidence, Index, InputError, ReadOptions, TrunglapError, UnknownIndexError, compare
from indexer.api.requests import check_upload, document_from, put_record, record_of, require_index
from indexer.api.uploaded_class import review_upload
from indexer.report.labels import Labels
from indexer.service import replies
from indexer.service.bodies import ClassUpload, CompareBody, QueryBody, Record, Upload
from indexer.service.failures import Refusal, answer_failures, json_response
from indexer.service.guard import AT_ONCE, UPLOAD_PATH, UPLOAD_TYPE, Guard
from indexer.service.page import page_for
from indexer.service.settings import Settings
from indexer.service.streaming import Progress, streamed

_BY_ID = replies.failures(401, 403, 404, 409, 422, 429, 503)
_WITH_BODY = replies.failures(400, 401, 403, 408, 409, 413, 415, 422, 429, 503)
_UPLOAD = {"required": True, "content": {UPLOAD_TYPE: {"schema": {"type": "string", "format": "binary"}}}}
_LINES = {"model": replies.ReviewLine, "description": "Lines of JSON. The last is the folder or a failure."}
_OPEN: dict[str, Any] = {"security": []}


class _Anything(PathConvertor):
    """Starlette's `path` stops at a line break, so that `a%0A` would name the document `a`."""

    regex = r"[\s\S]*"


register_url_convertor("anything", _Anything())


class _Service:
    def __init__(self, index: Index, settings: Settings, index_exists: bool) -> None:
        self._index, self._settings, self._index_has_existed = index, settings, index_exists
        self._page, self._page_headers = page_for(settings)
        # Health has a thread of its own, so that a busy service is not taken for a dead one.
        self._workers, self._prober = ThreadPoolExecutor(AT_ONCE), ThreadPoolExecutor(1)
        self._probe: asyncio.Future[dict[str, Any]] | None = None

    @asynccontextmanager
    async def lifespan(self, _: FastAPI) -> AsyncIterator[None]:
        with self._workers, self._prober:  # leaving waits for the work whose callers have hung up
            yield

    async def query(self, body: QueryBody) -> Response:
        """List a document's copies, then related documents."""
        return await self._reply(lambda: self._answer(self._index.query, body))

    async def admit(self, body: QueryBody) -> Response:
        """Answer as `/query` does, and store the document unless it is an exact or near copy."""
        return await self._write(lambda: self._answer(self._index.admit, body))

    async def compare(self, body: CompareBody) -> Response:
        """Set `b` against `a`. It needs no index."""

        def work() -> dict[str, Any]:
            reading, scoring = body.over(ReadOptions()), body.over(self._settings.scoring)
            a, b = document_from(body.a, "a", reading), document_from(body.b, "b", reading)
            return compare(a, b, scoring=scoring, evidence=self._evidence(body)).to_dict()

        return await self._reply(work)

    async def put_document(self, id: str, record: Annotated[Record, Body()]) -> Response:
        """Add or replace a document, with no check for copies."""
        return await self._write(lambda: {"id": id, "result": put_record(self._index, id, record)})

    async def get_document(self, id: str) -> Response:
        """A stored document, as `export` writes it."""
        return await self._reply(lambda: record_of(self._index.get(id) or _no_document(id)))

    async def delete_document(self, id: str) -> Response:
        """Delete a document."""
        return await self._reply(
            lambda: {"id": id, "result": "deleted"} if self._index.delete([id]) else _no_document(id)
        )

    async def report(self, request: Request, upload: Annotated[Upload, Query()]) -> Response:
        """Check the documents in a file, which is the body, and store nothing. The page calls this."""
        content, settings = await request.body(), self._settings

        def work() -> dict[str, Any]:
            with _worded_for(upload):
                options = settings.search, settings.scoring, settings.evidence
                return check_upload(self._index, upload.name, content, *options)

        return await self._reply(work)

    async def review(self, request: Request, upload: Annotated[ClassUpload, Query()]) -> Response:
        """Review a class, and store nothing. The body is its ZIP, then any roster, ignore and decisions."""
        files = upload.files_in(await request.body())

        def work(progress: Progress) -> None:
            with self._index_failures(), _worded_for(upload):
                against = self._index if self._status()["documents"] else None
                for line in review_upload(files, against, self._settings.evidence, upload.language, progress):
                    progress.send(line)

        return await streamed(work, self._workers)

    async def health(self, request: Request) -> Response:
        """Whether the store answers. It needs no token."""
        if self._probe is None or self._probe.done():  # callers share one, so they cannot pile up
            self._probe = asyncio.get_running_loop().run_in_executor(self._prober, self._status)
        is_trusted = request.scope["is_trusted"]
        try:
            status = await asyncio.shield(self._probe)
        except TrunglapError as error:
            cause = str(error) if is_trusted else "The store failed. Ask again with the token, for the cause."
            raise Refusal(503, "store_failed", cause) from None
        return json_response({"status": "ok"} | (status if is_trusted else {}))

    async def page(self) -> Response:
        """A page for checking texts and files in a browser. It needs no token."""
        return HTMLResponse(self._page, headers=self._page_headers)

    def _status(self) -> dict[str, Any]:
        try:
            status = self._index.status()
        except UnknownIndexError as error:
            if self._index_has_existed:
                raise
            return {"documents": 0, "problems": [str(error)]}
        self._index_has_existed = True
        return {"documents": status.documents, "problems": list(status.problems)}

    def _answer(self, ask: Callable[..., Any], body: QueryBody) -> Any:
        settings = self._settings
        answer = ask(
            document_from(body.document, "document", body.over(ReadOptions())),
            search=body.over(settings.search),
            scoring=body.over(settings.scoring),
            evidence=self._evidence(body),
        )
        self._index_has_existed = True
        return answer.to_dict()

    def _evidence(self, body: QueryBody | CompareBody) -> Evidence:
        """Only the operator decides that the model is downloaded and kept in memory."""
        evidence = body.over(self._settings.evidence)
        if evidence.translated and not self._settings.evidence.translated:
            raise InputError("This service finds no translated passages. Start `serve` with --translated.")
        return evidence

    async def _write(self, write: Callable[[], Any]) -> Response:
        """A write makes the index only once. One that was lost and made again would find no copies."""

        def work() -> Any:
            if self._index_has_existed:
                require_index(self._index)
            result = write()
            self._index_has_existed = True
            return result

        return await self._reply(work)

    async def _reply(self, work: Callable[[], Any]) -> Response:
        def reply() -> Response:
            with self._index_failures():
                return json_response(work())

        return await asyncio.get_running_loop().run_in_executor(self._workers, reply)

    @contextmanager
    def _index_failures(self) -> Iterator[None]:
        """Tells an index that is empty, or not made yet, from one that was lost."""
        try:
            yield
        except UnknownIndexError as error:
            try:
                self._status()
            except UnknownIndexError:
                raise Refusal(503, "store_failed", str(error)) from None
            raise Refusal(409, "no_index", str(error)) from None


@contextmanager
def _worded_for(upload: Upload | ClassUpload) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if upload.language == "en" or isinstance(error, UnknownIndexError):
            raise
        cause = Labels(upload.language).cause(str(error).replace(upload.name, ""))
        raise InputError(f"{cause[0].upper()}{cause[1:]}.") from None


def _no_document(id: str) -> Any:
    raise Refusal(404, "no_such_document", f"The index has no document {id!r}. Check the id.")


def create_app(index: Index, settings: Settings, index_exists: bool) -> FastAPI:
    service = _Service(index, settings, index_exists)
    app = FastAPI(
        title="trunglap",
        summary="Find duplicated and reused text, Vietnamese first.",
        version=version("trunglap"),
        lifespan=service.lifespan,
        docs_url=None,  # both of these viewers load their scripts from the network
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    document = "/documents/{id:anything}"
    app.post("/query", response_model=replies.Answer, responses=_WITH_BODY)(service.query)
    app.post("/admit", response_model=replies.Admission, responses=_WITH_BODY)(service.admit)
    app.post("/compare", response_model=replies.Match, responses=_WITH_BODY)(service.compare)
    app.put(document, response_model=replies.Outcome, responses=_WITH_BODY | _BY_ID)(service.put_document)
    app.get(document, response_model=Record, responses=_BY_ID)(service.get_document)
    app.delete(document, response_model=replies.Outcome, responses=_BY_ID)(service.delete_document)
    app.post(
        UPLOAD_PATH,
        response_model=replies.Report,
        responses=_WITH_BODY,
        openapi_extra={"requestBody": _UPLOAD},
    )(service.report)
    app.post("/review", responses=_WITH_BODY | {200: _LINES}, openapi_extra={"requestBody": _UPLOAD})(
        service.review
    )
    app.get(
        "/health", response_model=replies.Health, responses=replies.failures(403, 503), openapi_extra=_OPEN
    )(service.health)
    app.get("/", response_class=HTMLResponse, openapi_extra=_OPEN)(service.page)
    if settings.token is not None:
        described = app.openapi()  # kept by the app, so these additions are served
        described["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        described["security"] = [{"token": []}]
    answer_failures(app)
    app.add_middleware(Guard, settings=settings)
    return app
