"""An encrypted backup: a line that names the format, a salt of 16 bytes, and then the backup in Cobblestone-128.

Cobblestone is the streaming encryption of c2sp.org/chunked-encryption. Its key is scrypt of the passphrase in NFC and
UTF-8, with N = 2^17, r = 8 and p = 1. Its context is the first line.
"""

import io
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from tracker.store.errors import StoreRefused

_NAME = b"reckon-encrypted/"
FIRST_LINE = _NAME + b"1\n"
SCRYPT_COST = 2**17
_SALT = 16
_PIECE = 1 << 16


def insist_on_cipher() -> None:
    if not find_spec("cryptography.cobblestone"):
        raise StoreRefused(
            "Encrypted backups need the Python package cryptography 50 or later, which comes ready-made for every "
            "machine but a Mac with an Intel processor. There, keep plain backups on an encrypted disk."
        )


def is_encrypted(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_NAME)) == _NAME


@contextmanager
def encrypting(file: IO[bytes], passphrase: str | None) -> Iterator[IO[bytes]]:
    """Without a passphrase, the file itself."""
    if not passphrase:
        yield file
        return
    insist_on_cipher()
    from cryptography.cobblestone import Cobblestone128Encryptor

    salt = secrets.token_bytes(_SALT)
    cipher = Cobblestone128Encryptor(_key(passphrase, salt), FIRST_LINE)
    file.write(FIRST_LINE + salt)
    with io.BufferedWriter(_Encrypting(file, cipher), _PIECE) as plain:
        yield plain
    file.write(cipher.finalize())


def decrypting(file: io.BufferedReader, passphrase: str | None) -> io.BufferedReader:
    """The file itself, if it is not encrypted. A read of a changed file raises `ValueError`."""
    if not file.peek(len(_NAME)).startswith(_NAME):
        return file
    if file.read(len(FIRST_LINE)) != FIRST_LINE:
        raise StoreRefused("This backup is encrypted in a newer format. Open it with the release that wrote it.")
    if not passphrase:
        raise StoreRefused("This backup is encrypted. Set RECKON_BACKUP_PASSPHRASE to its passphrase.")
    insist_on_cipher()
    from cryptography.cobblestone import Cobblestone128Decryptor

    cipher = Cobblestone128Decryptor(_key(passphrase, file.read(_SALT)), FIRST_LINE)
    plain: io.BufferedReader = io.BufferedReader(_Decrypting(file, cipher), _PIECE)
    try:
        plain.peek(1)
    except ValueError:
        raise StoreRefused("That is not this backup's passphrase, or the file is damaged.") from None
    return plain


@lru_cache(maxsize=1)  # A backup is read back as soon as it is written.
def _key(passphrase: str, salt: bytes) -> bytes:
    typed = unicodedata.normalize("NFC", passphrase).encode(errors="surrogateescape")
    return Scrypt(salt, length=16, n=SCRYPT_COST, r=8, p=1).derive(typed)


class _Encrypting(io.RawIOBase):
    def __init__(self, file: IO[bytes], cipher: Any) -> None:
        self._file, self._cipher = file, cipher

    def writable(self) -> bool:
        return True

    def write(self, plain: Any) -> int:
        self._file.write(self._cipher.update(plain))
        return len(plain)


class _Decrypting(io.RawIOBase):
    def __init__(self, file: IO[bytes], cipher: Any) -> None:
        self._file, self._cipher = file, cipher
        self._ready, self._ended = b"", False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready and not self._ended:
            piece = self._file.read(_PIECE)
            try:
                self._ready = self._cipher.update(piece) if piece else self._cipher.finalize()
            except InvalidTag:
                raise ValueError("its encryption does not hold") from None
            self._ended = not piece
        given, self._ready = self._ready[: len(buffer)], self._ready[len(buffer) :]
        buffer[: len(given)] = given
        return len(given)
