"""A learning management system on loopback. The LTI side of it is lti1p3platform's."""

import threading
from functools import cache
from html import escape

from flask import Flask, jsonify, request
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from werkzeug.serving import WSGIRequestHandler, make_server

from tests.support import free_port

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
USERS = {
    "prof": ("Alan Turing", "at@example.edu", [f"{ROLE}#Instructor"]),
    "helper": (
        "Grace Hopper",
        "gh@example.edu",
        [f"{ROLE}#Instructor", f"{ROLE}/Instructor#TeachingAssistant"],
    ),
    "ada": ("Ada Lovelace", "al101@example.edu", [f"{ROLE}#Learner"]),
    "emmy": ("Emmy Noether", "en202@example.edu", [f"{ROLE}#Learner"]),
    "namesake": ("Ada Lovelace", None, [f"{ROLE}#Learner"]),
    "dean": (
        "The Dean",
        None,
        ["http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"],
    ),
}


@cache
def key_pair(name):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(True, None).decode(), key.export_to_pem().decode()


@cache
def loaded(private):
    return JWK.from_pem(private.encode())


class Registered(Registration):
    """It reads each private key once. Checking one costs far more than signing with it."""

    def get_platform_private_key(self):
        return loaded(self._platform_private_key).get_op_key("sign")

    def get_kid(self):
        return loaded(self._platform_private_key)["kid"]


class Config(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self, **_):
        return self._registration


class Asked(Request):
    def build_metadata(self, given):
        return {"form_data": {}, "get_data": {}, "json": None} | given


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Grades(AssignmentsGradesService):
    find_lineitem = update_lineitem = delete_lineitem = get_results = None

    def find_lineitems(self):
        return {"content": self.lms.columns, "has_next": False}

    def create_lineitem(self, given):
        return self.lms.add_column(given)

    def update_score(self, line_item_id, score):
        self.lms.scores[score["userId"]] = score
        return UpdateScoreStatus.SUCCESS


class Names(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(id="c1", label="ML", title="Learning")

    def get_member_data_page(self):
        rows = [
            {"user_id": k, "name": n, "email": e, "roles": r} for k, (n, e, r) in USERS.items() if e
        ]
        return {"content": rows, "has_next": False}


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class Lms:
    """It is on `localhost`, so a browser takes it for another site than 127.0.0.1."""

    def __init__(self, tool, tool_keys, port=None):
        port = port or free_port()
        self.url, self.tool = f"http://localhost:{port}", tool
        self.links, self.columns, self.scores, self.is_down = [], [], {}, False
        private, public = key_pair("lms")
        given = Registered().set_iss(self.url).set_client_id("arena").set_deployment_id("1")
        given.set_platform_private_key(private).set_platform_public_key(public)
        given.set_oidc_login_url(f"{tool}/lti/login").set_tool_key_set(tool_keys)
        given.set_launch_url(f"{tool}/lti/launch").set_deeplink_launch_url(f"{tool}/lti/launch")
        self.config = Config(registration=given)
        self.server = make_server(
            "127.0.0.1", port, self.pages(), threaded=True, request_handler=Quiet
        )
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    @property
    def settings(self):
        addresses = {f"{name}_url": f"{self.url}/{name}" for name in ("login", "token", "keys")}
        return {
            "site": self.url,
            "issuer": self.url,
            "client_id": "arena",
            "deployments": "1",
            **addresses,
        }

    def login_address(self, user, link="home"):
        """`link` is "home", "choose", or the number of a link that was chosen."""
        login = Login(None, self.config)
        login.set_lti_message_hint(str(link))
        return login.initiate_login(user)

    def launch(self, asked, **claims):
        user, link = asked["login_hint"], asked["lti_message_hint"]
        launch, (name, email, roles) = Launch(Asked({"get_data": asked}), self.config), USERS[user]
        launch.set_user_data(user, roles, name, email)
        launch.set_launch_context_claim("c1", context_title="Learning")
        launch.set_resource_link_claim(link)
        chosen = self.links[int(link)] if link.isdigit() else {}
        launch.set_custom_parameters_claim(chosen.get("custom", {}))
        launch.set_nrps(f"{self.url}/members").set_ags(f"{self.url}/columns", chosen.get("column"))
        if link == "choose":
            launch.set_dl(f"{self.url}/chosen")
        launch.set_extra_claims(claims)
        return launch.lti_launch()

    def add_column(self, given):
        self.columns.append(given | {"id": f"{self.url}/columns/{len(self.columns)}"})
        return self.columns[-1]

    def take_link(self, form):
        for link in self.config.validate_deeplinking_resp(form):
            column = self.add_column(link["lineItem"])["id"] if "lineItem" in link else None
            self.links.append(link | {"column": column})

    def service(self, kind, handler, **named):
        if self.is_down:
            return "", 503
        asked = Asked(
            {
                "method": request.method,
                "headers": request.headers,
                "json": request.get_json(True, True),
            }
        )
        service = kind(asked, self.config, self.url)
        service.lms = self
        answer = service.handle_resp(getattr(service, handler), **named)
        found = answer.result
        return jsonify(found["content"] if found and "content" in found else found), answer.code

    def pages(self):
        app = Flask(__name__)

        def login():
            sent = self.launch(request.args.to_dict())
            fields = "".join(
                f'<input name="{n}" value="{sent[n]}" hidden>' for n in ("state", "id_token")
            )
            form = f'<form method="post" action="{sent["launch_url"]}">{fields}</form>'
            return f"{form}<script>document.forms[0].submit()</script>"

        def framed(user, link):
            address = request.args.get("plain") or self.login_address(user, link)
            return f'<iframe width="900" height="520" src="{escape(address)}"></iframe>'

        views = {
            "/as/<user>/<link>": framed,
            "/login": login,
            "/keys": self.config.get_jwks,
            "/token": lambda: self.config.get_access_token(request.form),
            "/chosen": lambda: self.take_link(request.form) or "The link was added.",
            "/members": lambda: self.service(Names, "handle_get_members"),
            "/columns": lambda: self.service(
                Grades,
                "handle_get_lineitems" if request.method == "GET" else "handle_create_lineitem",
            ),
            "/columns/<at>/scores": lambda at: self.service(
                Grades, "handle_update_score", line_item_id=at
            ),
            "/scores": lambda: self.scores,
        }
        for path, view in views.items():
            app.add_url_rule(
                path, path, lambda view=view, **named: view(**named), methods=["GET", "POST"]
            )
        return app
