"""What one running server holds."""

import hashlib
import hmac

from nearbayes.learning.labs.interactive import load_actions
from nearbayes.learning.labs.listing import interactive_labs, script_labs
from nearbayes.learning.labs.runner import LabRunner
from nearbayes.learning.quiz.library import Library
from nearbayes.store import logins
from nearbayes.store.database import Database
from nearbayes.web.grading_queue import GradingQueue
from nearbayes.web.rates import Rates
from nearbayes.web.venue import OWNER, Venue


class Site:
    """`url` is the address that people use. The owner's token lasts until the server stops."""

    def __init__(self, venue: Venue, url: str, owner_token: str) -> None:
        self.venue, self.course, self.url = venue, venue.course, url
        self._owner_digest = logins.digest(owner_token)
        Database(venue.store_path).close()  # so that a damaged file stops the start, not a page
        self.library = Library(self.course)
        self.scripts = script_labs(self.course)
        self.interactives = interactive_labs(self.course)
        self.actions = {name: load_actions(lab) for name, lab in self.interactives.items()}
        self.queue = GradingQueue(venue)
        self.lab_runner = LabRunner(self.course, venue.confined)
        self.rates = Rates()
        # Browsers share cookies among a host's ports, and drafts among all who use one address.
        self.key = hashlib.sha256(bytes(venue.store_path.resolve())).hexdigest()[:8]
        self.cookie = f"nearbayes-{self.key}"

    def link(self, token: str) -> str:
        return f"{self.url}/signin?token={token}"

    def identify(self, token: str) -> tuple[str, str] | None:
        """The id and name of the token's holder."""
        learner: str | None = OWNER
        if not hmac.compare_digest(logins.digest(token), self._owner_digest):
            with Database(self.venue.store_path) as database:
                learner = logins.holder(database, token)
        if learner is None or (name := self.venue.name(learner)) is None:
            return None
        return learner, name
