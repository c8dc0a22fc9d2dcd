"""The state of one running server."""

import hashlib
import hmac
from typing import NamedTuple

from nearbayes.course import Course
from nearbayes.labs.interactive import load_actions
from nearbayes.labs.listing import interactive_labs, script_labs
from nearbayes.labs.runner import LabRunner
from nearbayes.store import logins
from nearbayes.store.database import Database
from nearbayes.store.records import OWNER
from nearbayes.study.quiz.library import Library
from nearbayes.text import Text
from nearbayes.web.background.grading_queue import GradingQueue
from nearbayes.web.request.clock import Clock
from nearbayes.web.request.rates import Rates
from nearbayes.web.site_mode import SiteMode, Viewer


class Notice(NamedTuple):
    """What an action did, and any file that it made, by name and content."""

    lines: list[Text]
    file: tuple[str, bytes] | None


class Site:
    """One running server. `url` is the address that people use.

    The owner's link lasts until the server stops. `new_links` has, for each session, the tokens
    of the links that it has made. `notices` are by session and the token in a page's address.
    """

    def __init__(self, mode: SiteMode, url: str, owner_token: str) -> None:
        self.mode, self.url = mode, url
        self._owner_link = logins.digest(owner_token)
        mode.open_database().close()  # so that a damaged file stops the start, not a page
        self.new_links: dict[str, dict[str, str]] = {}
        self.notices: dict[tuple[str, str], Notice] = {}
        self.library = Library(self.course)
        self.scripts = script_labs(self.course)
        self.interactives = interactive_labs(self.course)
        self.actions = {name: load_actions(lab) for name, lab in self.interactives.items()}
        self.queue = GradingQueue(mode)
        self.lab_runner = LabRunner(self.course, mode.confined)
        self.rates, self.clock = Rates(), Clock()
        # Browsers share cookies among a host's ports, and drafts among all who use one address.
        self.key = hashlib.sha256(bytes(mode.store_path.resolve())).hexdigest()[:8]
        self.cookie = f"nearbayes-{self.key}"

    @property
    def course(self) -> Course:
        return self.mode.course

    def link(self, token: str) -> str:
        return logins.sign_in_link(self.url, token)

    def holder(self, database: Database, link: str) -> Viewer | None:
        """Return who holds the link with this digest, if it works."""
        is_owner = hmac.compare_digest(link, self._owner_link)
        user = OWNER if is_owner else logins.holder(database, link)
        return None if user is None else self.mode.viewer(database, user)
