"""Which language a request is answered in. Each .po file in translations/ adds one."""

import re
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from urllib.parse import urlencode

from babel import Locale, UnknownLocaleError
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from flask import Flask, Response, g, redirect, request
from flask_babel import Babel, Domain, get_locale, gettext
from werkzeug.wrappers import Response as BaseResponse

from client_app.pages import cookies

FOLDER = Path(__file__).parent.parent / "translations"
SOURCE = "en"
LANGUAGES = {
    code: Locale.parse(code) for code in (SOURCE, *sorted(po.stem for po in FOLDER.glob("*.po")))
}
LANGUAGE_COOKIE = "tictactoe_language"
UNSPACED = ("zh", "ja")
AFTER_A_STOP = re.compile("(?<=[\\u3002\\uff01\\uff1f])\\n? +")


@cache
def translations_of(language: str) -> Translations:
    """Compile a language's .po file in memory, so that no install needs a step for it."""
    if language == SOURCE:
        return Translations()
    with (FOLDER / f"{language}.po").open("rb") as source:
        write_mo(compiled := BytesIO(), read_po(source))
    return Translations(BytesIO(compiled.getvalue()))


def current_translations() -> Translations:
    if not (found := g.get("translations")):  # a page asks dozens of times
        found = g.translations = translations_of(str(get_locale()))
    return found  # type: ignore[no-any-return]


class _PoFiles(Domain):  # type: ignore[misc]
    get_translations = staticmethod(current_translations)


def init_app(app: Flask) -> None:
    Babel(app, locale_selector=_choose_locale).domain_instance = _PoFiles()
    # These reach the same translations as Flask-Babel's own, by a shorter way.
    app.jinja_env.install_gettext_callables(  # type: ignore[attr-defined]
        lambda *words: current_translations().gettext(*words),
        lambda *words: current_translations().ngettext(*words),
        newstyle=True,
        pgettext=lambda *words: current_translations().pgettext(*words),
    )
    app.jinja_env.globals["_"] = app.jinja_env.globals["gettext"]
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
    if wish := next((wish for wish in wishes if wish in LANGUAGES), None):
        return LANGUAGES[wish]
    matches = (_best_match(tag) for tag, quality in request.accept_languages if quality)
    return next(filter(None, matches), LANGUAGES[SOURCE])


@lru_cache(256)
def _best_match(accepted: str) -> Locale | None:
    """Find our nearest form of a language: zh-TW finds zh_Hant, and pt finds pt_BR."""
    try:
        wanted = Locale.parse(accepted, sep="-")
    except (ValueError, UnknownLocaleError):
        return LANGUAGES.get(accepted.partition("-")[0].lower())

    parts = set(str(wanted).split("_"))
    same = [ours for ours in LANGUAGES.values() if ours.language == wanted.language]
    fitting = [ours for ours in same if set(str(ours).split("_")) <= parts]
    return max(fitting or same, key=lambda ours: len(str(ours)), default=None)


def tag(locale: Locale) -> str:
    """Return a locale's name in HTML and HTTP, such as pt-BR."""
    return str(locale).replace("_", "-")


def switch_to(language: str) -> str:
    """Link to this page in `language`, relatively: an offline page stands at any address."""
    kept = [field for field in request.args.items(multi=True) if field[0] not in ("lang", "in")]
    return "?" + urlencode([*kept, ("lang", language)])


def _remember_choice() -> BaseResponse | None:
    """The choice then leaves the address, or Back would make it again."""
    if (language := request.args.get("lang")) not in LANGUAGES:
        return None
    cookies.set_helper(LANGUAGE_COOKIE, language)
    if request.method != "GET" or not request.cookies:
        return None
    kept = urlencode([field for field in request.args.items(multi=True) if field[0] != "lang"])
    return redirect(f"{request.base_url}?{kept}".rstrip("?"))


def _name_the_language(response: Response) -> Response:
    if response.mimetype in ("text/html", "application/manifest+json") and not response.location:
        response.headers["Content-Language"] = tag(get_locale())
        if get_locale().language in UNSPACED:  # our sentences are joined with spaces
            response.set_data(AFTER_A_STOP.sub("", response.get_data(as_text=True)))
        response.vary.update(("Accept-Language", "Cookie"))
    return response
