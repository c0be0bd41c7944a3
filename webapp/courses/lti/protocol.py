"""The signed messages and calls between this server and an LMS.

Its libraries are slow to import, so others import it only when they need it.
"""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from threading import Lock
from typing import Any

import jwt
import requests
from cachetools import TLRUCache, TTLCache, cached
from jwcrypto.jwk import JWK

from game import Refusal
from webapp.courses.lti.claims import DEPLOYMENT, MESSAGE, ROLES_HELD, SCOPES, SPEC, Launch, is_safe
from webapp.people.names import one_line
from webapp.storage import Store
from webapp.storage.kept_secrets import kept_secret, read_secret
from webapp.storage.keys import new_token
from webapp.storage.schema import Assignment, Platform

TIMEOUT, CLOCK_SKEW = 10, 300  # seconds
LAUNCHES = ("LtiResourceLinkRequest", "LtiDeepLinkingRequest")
MEMBERS = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
COLUMNS, COLUMN, SCORE = (
    f"application/vnd.ims.lis.{name}+json"
    for name in ("v2.lineitemcontainer", "v2.lineitem", "v1.score")
)

_tokens = TLRUCache[Any, Any](
    1000, lambda _, token, now: now + int(token.get("expires_in", 0)) - 30
)
_lock = Lock()


class Unreachable(Refusal):
    """Raised when the fault is with the LMS, and not with one student's score."""


class Session(requests.Session):
    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        # This is also called for each redirect.
        if not is_safe(request.url or ""):
            raise requests.RequestException("an address is not https")
        options["timeout"] = TIMEOUT
        answer = super().send(request, **options)
        answer.raise_for_status()
        return answer


@cached(TTLCache(100, 300), lock=Lock())
def key_at(address: str, key_id: str) -> Any:
    """An LMS's public key, kept while a class launches."""
    return jwt.PyJWKSet.from_dict(latest_keys_at(address))[key_id]


@cached(TTLCache(100, 1), lock=Lock())
def latest_keys_at(address: str) -> Any:
    return Session().get(address).json()


@lru_cache(maxsize=4)
def own_key(store: Store) -> Any:
    """This server's key, which is made at its first use."""
    private = store.fetch(read_secret, "lti") or store.write(
        kept_secret, "lti", JWK.generate(kty="RSA", size=2048).export_to_pem(True, None).decode()
    )
    return JWK.from_pem(private.encode())


def reason_in(answer: requests.Response) -> str:
    """Why an LMS refused. Canvas and OAuth say so in the body, and Moodle in the status line."""
    said = answer.reason
    with suppress(ValueError):
        match answer.json():
            case {"errors": {"message": said}} | {"error_description": said} | {"error": said}:
                pass
    return one_line(re.sub(r"https?://\S+", "…", str(said)[:300]))


@contextmanager
def explained() -> Iterator[None]:
    """Turns a failed call into a refusal. None repeats an address, which may hold a token."""
    try:
        yield
    except requests.HTTPError as error:
        status, had_token = error.response.status_code, "Authorization" in error.request.headers
        if status == 401:
            with _lock:
                _tokens.clear()
        is_about_one = had_token and status < 500 and status not in (401, 403, 429)
        raise (Refusal if is_about_one else Unreachable)(
            f"The LMS answered with the error {status}: “{reason_in(error.response)}”."
        ) from None
    except (LookupError, TypeError, ValueError, AttributeError):
        raise Unreachable("The LMS’s answer could not be understood.") from None
    except requests.RequestException:
        raise Unreachable("The LMS could not be reached.") from None


def column_for(assignment: Assignment) -> dict[str, object]:
    tag, most = assignment.lineage, assignment.out_of
    return {"tag": tag, "resourceId": tag, "label": assignment.title, "scoreMaximum": most}


class Client:
    """This server's side of one registration."""

    def __init__(self, store: Store, platform: Platform) -> None:
        self.platform, self.key, self.session = platform, own_key(store), Session()

    def verified(self, id_token: str) -> dict[str, Any]:
        """A launch's claims."""
        platform, own = self.platform, self.platform.client_id
        try:
            said = jwt.decode(
                id_token,
                key_at(platform.keys_url, jwt.get_unverified_header(id_token)["kid"]),
                algorithms=["RS256"],
                options={"require": ["exp", "sub", ROLES_HELD, DEPLOYMENT]},
                audience=own,
                issuer=platform.issuer,
                leeway=CLOCK_SKEW,
            )
        except requests.RequestException:
            raise Unreachable("The LMS’s public keys could not be fetched. Try again.") from None
        except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError):
            raise Refusal("That launch is too old, or this server’s clock is wrong.") from None
        except Exception as error:  # what is not yet verified may have any shape
            raise Refusal(f"That launch was not accepted. {str(error)[:200]}") from None
        if said.get("azp", own) != own or said[DEPLOYMENT] not in platform.deployments.split():
            raise Refusal("That launch’s client ID or deployment ID is not registered here.")
        if said.get(MESSAGE) not in LAUNCHES:
            raise Refusal("That message from the LMS is no LTI 1.3 launch.")
        return said

    def signed(self, message: dict[str, Any], seconds: int) -> str:
        """A message that an LMS accepts although its clock is two minutes out."""
        issued = int(time.time()) - 120
        message |= {"iss": self.platform.client_id, "iat": issued, "exp": issued + seconds}
        return jwt.encode(message, jwt.PyJWK(self.key), "RS256", {"kid": self.key["kid"]})

    @cached(_tokens, lambda self, scope: (self.platform, scope), _lock)
    def token(self, scope: str) -> Any:
        lms = self.platform
        proof = {"sub": lms.client_id, "aud": lms.audience or lms.token_url, "jti": new_token()}
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self.signed(proof, 300),  # Canvas refuses one that lasts longer
            "scope": SCOPES[scope],
        }
        return self.session.post(lms.token_url, form).json()

    def call(
        self, scope: str, address: str, accept: str, sent: str | None = None, body: object = None
    ) -> requests.Response:
        """Gets something, or posts a `body` of the type `sent`."""
        bearer = f"Bearer {self.token(scope)['access_token']}"
        headers: Any = {"Authorization": bearer, "Accept": accept, "Content-Type": sent}
        return self.session.request("POST" if sent else "GET", address, headers=headers, json=body)

    def pages(self, scope: str, address: str, accept: str) -> Iterator[Any]:
        while address:
            answer = self.call(scope, address, accept)
            yield answer.json()
            address = answer.links.get("next", {}).get("url", "")

    @explained()
    def members(self, address: str) -> list[dict[str, Any]]:
        pages = self.pages("members", address, MEMBERS)
        return [dict(each) for page in pages for each in page["members"]]

    @explained()
    def line_item(self, address: str, assignment: Assignment) -> str:
        """The address of an assignment's column, which is made if there is none."""
        for page in self.pages("columns", address, COLUMNS):
            for column in page:
                if column.get("tag") == assignment.lineage:
                    return str(column["id"])
        return str(
            self.call("columns", address, COLUMN, COLUMN, column_for(assignment)).json()["id"]
        )

    @explained()
    def send(self, line_item: str, score: dict[str, Any]) -> None:
        path, mark, query = line_item.partition("?")
        self.call(
            "scores", f"{path.rstrip('/')}/scores{mark}{query}", "application/json", SCORE, score
        )

    def deep_link(self, launch: Launch, link: dict[str, object]) -> str:
        """The signed answer to a request for a link."""
        answer = {
            "aud": [self.platform.issuer],
            "nonce": new_token(),
            DEPLOYMENT: launch.deployment,
            MESSAGE: "LtiDeepLinkingResponse",
            f"{SPEC}/lti/claim/version": "1.3.0",
            f"{SPEC}/lti-dl/claim/content_items": [{"type": "ltiResourceLink"} | link],
            f"{SPEC}/lti-dl/claim/data": launch.choosing.get("data"),
        }
        return self.signed(answer, 720)
