"""Serves a deployed REST API's AWS_PROXY integrations. It uses the API as it is
now, where AWS would use the stage's snapshot."""
import base64
import json
import re

from . import ACCOUNT, calls

from moto.apigateway.models import apigateway_backends
from moto.awslambda.models import lambda_backends
from werkzeug.wrappers import Response

PREFIX = "/_aws/execute-api/"


def route(api, path):
    """Finds the resource with the fewest parameters that matches a path."""
    for resource in sorted(api.resources.values(), key=lambda r: (r.get_path().count("+"), r.get_path().count("{"))):
        pattern = re.sub(r"\\\{(\w+)(\\\+)?\\\}", lambda m: "(?P<%s>%s)" % (m[1], ".+" if m[2] else "[^/]+"), re.escape(resource.get_path()))
        if match := re.fullmatch(pattern, path):
            return resource, match.groupdict()
    return None, None


def invoke(request):
    api_id, stage, path = (request.path[len(PREFIX):].split("/", 2) + ["", ""])[:3]
    api = next((b.apis[api_id] for _, _, b in apigateway_backends.iter_backends() if api_id in b.apis), None)
    if not api or stage not in api.stages:
        return calls.json_response({"message": "Not Found"}, 404)
    resource, parameters = route(api, "/" + path)
    method = resource and (resource.resource_methods.get(request.method) or resource.resource_methods.get("ANY"))
    if not method or not method.method_integration:
        return calls.json_response({"message": "Missing Authentication Token"}, 403)
    integration = method.method_integration
    if integration.integration_type != "AWS_PROXY":
        return calls.json_response({"message": "awslab's stand-in for LocalStack serves only AWS_PROXY integrations"}, 501)
    event = {
        "resource": resource.get_path(), "path": "/" + path, "httpMethod": request.method, "headers": dict(request.headers),
        "queryStringParameters": request.args.to_dict() or None, "pathParameters": parameters or None,
        "stageVariables": api.stages[stage].variables or None, "requestContext": {"apiId": api_id, "stage": stage, "accountId": ACCOUNT},
        "body": request.get_data(as_text=True) or None, "isBase64Encoded": False,
    }
    try:
        arn = re.search(r"functions/(.+)/invocations", integration.uri)[1]
        function = lambda_backends[ACCOUNT][arn.split(":")[3]].get_function(arn)
        answer = json.loads(function._invoke_lambda(event)[0])
        body = answer.get("body") or ""
        return Response(base64.b64decode(body) if answer.get("isBase64Encoded") else body, int(answer["statusCode"]), answer.get("headers"))
    except Exception as error:
        print("integration of %s failed: %r" % (request.path, error))
        return calls.json_response({"message": "Internal server error"}, 502)
