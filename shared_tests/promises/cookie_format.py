"""How the cookie is signed, spelt out so that a change of Flask's defaults would show."""

import hashlib

from flask.json.tag import TaggedJSONSerializer
from itsdangerous import URLSafeTimedSerializer


def serializer(secret):
    return URLSafeTimedSerializer(
        secret,
        salt="cookie-session",
        serializer=TaggedJSONSerializer(),
        signer_kwargs={"key_derivation": "hmac", "digest_method": hashlib.sha1},
    )
