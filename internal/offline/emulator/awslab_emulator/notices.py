"""Gives the events that a bucket sends to a queue, topic or function the form that they have on AWS.

All their values follow from the step's clock and the bucket, so a step that runs again sends the same text. None is
random: that would shift the values which the rest of the step draws, in journals that exist.
"""
import base64
import datetime
import hashlib
import time
from urllib.parse import quote_plus

from moto.s3 import notifications

from . import ACCOUNT
from .versions import MARKED, NULL

CREATED, REMOVED = "s3:ObjectCreated:", "s3:ObjectRemoved:"
EMPTY_ETAG = hashlib.md5(b"").hexdigest()


def now():
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def request_ids(*facts):
    """Returns what stands for the id of a request, and for that of the host which served it."""
    digest = hashlib.sha384(repr((time.time(), facts)).encode()).digest()
    return digest[:8].hex().upper(), base64.b64encode(digest).decode()


def send_event(account_id, name, bucket, key, send=notifications.send_event):
    """Numbers a write or a removal once, for all its targets. The number grows even if the clock does not."""
    if bucket.notification_configuration and name.startswith((CREATED, REMOVED)):
        bucket.sequencer = max(getattr(bucket, "sequencer", 0) + 1, int(time.time() * 1e6))
    send(account_id, name, bucket, key)


def describe_object(name, bucket, key):
    fields = {"key": quote_plus(key.name, safe="/")}
    if not name.startswith(REMOVED):
        fields.update(size=key.size, eTag=key.etag.strip('"'))
    if name == MARKED:
        fields["eTag"] = EMPTY_ETAG
    if key.version_id not in (None, NULL):
        fields["versionId"] = key.version_id
    if name.startswith((CREATED, REMOVED)):
        fields["sequencer"] = "%018X" % bucket.sequencer
    return fields


def event(name, bucket, key, configuration_id):
    request_id, host_id = request_ids(bucket.name, key.name)
    return {"Records": [{
        "eventVersion": "2.1",
        "eventSource": "aws:s3",
        "awsRegion": bucket.region_name,
        "eventTime": now(),
        "eventName": name.removeprefix("s3:"),
        "userIdentity": {"principalId": "AWS:" + ACCOUNT},
        "requestParameters": {"sourceIPAddress": "127.0.0.1"},
        "responseElements": {"x-amz-request-id": request_id, "x-amz-id-2": host_id},
        "s3": {
            "s3SchemaVersion": "1.0",
            "configurationId": configuration_id,
            "bucket": {"name": bucket.name, "ownerIdentity": {"principalId": ACCOUNT}, "arn": bucket.arn},
            "object": describe_object(name, bucket, key),
        },
    }]}


def test_event(bucket_name):
    request_id, host_id = request_ids(bucket_name)
    return {
        "Service": "Amazon S3", "Event": "s3:TestEvent", "Time": now(), "Bucket": bucket_name,
        "RequestId": request_id, "HostId": host_id,
    }


def apply():
    notifications.send_event = send_event
    notifications._get_s3_event, notifications._get_test_event = event, test_event
