"""Which language a request is answered in. Each .po file in translations/ adds one."""

from functools import cache
from io import BytesIO
from pathlib import Path
from urllib.parse import urlencode

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from flask import Flask, Response, request
from flask_babel import Babel, Domain, get_locale, gettext

from client_app.pages import cookies

FOLDER = Path(__file__).parent.parent / "translations"
SOURCE = "en"
LANGUAGES = {
    code: Locale.parse(code) for code in (SOURCE, *sorted(po.stem for po in FOLDER.glob("*.po")))
}
LANGUAGE_COOKIE = "tictactoe_language"


@cache
def translations_of(language: str) -> Translations:
    """Compile a language's .po file in memory, so that no install needs a step for it."""
    if language == SOURCE:
        return Translations()
    with (FOLDER / f"{language}.po").open("rb") as source:
        write_mo(compiled := BytesIO(), read_po(source))
    return Translations(BytesIO(compiled.getvalue()))


class _PoFiles(Domain):  # type: ignore[misc]
    def get_translations(self) -> Translations:
        return translations_of(str(get_locale()))


def init_app(app: Flask) -> None:
    Babel(app, locale_selector=_choose_locale).domain_instance = _PoFiles()
    app.jinja_env.globals.update(
        languages=LANGUAGES, locale=get_locale, tag=tag, switch_to=switch_to
    )
    # For the API's names and rules. Unlike `_` in a template, it trusts no markup in its text.
    app.add_template_filter(lambda text: text and gettext(text), "translated")
    app.before_request(_remember_choice)
    app.after_request(_name_the_language)


def _choose_locale() -> Locale:
    """Pick the language. `lang` is the reader's lasting choice, and `in` is for one reply."""
    wishes = [*map(request.args.get, ("lang", "in")), request.cookies.get(LANGUAGE_COOKIE)]
    for accepted, quality in request.accept_languages:
        if quality:
            wishes += [accepted.replace("-", "_"), accepted.partition("-")[0].lower()]
    return next((LANGUAGES[wish] for wish in wishes if wish in LANGUAGES), LANGUAGES[SOURCE])


def tag(locale: Locale) -> str:
    """Return a locale's name in HTML and HTTP, such as pt-BR."""
    return str(locale).replace("_", "-")


def switch_to(language: str) -> str:
    """Link to this page in `language`, relatively: an offline page stands at any address."""
    kept = [field for field in request.args.items(multi=True) if field[0] not in ("lang", "in")]
    return "?" + urlencode([*kept, ("lang", language)])


def _remember_choice() -> None:
    if (language := request.args.get("lang")) in LANGUAGES:
        cookies.set_helper(LANGUAGE_COOKIE, language)


def _name_the_language(response: Response) -> Response:
    if response.mimetype in ("text/html", "application/manifest+json") and not response.location:
        response.headers["Content-Language"] = tag(get_locale())
        response.vary.update(("Accept-Language", "Cookie"))
    return response
