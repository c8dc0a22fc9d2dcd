"""Sign-in links, and the sessions that they start. Only a digest of each token is kept."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from nearbayes.locale import tr
from nearbayes.store.database import Database
from nearbayes.store.records import now
from nearbayes.text import UserError

SESSION_LENGTH = timedelta(days=180)
BAD_URL = tr("--url must be an address with no path, such as https://knn.example.edu.")


def new_token() -> str:
    return secrets.token_urlsafe(32)


def site_address(url: str) -> str:
    """Check the address that links are to start with."""
    try:
        parts = urlsplit(url)
    except ValueError:
        raise UserError(BAD_URL) from None
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.path.strip("/"):
        raise UserError(BAD_URL)
    return f"{parts.scheme}://{parts.netloc}"


def sign_in_link(url: str, token: str) -> str:
    return f"{url}/signin?token={token}"


def digest(token: str) -> str:
    """Hash a token. It is 256 random bits, so it needs neither salt nor a slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()


def issue(database: Database, learners: Iterable[str]) -> dict[str, str]:
    """Give each a new link's token. Their earlier link and its sessions stop working."""
    tokens = {learner: new_token() for learner in learners}
    with database.transaction():
        for learner, token in tokens.items():
            database.put("logins", learner=learner, digest=digest(token), at=now())
    return tokens


def revoke(database: Database, learner: str) -> None:
    with database.transaction():
        database.run("UPDATE logins SET revoked = 1 WHERE learner = ?", learner)


def forget(database: Database, learner: str) -> None:
    """End someone's link and its sessions, as if they had never had one."""
    database.remove("logins", learner=learner)


def holder(database: Database, link: str) -> str | None:
    """Return whose working link has this digest."""
    rows = database.run("SELECT learner FROM logins WHERE digest = ? AND NOT revoked", link)
    return str(rows[0][0]) if rows else None


def issued(database: Database) -> dict[str, datetime | None]:
    """Return when each user's link was made, or None if it has been revoked."""
    rows = database.run("SELECT learner, at, revoked FROM logins")
    return {who: None if revoked else datetime.fromisoformat(at) for who, at, revoked in rows}


def start_session(database: Database, link: str) -> str:
    """Return the token of a new session, which lasts while the link with this digest works."""
    token = new_token()
    with database.transaction():
        database.run("DELETE FROM sessions WHERE at < ?", now() - SESSION_LENGTH)
        database.add("sessions", digest=digest(token), link=link, at=now())
    return token


def session_link(database: Database, token: str) -> str | None:
    """Return the digest of the link that started this session, unless it has ended."""
    sql = "SELECT link FROM sessions WHERE digest = ? AND at >= ?"
    rows = database.run(sql, digest(token), now() - SESSION_LENGTH)
    return str(rows[0][0]) if rows else None


def end_session(database: Database, token: str) -> None:
    with database.transaction():
        database.run("DELETE FROM sessions WHERE digest = ?", digest(token))
