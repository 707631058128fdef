"""python -m translating [LANGUAGE...] updates every .po file, and starts those that are named."""

import sys

from babel import localedata

from client_app.pages.languages import LANGUAGES, SOURCE
from translating import update

for language in sys.argv[1:]:
    if not localedata.exists(language):
        sys.exit(f"{language!r} is no language that Babel knows. Give a code such as fr or pt_BR.")
for language in sorted({*LANGUAGES, *sys.argv[1:]} - {SOURCE}):
    print(f"{language}.po: {len(update(language))} texts to translate")
