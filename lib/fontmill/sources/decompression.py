"""Decompressing HTTP bodies and zip members a chunk at a time, so that a zip bomb can't exhaust memory."""

import bz2
import copy
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from compression import zstd
from typing import IO

import brotli

from fontmill.sources.kinds import GZIP
from fontmill.sources.streams import CHUNK_BYTES, chunks_of, peek, stream_of

DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, brotli.error, zstd.ZstdError),
    *(EOFError, ValueError, RuntimeError),  # zipfile raises RuntimeError for a method or cipher that it lacks
)
"""What corrupt or incomplete bytes raise, besides the OSErrors that `is_damage` picks out."""
_ZSTD = b"\x28\xb5\x2f\xfd"
_ENDS_EARLY = "The compressed data ends early"


def is_damage(error: Exception) -> bool:
    """Whether the bytes are at fault, and not the disk. gzip and bz2 raise an OSError with no number."""
    if isinstance(error, zipfile.BadZipFile) and isinstance(error.__context__, OSError):
        return False  # zipfile calls a file that it could not read "not a zip file"
    return error.errno is None if isinstance(error, OSError) else True


def decompressed(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """Undoes one Content-Encoding. Many crawlers store a body decoded and keep its header: that passes as it is."""
    head, chunks = peek(chunks, len(_ZSTD))
    if encoding in ("gzip", "x-gzip") and head.startswith(GZIP):
        return chunks_of(gzip.GzipFile(fileobj=stream_of(chunks)))
    if encoding == "zstd" and head.startswith(_ZSTD):
        return chunks_of(zstd.ZstdFile(stream_of(chunks)))
    if encoding == "br" and not head.startswith(b"%PDF"):
        return _unbrotli(chunks)
    if encoding == "deflate" and not head.startswith(b"%PDF"):
        return _inflate(chunks, has_header=int.from_bytes(head[:2]) % 31 == 0)  # the check of RFC 1950
    return chunks


def _unbrotli(chunks: Iterator[bytes]) -> Iterator[bytes]:
    decompressor = brotli.Decompressor()
    for chunk in chunks:
        output = decompressor.process(chunk, output_buffer_limit=CHUNK_BYTES)
        while output or not decompressor.can_accept_more_data():
            yield output
            output = decompressor.process(b"", output_buffer_limit=CHUNK_BYTES)
    if not decompressor.is_finished():
        raise EOFError(_ENDS_EARLY)


def _inflate(chunks: Iterator[bytes], has_header: bool) -> Iterator[bytes]:
    """HTTP's `deflate` means zlib's format, but some servers leave out the header."""
    decompressor = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    for chunk in chunks:
        while chunk and not decompressor.eof:
            yield decompressor.decompress(chunk, CHUNK_BYTES)
            chunk = decompressor.unconsumed_tail
    yield decompressor.flush()
    if not decompressor.eof:
        raise EOFError(_ENDS_EARLY)


def zip_member_chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """zipfile bounds only deflate's output. Of bzip2 and LZMA it expands at once all that it has read."""
    if member.compress_type == zipfile.ZIP_BZIP2:
        return chunks_of(bz2.BZ2File(_still_compressed(archive, member)))  # which has checksums of its own
    if member.compress_type == zipfile.ZIP_LZMA:
        return chunks_of(archive.open(member), 4096)  # at most 30 MB
    return chunks_of(archive.open(member), 16 * CHUNK_BYTES)


def _still_compressed(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    as_stored = copy.copy(member)
    as_stored.compress_type, as_stored.file_size = zipfile.ZIP_STORED, member.compress_size
    del as_stored.CRC
    return archive.open(as_stored)
