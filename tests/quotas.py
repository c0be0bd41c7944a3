"""Smaller quotas, so that a test can reach them."""

from functools import partial

from webapp.web import quotas


def lower_quota(monkeypatch, charge, **limits):
    usual = getattr(quotas, charge)
    monkeypatch.setattr(quotas, charge, partial(usual.func, usual.args[0]._replace(**limits)))
