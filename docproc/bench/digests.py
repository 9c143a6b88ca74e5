"""Short hashes, by which a run knows what it has stored."""

import hashlib


def bytes_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def digest(*values: object) -> str:
    return bytes_digest(ascii(values).encode())
