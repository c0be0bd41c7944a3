"""The lab: learners compared on scripted, real and uploaded rounds."""

from webapp.lab import uploads
from webapp.lab.routes import blueprint

__all__ = ["blueprint"]

blueprint.register_blueprint(uploads.blueprint)
