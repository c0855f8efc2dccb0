"""Refuses the requests that AWS refuses and moto would carry out.

This happens before a request becomes a step, so a new rule never undoes a write that a journal has acknowledged.
A rule must therefore change nothing.
"""
import json
from urllib.parse import parse_qsl
from xml.sax.saxutils import escape

from . import bucket_rules, calls, key_rules, queue_rules, topic_rules

from werkzeug.wrappers import Response


def json_fields(body):
    try:
        fields = json.loads(body)
    except ValueError:
        return None
    return fields if isinstance(fields, dict) else None


def check(call, request):
    if call.service == "s3":
        bucket_rules.check(call, request)
    elif call.service == "sns":
        topic_rules.check(call, dict(parse_qsl(call.body.decode(errors="replace"), keep_blank_values=True)))
    elif call.service == "sqs" and (fields := json_fields(call.body)):
        queue_rules.check(call, fields)
    elif call.service == "kms" and (fields := json_fields(call.body)):
        key_rules.check(call, fields)


def refuse(call, request):
    """Returns the error in the form that the service gives it, or None."""
    try:
        check(call, request)
        return None
    except calls.Refusal as refusal:
        code, message = refusal.args
    if call.service in ("sqs", "kms"):
        return calls.json_response({"__type": code, "message": message}, 400)
    error = "<Error><Code>%s</Code><Message>%s</Message></Error>" % (code, escape(message))
    if call.service == "sns":
        error = "<ErrorResponse>%s</ErrorResponse>" % error
    return Response(error, 400, mimetype="application/xml")
