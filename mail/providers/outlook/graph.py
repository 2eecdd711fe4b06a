"""Requests to Microsoft Graph. Only those that are harmless to repeat are retried."""

import json
import logging
import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any
from urllib.parse import quote, urlencode

import httpx

from mail.providers import Credentials, ProviderError, SignedOut, Throttled
from mail.providers.outlook.registration import Registration
from mail.providers.outlook.tokens import Tokens
from mail.providers.pace import Pace, wait
from mail.providers.slimming import WHOLE_UP_TO_BYTES

Json = dict[str, Any]
IsEnough = Callable[[bytes], bool]

MAX_REQUEST_BYTES = 4_000_000
IMMUTABLE_IDS = 'IdType="ImmutableId"'
BROKEN_OFF = 206
"""The status of a reply that was read only as far as needed."""
PATIENCE_SECONDS = 20
"""How long one request may spend waiting out throttling."""
_REST_SECONDS, _LONGEST_REST_SECONDS = 60, 86_400
_READ_ATTEMPTS = 6
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_EXPLAINED = {
    "MailboxNotEnabledForRESTAPI": "This account has no mailbox that Microsoft Graph can reach",
    "ErrorAccessDenied": "Outlook denies Saymail access to the mailbox",
    "ErrorSendAsDenied": "Outlook does not let this account send from that address",
    "ErrorInvalidRecipients": "Outlook does not accept one of the recipients",
    "ErrorQuotaExceeded": "The Outlook mailbox is full",
    "ErrorMessageSizeExceeded": "The message is larger than this Outlook mailbox allows",
    "ErrorItemNotFound": "The message is no longer in Outlook",
}


class GraphError(ProviderError):
    """Graph answered with an error."""

    def __init__(self, response: httpx.Response) -> None:
        self.status = response.status_code
        try:
            self.code = re.sub(r"\W", "", response.json()["error"]["code"])[:60]
        except (ValueError, LookupError, TypeError):
            self.code = ""
        usual = f"Outlook answered with error {self.status} {self.code}".strip()
        ProviderError.__init__(self, f"{_EXPLAINED.get(self.code, usual)}.")


class Busy(GraphError, Throttled):
    def __init__(self, response: httpx.Response) -> None:
        GraphError.__init__(self, response)
        seconds = min(asked_wait(response) or _REST_SECONDS, _LONGEST_REST_SECONDS)
        Throttled.__init__(self, "Outlook is limiting requests for now.", seconds)


def error_of(response: httpx.Response) -> GraphError:
    is_busy = response.status_code == 429 or (response.status_code == 503 and asked_wait(response))
    return Busy(response) if is_busy else GraphError(response)


def asked_wait(response: httpx.Response) -> int | None:
    asked = response.headers.get("Retry-After", "")
    return int(asked) if asked.isdecimal() else None


class Unreachable(ProviderError):
    """No connection was made, so the request did not leave."""


class Interrupted(ProviderError):
    """The request may have arrived, but no whole answer came."""


class Malformed(ProviderError):
    def __init__(self) -> None:
        super().__init__("Outlook gave a reply that cannot be read.")


def path(*segments: str, **options: object) -> str:
    """A path under /me. Each option is an OData one: `top=5` gives `$top=5`."""
    query = urlencode({f"${k}": v for k, v in options.items()}, safe="$,", quote_via=quote)
    return "/".join(["/me", *(quote(s, safe="$=") for s in segments)]) + (query and f"?{query}")


def text(item: Json, name: str) -> str:
    """A field that must be there."""
    if not isinstance(value := item.get(name), str) or not value:
        raise Malformed
    return value


def rows(page: Json) -> list[Json]:
    found = page.get("value")
    if not isinstance(found, list) or not all(isinstance(row, dict) for row in found):
        raise Malformed
    return found


def fits_one_request(raw: bytes) -> bool:
    return len(raw) <= MAX_REQUEST_BYTES // 4 * 3


def mime_body(raw: bytes) -> bytes:
    if not fits_one_request(raw):
        raise ProviderError("The message's text is over 3 megabytes, too large to hand to Outlook.")
    return b64encode(raw)


def _hide_upload_token(record: logging.LogRecord) -> bool:
    """httpx logs each request's address, and an upload's holds a token in its query."""
    match record.args:
        case ("PUT", httpx.URL() as url, *rest):
            record.args = ("PUT", url.copy_with(query=None), *rest)
    return True


logging.getLogger("httpx").addFilter(_hide_upload_token)


class Graph:
    def __init__(
        self, registration: Registration, credentials: Credentials, pace: Pace | None = None
    ) -> None:
        self._registration, self._credentials = registration, credentials
        self.pace = pace or Pace()
        """Every request is counted. Only a backfill waits for that count."""

    def get(self, target: str, page_size: int | None = None) -> Json:
        return as_json(self.read(target, page_size))

    def find(self, target: str) -> Json | None:
        """None where there is no such thing."""
        try:
            return self.get(target)
        except GraphError as error:
            if error.status == 404 and error.code != "MailboxNotEnabledForRESTAPI":
                return None
            raise

    def pages(self, target: str) -> Iterator[list[Json]]:
        while target:
            page = self.get(target)
            yield rows(page)
            target = str(page.get("@odata.nextLink") or "")

    def read(
        self,
        target: str,
        page_size: int | None = None,
        post: Json | None = None,
        is_enough: IsEnough | None = None,
    ) -> httpx.Response:
        """What is posted here must be as harmless to repeat as a read.

        `is_enough` is shown the start of a large reply now and then, and may break it off.
        """
        token, renewed, dropped, waited = self.token(), False, False, 0.0
        headers = {"Prefer": f"odata.maxpagesize={page_size}"} if page_size else {}
        method, body = ("POST", json.dumps(post).encode()) if post else ("GET", b"")
        headers |= {"Content-Type": "application/json"} if post else {}
        for attempt in range(_READ_ATTEMPTS):
            try:
                response = self._request(method, target, token, headers, body, is_enough)
            except Interrupted:
                if dropped or attempt == _READ_ATTEMPTS - 1:
                    raise
                dropped = True
                continue
            if response.is_success:
                return response
            if response.status_code == 401:
                if renewed:
                    raise SignedOut("Outlook refuses the sign-in, or the account has no mailbox.")
                token, renewed = self._tokens.get(refused=token), True
            elif response.status_code in (429, 503):
                seconds = 2**attempt if (asked := asked_wait(response)) is None else asked
                if (waited := waited + seconds) > PATIENCE_SECONDS or attempt == _READ_ATTEMPTS - 1:
                    break
                wait(seconds)
            else:
                break
        raise error_of(response)

    def write(self, method: str, target: str, token: str, body: bytes = b"") -> httpx.Response:
        headers = {"Content-Type": "text/plain"} if body else {}
        return _accepted(self._request(method, target, token, headers, body))

    def post_json(self, target: str, value: Json, method: str = "POST") -> httpx.Response:
        headers, body = {"Content-Type": "application/json"}, json.dumps(value).encode()
        return _accepted(self._request(method, target, self.token(), headers, body))

    def put_range(self, upload_url: str, data: bytes, start: int, total: int) -> httpx.Response:
        """The address is on another host and is its own credential, so our token stays here."""
        url = _parsed(upload_url)
        secure = url.scheme == "https" or (url.scheme == "http" and url.host in _LOOPBACK)
        if not secure or url.userinfo:
            raise ProviderError("Outlook gave an upload address that is not secure.")
        headers = {
            "Content-Type": "application/octet-stream",
            "Content-Range": f"bytes {start}-{start + len(data) - 1}/{total}",
        }
        return _accepted(self._exchange("PUT", url, headers, data))

    def token(self) -> str:
        return self._tokens.get()

    def close(self) -> None:
        if "_http" in vars(self):
            self._http.close()

    @cached_property
    def _http(self) -> httpx.Client:
        return self._registration.http_client()

    @cached_property
    def _tokens(self) -> Tokens:
        return Tokens(self._registration, self._credentials, self._http)

    def _request(
        self,
        method: str,
        target: str,
        token: str,
        headers: dict[str, str],
        body: bytes = b"",
        is_enough: IsEnough | None = None,
    ) -> httpx.Response:
        prefer = ", ".join(filter(None, [IMMUTABLE_IDS, headers.get("Prefer")]))
        headers = headers | {"Authorization": f"Bearer {token}", "Prefer": prefer}
        self.pace.spend(1)
        return self._exchange(method, self._url(target), headers, body, is_enough)

    def _exchange(
        self,
        method: str,
        url: httpx.URL,
        headers: dict[str, str],
        body: bytes,
        is_enough: IsEnough | None = None,
    ) -> httpx.Response:
        try:
            with self._http.stream(method, url, headers=headers, content=body) as response:
                if is_enough and response.is_success:
                    return _start_of(response, is_enough)
                response.read()
                return response
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise Unreachable("The certificate of Outlook's server is not trusted.") from error
            raise Unreachable("Outlook cannot be reached.") from error
        except httpx.HTTPError as error:
            raise Interrupted("The connection to Outlook was lost.") from error
        except httpx.InvalidURL as error:
            raise Malformed from error

    def _url(self, target: str) -> httpx.URL:
        if target.startswith("/"):
            return _parsed(self._registration.graph_url + target)
        url, home = _parsed(target), _parsed(self._registration.graph_url)
        if (url.scheme, url.host, url.port) != (home.scheme, home.host, home.port):
            raise ProviderError("Outlook gave a link to another host, which was not followed.")
        return url


def _start_of(response: httpx.Response, is_enough: IsEnough) -> httpx.Response:
    data, next_look = bytearray(), WHOLE_UP_TO_BYTES
    for chunk in response.iter_bytes():
        if len(data) > next_look:
            if is_enough(bytes(data)):
                return httpx.Response(BROKEN_OFF, content=bytes(data))
            next_look = len(data) * 3 // 2
        data += chunk
    return httpx.Response(200, content=bytes(data))


def _parsed(url: str) -> httpx.URL:
    try:
        return httpx.URL(url)
    except httpx.InvalidURL as error:
        raise Malformed from error


def _accepted(response: httpx.Response) -> httpx.Response:
    if not response.is_success:
        raise error_of(response)
    return response


def as_json(response: httpx.Response) -> Json:
    try:
        value = response.json()
    except ValueError as error:
        raise Malformed from error
    if not isinstance(value, dict):
        raise Malformed
    return value
