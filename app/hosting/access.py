"""IDs: a session's permanent key, followed by a secret for owning, editing or watching.

A copy of the database must not be able to edit anything, so it holds only digests of the first two.
Yet the owner has to learn the editing link, whoever last replaced it. So each session has a *board
key*, which follows from the owner's secret. The editing secret is stored sealed with the board key,
and the board key sealed with the editing secret, for an editor's replacement to be sealed with.

A board of a class has nothing sealed. Its teacher owns it, and never learns the pupil's link.
"""

import hashlib
import hmac
import re
import secrets
import string
from typing import NamedTuple

from app.protocol.errors import Code, RefusalError
from app.storage.schema import Row
from engine.words import t

# Letters and digits only, which chat programs leave alone. A secret has 119 bits.
_ALPHABET = string.ascii_letters + string.digits
KEY_LENGTH, _SECRET_LENGTH = 10, 20
ID_PATTERN = f"[A-Za-z0-9]{{{KEY_LENGTH + _SECRET_LENGTH}}}"
SECRET_PATTERN = f"[A-Za-z0-9]{{{_SECRET_LENGTH}}}"


class Access(NamedTuple):
    """What the holder of an ID may do. `id` is fit to show, so it is never the owner's."""

    id: str
    can_edit: bool
    row: Row
    owner_id: str | None = None

    @property
    def watch_id(self) -> str:
        return self.row.key + self.row.watch_secret

    @property
    def owns(self) -> bool:
        """A session from before there were owners belongs to its editors."""
        return bool(self.owner_id) or (self.can_edit and not self.row.owner_digest)

    @property
    def is_pupil(self) -> bool:
        return bool(self.row.class_key) and self.can_edit and not self.owner_id

    @property
    def title(self) -> str:
        """What an editor is called in a class, whatever their name."""
        if not (self.row.class_key and self.can_edit):
            return ""
        return t("Pupil") if self.is_pupil else t("Teacher")

    def require_outside_class(self) -> None:
        if self.row.class_key:
            problem = t("this board belongs to a class, and goes with its pupil or with the class")
            raise RefusalError(problem, Code.NOT_OWNER)

    def require_editor(self) -> None:
        if not self.can_edit:
            raise watching_only()

    def require_owner(self) -> None:
        if not self.owns:
            raise RefusalError(t("only the board's owner can do that"), Code.NOT_OWNER)


def watching_only() -> RefusalError:
    return RefusalError(t("this link is for watching only: make a copy to edit"), Code.WATCH_ONLY)


def held() -> RefusalError:
    return RefusalError(t("your teacher has asked for your attention"), Code.HELD)


def unknown() -> RefusalError:
    return RefusalError(t("there is no board at this link"), Code.NOT_FOUND)


def new_access(token: str | None = None) -> Access:
    """The same token gives the same key and owner, so that asking again makes no second board."""
    token = token or random_text()
    key, secret = secret_from(token, "key")[:KEY_LENGTH], secret_from(token, "owner")
    return with_owner(Row(key, "", random_text()), secret)


def with_owner(row: Row, secret: str) -> Access:
    """It has a new editing link too, since only its last owner could unseal the old one."""
    row = row._replace(owner_digest=digest_of(secret))
    return with_edit_secret(Access("", True, row, row.key + secret))


def with_edit_secret(access: Access, secret: str | None = None) -> Access:
    row, secret = access.row, secret or random_text()
    if secret == row.watch_secret or digest_of(secret) in (row.edit_digest, row.owner_digest):
        raise RefusalError(t("that secret is in use already"))
    row = row._replace(edit_digest=digest_of(secret))
    if row.owner_digest:
        board_key = _board_key(access)
        row = row._replace(
            sealed_key=_masked(board_key, secret.encode(), row).hex(),
            sealed_edit=_masked(secret.encode(), board_key, row).hex(),
        )
    return access._replace(id=row.key + secret, row=row)


def is_id(text: str) -> bool:
    return bool(re.fullmatch(ID_PATTERN, text))


def is_secret_of(identifier: str, digest: str) -> bool:
    return secrets.compare_digest(digest_of(identifier[KEY_LENGTH:]), digest)


def key_of(identifier: str) -> str:
    if not is_id(identifier):
        raise unknown()
    return identifier[:KEY_LENGTH]


def access_to(row: Row | None, identifier: str) -> Access:
    secret = identifier[KEY_LENGTH:]
    if row and is_secret_of(identifier, row.edit_digest):
        return Access(identifier, True, row)
    if row and secrets.compare_digest(secret, row.watch_secret):
        return Access(identifier, False, row)
    if row and is_secret_of(identifier, row.owner_digest):
        owner = Access("", True, row, identifier)
        if row.class_key:
            return owner._replace(id=owner.watch_id)
        edit_secret = _masked(bytes.fromhex(row.sealed_edit), _board_key(owner), row)
        return owner._replace(id=row.key + edit_secret.decode())
    raise unknown()


def random_text(length: int = _SECRET_LENGTH) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def secret_from(token: str, salt: str) -> str:
    mixed = hmac.digest(token.encode(), salt.encode(), "sha256")
    return "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in mixed[:_SECRET_LENGTH])


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _board_key(access: Access) -> bytes:
    if access.owner_id:
        return hmac.digest(access.owner_id.encode(), b"board key", "sha256")
    secret, row = access.id[KEY_LENGTH:].encode(), access.row
    return _masked(bytes.fromhex(row.sealed_key), secret, row)


def masked(data: bytes, key: bytes, salt: str) -> bytes:
    """Seals or unseals up to 32 bytes."""
    mask = hmac.digest(key, salt.encode(), "sha256")
    return bytes(a ^ b for a, b in zip(data, mask, strict=False))


def _masked(data: bytes, key: bytes, row: Row) -> bytes:
    """Each editing secret gets masks of its own."""
    return masked(data, key, row.key + row.edit_digest)
