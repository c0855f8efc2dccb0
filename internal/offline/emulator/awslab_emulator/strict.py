"""Makes moto refuse and report what AWS or the real LocalStack does, so that a lab shows the same faults."""
import json

from . import ACCOUNT, calls

from moto.apigateway.models import apigateway_backends
from moto.s3.models import s3_backends


def show_blocked_encryption(request, response):
    """AWS blocks SSE-C on a new bucket, and says so even if the rule that was written does not."""
    rule = s3_backends[ACCOUNT]["aws"].get_bucket_encryption(request.path.strip("/"))["Rule"]
    types = (rule.get("BlockedEncryptionTypes") or {}).get("EncryptionType") or "SSE-C"
    blocked = "".join("<EncryptionType>%s</EncryptionType>" % t for t in ([types] if isinstance(types, str) else types))
    ending = "<BlockedEncryptionTypes>%s</BlockedEncryptionTypes></Rule>" % blocked
    response.set_data(response.get_data(as_text=True).replace("</Rule>", ending))


def api_tags(call, request):
    """LocalStack 4.14 keeps a REST API's later tags apart, and never returns them with the API."""
    parts = request.path.split("::/restapis/")[1].split("/")
    api = apigateway_backends[ACCOUNT][call.region].apis.get(parts[0])
    target = api.stages.get(parts[-1]) if api and len(parts) > 1 else api
    if not target:
        return calls.json_response({"__type": "NotFoundException", "message": "Invalid resource identifier specified"}, 404)
    field = "later_tags" if target is api else "tags"
    tags = {**(getattr(target, field, None) or {}), **json.loads(call.body or "{}").get("tags", {})}
    setattr(target, field, {key: value for key, value in tags.items() if key not in request.args.getlist("tagKeys")})
    return calls.json_response({"tags": getattr(target, field)})
