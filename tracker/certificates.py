"""Checks a server's certificate against the system's trust store. Python from python.org has no roots on macOS."""

import ssl

ADVICE = "Check this server's clock and root certificates, and any proxy that opens its connections."


def system_trust() -> ssl.SSLContext:
    """A context makes one handshake at a time, so callers that must not wait for each other each take their own."""
    import truststore  # Imported here because most servers call nobody.

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def is_distrusted(error: BaseException | None) -> bool:
    """Whether a certificate was refused, however deep a library has wrapped that."""
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
