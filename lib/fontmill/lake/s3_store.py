"""A lake under a prefix of an S3 bucket."""

import random
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, BinaryIO

from fontmill.lake import s3
from fontmill.lake.store import Change, Entry, Store

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

UPDATE_ATTEMPTS = 100


class S3Store(Store):
    def get(self, key: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return s3.download(self.uri(key))[0]
        return None

    def put(self, key: str, data: bytes) -> None:
        self._put(key, data)

    def open(self, key: str) -> BinaryIO:
        return s3.open_object(self.uri(key))

    @contextmanager
    def create(self, key: str) -> Iterator[BinaryIO]:
        with TemporaryDirectory(prefix="fontmill-") as folder:
            temporary = Path(folder, "object")
            with temporary.open("wb") as file:
                yield file
            with s3.os_errors(self.uri(key)), temporary.open("rb") as written:
                s3.client(self.root).upload_fileobj(written, **s3.address(self.uri(key)))

    def list(self, prefix: str = "") -> Iterator[Entry]:
        start = len(s3.address(f"{self.root}/")["Key"])
        for page in s3.pages(self.uri(prefix)):
            for item in page.get("Contents", ()):
                if not item["Key"].endswith("/"):
                    yield Entry(item["Key"][start:], item["Size"], item["LastModified"].timestamp())

    def folders(self, prefix: str = "") -> Sequence[str]:
        pages = s3.pages(self.uri(prefix), Delimiter="/")
        return sorted(item["Prefix"].split("/")[-2] for p in pages for item in p.get("CommonPrefixes", ()))

    def delete(self, prefix: str) -> None:
        uri = self.uri(prefix)
        bucket, key = s3.address(uri).values()
        with s3.os_errors(uri):
            for page in s3.pages(uri):
                if objects := [{"Key": item["Key"]} for item in page.get("Contents", ())]:
                    response = s3.client(self.root).delete_objects(Bucket=bucket, Delete={"Objects": objects})
                    for failure in response.get("Errors", ()):  # a single delete is retried, and raises its error
                        s3.client(self.root).delete_object(Bucket=bucket, Key=failure["Key"])
            if key:
                s3.client(self.root).delete_object(Bucket=bucket, Key=key)

    def update(self, key: str, change: Change) -> None:
        # Compare-and-swap. If a write's response is lost, boto3 retries it, and the retry fails its condition.
        # The idempotency token tells that from another writer's change, so that ours is not applied twice.
        token = {"writer": uuid.uuid4().hex}
        for attempt in range(UPDATE_ATTEMPTS):
            current, condition = None, {"IfNoneMatch": "*"}
            with suppress(FileNotFoundError):
                current, response = s3.download(self.uri(key))
                if response["Metadata"] == token:
                    return
                condition = {"IfMatch": response["ETag"]}
            if (data := change(current)) is None:
                return
            with suppress(FileExistsError):
                self._put(key, data, Metadata=token, **condition)
                return
            time.sleep(random.uniform(0, min(1, 0.01 * 2**attempt)))
        raise OSError(f"Other writers kept changing {self.uri(key)}.")

    def duckdb_paths(self, db: DuckDBPyConnection, keys: Iterable[str]) -> Sequence[str]:
        from fontmill.lake.s3_duckdb import PROTOCOL, S3Parts

        if not db.filesystem_is_registered(PROTOCOL):
            db.register_filesystem(S3Parts())
        return [PROTOCOL + self.uri(key).removeprefix("s3") for key in keys]

    def _put(self, key: str, data: bytes, **options: object) -> None:
        with s3.os_errors(self.uri(key)):
            s3.client(self.root).put_object(**s3.address(self.uri(key)), Body=data, **options)
