"""Text in both of the course's languages, and the error that carries it to the user."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = ("en", "zh")


class Text(Struct, frozen=True, forbid_unknown_fields=True):
    """One message in English and Simplified Chinese; `text[language]` picks one."""

    en: str
    zh: str

    @classmethod
    def verbatim(cls, value: "str | Text") -> "Text":
        """Wrap what needs no translation, such as code or a file name."""
        return value if isinstance(value, Text) else cls(value, value)

    def __getitem__(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en

    def format(self, **values: object) -> "Text":
        """Fill in `{name}` fields. A value that is itself a `Text` follows the language."""

        def filled(language: Language) -> str:
            chosen = {k: v[language] if isinstance(v, Text) else v for k, v in values.items()}
            return self[language].format(**chosen)

        return Text(filled("en"), filled("zh"))

    def join(self, parts: "Iterable[str | Text]") -> "Text":
        texts = [Text.verbatim(part) for part in parts]
        return Text(self.en.join(t.en for t in texts), self.zh.join(t.zh for t in texts))


EMPTY = Text("", "")
SPACE = Text(" ", "")
COMMA = Text(", ", "、")


def has_chinese(text: str) -> bool:
    return any("\u4e00" <= character <= "\u9fff" for character in text)


class Command(Text, frozen=True):
    """A line that shows what to type. The site, which has buttons, leaves it out."""


def command(typed: str) -> Command:
    return Command(f"  {typed}", f"  {typed}")


def for_site(lines: Iterable[Text]) -> list[Text]:
    return [line for line in lines if not isinstance(line, Command)]


class UserError(Exception):
    """Bad input. The message names the cause and what to do; commands print it and exit 2.

    `typed` is what to type for that in a terminal.
    """

    def __init__(self, message: str | Text, typed: str = "") -> None:
        super().__init__(message)
        self.text, self.typed = Text.verbatim(message), typed

    def __str__(self) -> str:
        return self.text.en
