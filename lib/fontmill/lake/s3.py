"""S3 through boto3, which the standard AWS_* variables configure. Its failures are raised as OSError."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, BinaryIO

import boto3
from boto3.exceptions import Boto3Error
from botocore import exceptions
from botocore.config import Config

from fontmill.errors import FontmillError

ATTEMPTS = 12
"""With boto3's pauses, which double up to 20 s, this rides out about a minute of 503s."""
BODY_ATTEMPTS = 4
READ_AHEAD_BYTES = 1 << 20
_ERRNO_BY_STATUS = {403: errno.EACCES, 404: errno.ENOENT, 409: errno.EEXIST, 412: errno.EEXIST}


def client() -> Any:
    return _client(os.getpid(), frozenset(item for item in os.environ.items() if item[0].startswith("AWS_")))


@lru_cache(maxsize=1)
def _client(pid: int, variables: frozenset[tuple[str, str]]) -> Any:
    """Keyed by process, because a forked child must not share its parent's connections."""
    attempts = int(dict(variables).get("AWS_MAX_ATTEMPTS", ATTEMPTS))
    config = Config(retries={"mode": "standard", "total_max_attempts": attempts}, connect_timeout=10)
    return boto3.Session().client("s3", config=config)


def address(uri: str) -> dict[str, str]:
    bucket, _, key = uri.removeprefix("s3://").partition("/")
    return {"Bucket": bucket, "Key": key}


@contextmanager
def os_errors(uri: str) -> Iterator[None]:
    """A missing object is FileNotFoundError, and a failed condition FileExistsError, as on a disk."""
    try:
        yield
    except exceptions.ClientError as error:
        status, details = error.response["ResponseMetadata"]["HTTPStatusCode"], error.response["Error"]
        if details.get("Code") == "NoSuchBucket":  # or a misspelt lake would pass for an empty one
            raise FontmillError(f"The bucket of {uri} does not exist.") from None
        # Only the code is kept: the messages about keys and signatures can quote them.
        cause = f"S3 answered {status} ({details.get('Code')})"
        raise OSError(_ERRNO_BY_STATUS.get(status, errno.EIO), cause, uri) from None
    except (exceptions.BotoCoreError, Boto3Error) as error:
        raise OSError(errno.EIO, str(error), uri) from None


def download(uri: str, **conditions: str) -> tuple[bytes, dict[str, Any]]:
    """An object's bytes, and the rest of S3's answer."""
    with os_errors(uri):
        for remaining in reversed(range(BODY_ATTEMPTS)):
            response = client().get_object(**address(uri), **conditions)
            try:
                return response["Body"].read(), response
            except exceptions.BotoCoreError:  # boto3 retries a request, but not a body that breaks off
                if not remaining:
                    raise
    raise AssertionError("unreachable")


def pages(folder: str, **options: str) -> Iterator[dict[str, Any]]:
    bucket, key = address(folder.rstrip("/") + "/").values()
    with os_errors(folder):
        yield from client().get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=key, **options)


def head(uri: str) -> tuple[int, str]:
    """An object's size and ETag."""
    with os_errors(uri):
        response = client().head_object(**address(uri))
    return response["ContentLength"], response["ETag"]


def open_object(uri: str, read_ahead: int = READ_AHEAD_BYTES) -> BinaryIO:
    return io.BufferedReader(_Ranges(uri), read_ahead)


class _Ranges(io.RawIOBase):
    """Reads one version of an object by byte range."""

    def __init__(self, uri: str) -> None:
        self._uri, self._position = uri, 0
        self._size, self._etag = head(uri)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError(errno.EINVAL, "Seek before the start", self._uri)
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        data = self._take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readall(self) -> bytes:
        return self._take(self._size)

    def _take(self, count: int) -> bytes:
        end = min(self._position + count, self._size)
        if end <= self._position:
            return b""
        data, _ = download(self._uri, Range=f"bytes={self._position}-{end - 1}", IfMatch=self._etag)
        self._position += len(data)
        return data
