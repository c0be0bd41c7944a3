"""The web application and the command line. `webapp.server.app.create_app` builds the first."""
