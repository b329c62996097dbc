"""Getting a source that is one table at one address."""

from io import BytesIO

from evitier.errors import InputError
from evitier.formats.named_rows import NamedRows, read_named_rows
from evitier.formats.source import open_source
from evitier.knowledge.source import KnowledgeSource, Snapshot, Watch, today


def download_table(source: KnowledgeSource, url: str, variable: str, watch: Watch) -> Snapshot:
    """`variable` is the one in the environment that may give another address, such as a mirror's."""
    from evitier.sources.http import BadAnswerError, Client, Service

    def parse(body: bytes) -> NamedRows:
        try:
            with open_source(BytesIO(body), source.name) as file:
                table = read_named_rows(file, source.required)
        except InputError as error:
            raise BadAnswerError(f"sent a damaged table ({error.place}: {error.problem})") from error
        if not table or table.cut_at:
            raise BadAnswerError(
                "sent only a part of its table" if table else "sent something other than its table"
            )
        return table

    with Client(Service(source.name, url, variable), stop=watch.stop, on_wait=watch.on_wait) as client:
        snapshot = source.read(client.ask("", parse), None)
    snapshot.date = today()
    return snapshot
