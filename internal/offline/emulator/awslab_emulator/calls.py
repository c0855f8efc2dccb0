"""Names the AWS operation of a request, as LocalStack's log does."""
import collections
import functools
import io
import json
import re
from urllib.parse import parse_qs, urlsplit

import botocore.session
from werkzeug.wrappers import Response

Call = collections.namedtuple("Call", "service operation region body")
SCOPE = re.compile(r"Credential=[^/]+/\d+/([^/]+)/([^/]+)/")


class Refusal(Exception):
    """Has the code and the message with which AWS refuses a request."""


def json_response(value, status=200):
    return Response(json.dumps(value), status, mimetype="application/json")


@functools.cache
def routes(service):
    """Lists a REST service's operations, the most specific first."""
    model = botocore.session.get_session().get_service_model(service)
    found = []
    for operation in map(model.operation_model, model.operation_names):
        if operation.deprecated:
            continue
        uri = urlsplit(operation.http["requestUri"])
        pattern = re.sub(r"\{\w+\}", "[^/]+", re.sub(r"\{\w+\+\}", ".+", uri.path)).rstrip("/") + "/?"
        needs = {key: values[0] for key, values in parse_qs(uri.query, keep_blank_values=True).items()}
        shape = operation.input_shape
        for name in shape.required_members if shape else []:
            wire = shape.members[name].serialization
            if wire.get("location") in ("querystring", "header"):
                needs[wire["name"]] = ""
        found.append((operation.http["method"], re.compile(pattern, re.S), needs, operation.name))
    return sorted(found, key=lambda route: -len(route[2]))


def identify(request):
    body = request.get_data()
    # moto reads the body again.
    request.environ.update({"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))})
    request.environ.pop("HTTP_TRANSFER_ENCODING", None)
    scope = SCOPE.search(request.headers.get("Authorization", ""))
    region, service = scope.groups() if scope else ("us-east-1", "s3")
    path = urlsplit("//host" + request.environ["RAW_URI"]).path
    if service == "s3" and path.startswith("/v20180820/"):
        service = "s3control"
    operation = request.headers.get("X-Amz-Target", "").rpartition(".")[2]
    if not operation and service in ("s3", "s3control", "lambda", "apigateway", "eks", "route53"):
        for method, pattern, needs, name in routes(service):
            given = lambda key, value: (key in request.args or key in request.headers) and value in ("", request.args.get(key))
            if method == request.method and pattern.fullmatch(path) and all(given(*need) for need in needs.items()):
                operation = name
                break
    elif not operation:
        operation = parse_qs(body.decode(errors="replace")).get("Action", [""])[0]
    return Call(service, operation or request.method, region, body)
