"""What S3 refuses."""
import base64
import hashlib
import json
import re
import zlib
from xml.etree import ElementTree

from .calls import Refusal

from moto.sns.models import sns_backends
from moto.sqs.models import sqs_backends

NAME = re.compile(r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]")
ADDRESS = re.compile(r"\d+\.\d+\.\d+\.\d+")
MAX_KEY_BYTES = 1024
DIGESTS = {
    "Content-MD5": lambda body: hashlib.md5(body).digest(),
    "x-amz-checksum-crc32": lambda body: zlib.crc32(body).to_bytes(4),
    "x-amz-checksum-sha1": lambda body: hashlib.sha1(body).digest(),
    "x-amz-checksum-sha256": lambda body: hashlib.sha256(body).digest(),
}


def check_digests(request, body):
    # A body in chunks has more than the object.
    if "x-amz-decoded-content-length" in request.headers:
        return
    for header, digest in DIGESTS.items():
        if header in request.headers and request.headers[header] != base64.b64encode(digest(body)).decode():
            raise Refusal("BadDigest", "The %s you specified did not match what was received." % header)


def check_policy(body):
    try:
        json.loads(body)["Statement"]
    except (ValueError, KeyError, TypeError):
        raise Refusal("MalformedPolicy", "A policy must be a JSON object that has a Statement.") from None


def exists(arn):
    """Says whether there is a queue or a topic with this ARN."""
    queues = (queue.queue_arn for _, _, backend in sqs_backends.iter_backends() for queue in backend.queues.values())
    return arn in queues or any(arn in backend.topics for _, _, backend in sns_backends.iter_backends())


def check_destinations(request, body):
    if request.headers.get("x-amz-skip-destination-validation", "").lower() == "true":
        return
    try:
        configuration = ElementTree.fromstring(body)
    except ElementTree.ParseError:
        raise Refusal("MalformedXML", "The XML you provided was not well-formed.") from None
    for target in configuration.findall("*/{*}Queue") + configuration.findall("*/{*}Topic"):
        if not exists(target.text):
            message = "Unable to validate the following destination configurations: %s does not exist" % target.text
            raise Refusal("InvalidArgument", message)


def check(call, request):
    bucket, _, key = request.path[1:].partition("/")
    if call.operation == "CreateBucket" and (not NAME.fullmatch(bucket) or ".." in bucket or ADDRESS.fullmatch(bucket)):
        raise Refusal("InvalidBucketName", "The specified bucket is not valid.")
    if len(key.encode()) > MAX_KEY_BYTES:
        raise Refusal("KeyTooLongError", "Your key is too long")
    if call.operation in ("PutObject", "UploadPart"):
        check_digests(request, call.body)
    if call.operation == "PutBucketPolicy":
        check_policy(call.body)
    if call.operation == "PutBucketNotificationConfiguration":
        check_destinations(request, call.body)
