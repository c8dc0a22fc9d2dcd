"""A request that the site will not serve, and why."""

from nearbayes.text import Text, UserError

NOT_FOUND = Text("There is no such page.", "没有这个页面。")
UNREADABLE = Text(
    "The request could not be read. Reload the page and try again.",
    "无法读取这个请求。请刷新页面后重试。",
)


class Refusal(UserError):
    def __init__(self, status: int, message: Text = NOT_FOUND) -> None:
        super().__init__(message)
        self.status = status
