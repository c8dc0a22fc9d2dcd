"""Personal sign-in links. Only a digest of each token is kept, so the file signs nobody in."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import datetime

from nearbayes.store.database import Database
from nearbayes.store.learner import now


def new_token() -> str:
    return secrets.token_urlsafe(32)


def digest(token: str) -> str:
    """A token is 256 random bits, so it needs neither salt nor a slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()


def issue(database: Database, learners: Iterable[str]) -> dict[str, str]:
    """Give each a new token. Their earlier one stops working."""
    tokens = {learner: new_token() for learner in learners}
    with database.transaction():
        for learner, token in tokens.items():
            database.run("REPLACE INTO logins VALUES (?, ?, ?)", learner, digest(token), now())
    return tokens


def revoke(database: Database, learner: str) -> None:
    with database.transaction():
        database.run("DELETE FROM logins WHERE learner = ?", learner)


def holder(database: Database, token: str) -> str | None:
    rows = database.run("SELECT learner FROM logins WHERE digest = ?", digest(token))
    return str(rows[0][0]) if rows else None


def issued(database: Database) -> dict[str, datetime]:
    """Who has a working link, and since when."""
    rows = database.run("SELECT learner, at FROM logins")
    return {learner: datetime.fromisoformat(at) for learner, at in rows}
