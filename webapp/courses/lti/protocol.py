"""All that goes through pylti1p3. It is slow to import, so others import this when they need it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import lru_cache
from threading import Lock
from typing import Any, cast

import jwt
import requests
from cachetools import TLRUCache, TTLCache, cached
from jwcrypto.jwk import JWK
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem
from pylti1p3.names_roles import NamesRolesProvisioningService
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector

from game import Refusal
from webapp.courses.lti.claims import DEPLOYMENT, ROLES_HELD, SPEC, Launch, is_safe
from webapp.people.names import one_line
from webapp.storage import Store
from webapp.storage.courses import Platform
from webapp.storage.kept_secrets import kept_secret, read_secret

TIMEOUT, CLOCK_SKEW = 10, 300  # seconds
LAUNCHES = ("LtiResourceLinkRequest", "LtiDeepLinkingRequest")
SCORE, LINE_ITEM = (f"{SPEC}/lti-ags/scope/{name}" for name in ("score", "lineitem"))

_tokens = TLRUCache[str, tuple[str, float]](1000, lambda _, token, now: now + token[1] - 30)
_lock = Lock()


class Unreachable(Refusal):
    """Raised when the fault is with the LMS, and not with one student's score."""


class Session(requests.Session):
    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        # This is also called for each redirect.
        if not is_safe(request.url or ""):
            raise requests.RequestException("an address is not https")
        options["timeout"] = TIMEOUT
        return super().send(request, **options)


class Connector(ServiceConnector):
    def encode_jwt(self, message: dict[str, Any], private_key: str, headers: Any) -> str:
        """Sign a request for a token that an LMS accepts although its clock is two minutes out."""
        issued = message["iat"] - 120  # Canvas refuses one that is five minutes old
        lasting = {"iat": issued, "exp": issued + 300}
        return super().encode_jwt(message | lasting, private_key, headers)

    def _scope_key(self, scopes: Any) -> str:
        return f"{self._registration.get_client_id()} {super()._scope_key(scopes)}"

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        with _lock:
            return _tokens.get(scope_key, (None,))[0]

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        with _lock:
            _tokens[scope_key] = access_token, float(expires_in)


@cached(TTLCache(100, 300), lock=Lock())
def key_at(address: str, key_id: str) -> Any:
    """An LMS's public key, kept while a class launches."""
    return jwt.PyJWKSet.from_dict(latest_keys_at(address))[key_id].key


@cached(TTLCache(100, 1), lock=Lock())
def latest_keys_at(address: str) -> Any:
    answer = Session().get(address)
    answer.raise_for_status()
    return answer.json()


@lru_cache(maxsize=4)
def key_pair(store: Store) -> tuple[str, str]:
    """This server's private and public keys, which are made at their first use."""
    private = store.fetch(read_secret, "lti") or store.write(
        kept_secret, "lti", JWK.generate(kty="RSA", size=2048).export_to_pem(True, None).decode()
    )
    return private, JWK.from_pem(private.encode()).export_to_pem().decode()


def public_keys(store: Store) -> dict[str, object]:
    return {"keys": [Registration.get_jwk(key_pair(store)[1])]}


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
    """Turn a failed call to the LMS into a refusal.

    No message repeats an address, which may hold a token.
    """
    try:
        yield
    except LtiServiceException as error:
        status = error.response.status_code
        if status == 401:
            with _lock:
                _tokens.clear()
        is_about_one = (
            400 <= status < 500 and status not in (401, 403, 429) and "token" not in str(error)[:80]
        )
        raise (Refusal if is_about_one else Unreachable)(
            f"The LMS answered with the error {status}: “{reason_in(error.response)}”."
        ) from None
    except requests.RequestException:
        raise Unreachable("The LMS could not be reached.") from None
    except (LtiException, LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f" {error}" if isinstance(error, LtiException) else ""
        raise Unreachable(f"The LMS’s message was not accepted.{cause[:200]}") from None


class Client:
    """This server's side of one registration."""

    def __init__(self, store: Store, platform: Platform) -> None:
        private, public = key_pair(store)
        self.platform = platform
        self.registration = (
            Registration()
            .set_issuer(platform.issuer)
            .set_client_id(platform.client_id)
            .set_auth_token_url(platform.token_url)
            .set_auth_audience(platform.audience)
            .set_tool_private_key(private)
            .set_tool_public_key(public)
        )
        self.connector = Connector(self.registration, Session())

    def verified(self, id_token: str) -> dict[str, Any]:
        """A launch's claims. pylti1p3's own check needs cookies, which a frame may not have."""
        platform, own = self.platform, self.platform.client_id
        try:
            claims = jwt.decode(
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
        if claims.get("azp", own) != own or claims[DEPLOYMENT] not in platform.deployments.split():
            raise Refusal("That launch’s client ID or deployment ID is not registered here.")
        if claims.get(f"{SPEC}/lti/claim/message_type") not in LAUNCHES:
            raise Refusal("That message from the LMS is no LTI 1.3 launch.")
        return claims

    def members(self, address: str) -> list[dict[str, Any]]:
        with explained():
            service = NamesRolesProvisioningService(
                self.connector, {"context_memberships_url": address}
            )
            return [dict(each) for each in service.get_members()]

    def line_item(self, address: str, lineage: str, title: str, out_of: float) -> str:
        """The address of an assignment's column, which is made if there is none."""
        service = AssignmentsGradesService(
            self.connector, cast(Any, {"scope": [LINE_ITEM], "lineitems": address})
        )
        with explained():
            return str(service.find_or_create_lineitem(column(lineage, title, out_of)).get_id())

    def send(self, line_item: str, user: str, score: dict[str, Any]) -> None:
        """Post a score. An LMS refuses a timestamp before its last, so that is always now."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        grade = Grade().set_user_id(user).set_timestamp(now).set_extra_claims(score)
        service = AssignmentsGradesService(
            self.connector, cast(Any, {"scope": [SCORE], "lineitem": line_item})
        )
        with explained():
            service.put_grade(grade)

    def deep_link(
        self, launch: Launch, url: str, title: str, custom: dict[str, str], out_of: float
    ) -> str:
        """The signed answer to a request for a link."""
        link = DeepLinkResource().set_url(url).set_title(title).set_custom_params(custom)
        if out_of:
            link.set_lineitem(column(custom["assignment"], title, out_of))
        answer = DeepLink(self.registration, launch.deployment, cast(Any, launch.choosing))
        return answer.get_response_jwt([link])


def column(lineage: str, title: str, out_of: float) -> LineItem:
    return (
        LineItem()
        .set_tag(lineage)
        .set_resource_id(lineage)
        .set_label(title)
        .set_score_maximum(out_of)
    )
