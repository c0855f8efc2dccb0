"""Gives S3's versions, delete markers and null versions the rules that they have on AWS.

moto treats a bucket whose versioning is suspended as one that never had any, and so loses versions or fails on them.
"""
import html
import re
import types
from urllib.parse import quote

from moto.moto_api._internal import mock_random
from moto.s3 import notifications
from moto.s3.exceptions import AccessDeniedByLock, MethodNotAllowed
from moto.s3.models import FakeDeleteMarker, FakeKey, S3Backend
from moto.s3.responses import S3Response

# The id of the one version that a key may have from a time when versioning was not enabled.
NULL = "null"
REMOVED = notifications.S3NotificationEvent.OBJECT_REMOVED_DELETE_EVENT
MARKED = notifications.S3NotificationEvent.OBJECT_REMOVED_DELETE_MARKER_CREATED_EVENT


def is_marker(version):
    return isinstance(version, FakeDeleteMarker)


def others(bucket, name, version_id):
    """Lists a key's versions but one, the oldest first."""
    return [version for version in bucket.keys.getlist(name, []) if version.version_id != version_id]


def put_object(backend, bucket_name, key_name, *args, put=S3Backend.put_object, **kwargs):
    """A new null version replaces only the old null version."""
    bucket = backend.get_bucket(bucket_name)
    kept = others(bucket, key_name, NULL)
    key = put(backend, bucket_name, key_name, *args, **kwargs)
    if key.version_id == NULL:
        bucket.keys.setlist(key_name, kept + [key])
    return key


def add_marker(backend, bucket, name):
    # moto's marker would hold on to the version below it, and to its content.
    marker = FakeDeleteMarker(types.SimpleNamespace(name=name))
    marker._version_id = str(mock_random.uuid4()) if bucket.is_versioned else NULL
    bucket.keys.setlist(name, others(bucket, name, marker.version_id) + [marker])
    notifications.send_event(backend.account_id, MARKED, bucket, marker)
    return marker


def remove_version(backend, bucket, name, version_id, bypass):
    """Returns the version, or None if there was none."""
    version = backend.get_object(bucket.name, name, version_id, return_delete_marker=True)
    if not version:
        return None
    if not is_marker(version):
        if version.is_locked(governance_bypass=bypass):
            raise AccessDeniedByLock
        backend.tagger.delete_all_tags_for_resource(version.arn)
    bucket.keys.setlist(name, others(bucket, name, version_id))
    if not bucket.keys.getlist(name):
        del bucket.keys[name]
    notifications.send_event(backend.account_id, REMOVED, bucket, version)
    return version


def delete_object(backend, bucket_name, key_name, version_id=None, bypass=False):
    """Returns whether anything changed, and the answer's headers."""
    bucket = backend.get_bucket(bucket_name)
    if bucket.versioning_status and not version_id:
        return True, {"version-id": add_marker(backend, bucket, key_name).version_id, "delete-marker": "true"}
    version = remove_version(backend, bucket, key_name, version_id or NULL, bypass)
    headers = {"version-id": version_id} if version_id else {}
    if is_marker(version):
        headers["delete-marker"] = "true"
    return bool(version), headers


def delete_objects(backend, bucket_name, objects, bypass_retention=False):
    """Returns the key, version and delete marker of each that was deleted, and the keys that are locked."""
    deleted, locked = [], []
    for entry in objects:
        name, version_id = entry["Key"], entry.get("VersionId")
        try:
            _, headers = delete_object(backend, bucket_name, name, version_id, bypass_retention)
            deleted.append((name, version_id, headers["version-id"] if "delete-marker" in headers else None))
        except AccessDeniedByLock:
            locked.append(name)
    return deleted, locked


def entries(bucket, prefix, delimiter, key_marker, version_id_marker):
    """Yields what follows the markers, in S3's order: a key and each version, or a common prefix and None."""
    last_folder = key_marker
    for name in sorted(name for name in bucket.keys if name.startswith(prefix) and name >= key_marker):
        if delimiter and delimiter in name[len(prefix):]:
            folder = name[:name.index(delimiter, len(prefix)) + len(delimiter)]
            if folder != last_folder:
                yield folder, None
            last_folder = folder
            continue
        versions = bucket.keys.getlist(name)[::-1]
        ids = [version.version_id for version in versions]
        if name == key_marker and not version_id_marker:
            continue
        # A client that empties a bucket has deleted the marker's version by now, and needs all that is left.
        start = ids.index(version_id_marker) + 1 if name == key_marker and version_id_marker in ids else 0
        for version in versions[start:]:
            version.is_latest = version is versions[0]
            yield name, version


def list_versions(
        backend, bucket_name, delimiter=None, key_marker=None, max_keys=1000, prefix="", version_id_marker=None):
    """Returns a page's versions, common prefixes and delete markers, and the two markers of the next page."""
    page, next_markers = [], (None, None)
    for entry in entries(backend.get_bucket(bucket_name), prefix, delimiter, key_marker or "", version_id_marker):
        if len(page) == max_keys:
            name, version = page[-1] if page else (None, None)
            next_markers = name, version and version.version_id
            break
        page.append(entry)
    keys = [version for _, version in page if isinstance(version, FakeKey)]
    folders = [name for name, version in page if not version]
    return keys, folders, [version for _, version in page if is_marker(version)], *next_markers


def encode_names(response):
    """moto ignores the encoding that a list of versions is asked for in."""
    names = r"(<(?:Key|KeyMarker|NextKeyMarker|Prefix|Delimiter)>)([^<]*)"
    text = re.sub(names, lambda match: match[1] + quote(html.unescape(match[2])), response.get_data(as_text=True))
    response.set_data(text.replace("</Name>", "</Name><EncodingType>url</EncodingType>", 1))


def list_objects(backend, bucket, *args, list_all=S3Backend.list_objects, **kwargs):
    """moto would list a common prefix that has only delete markers under it."""
    current = {name: version for name, version in bucket.keys.items() if not is_marker(version)}
    return list_all(backend, types.SimpleNamespace(keys=current), *args, **kwargs)


def head_object(response, bucket_name, query, *args, head=S3Response.head_object, **kwargs):
    """moto takes a version's id only while versioning is enabled."""
    if "versionId" not in query:
        return head(response, bucket_name, query, *args, **kwargs)
    bucket = response.backend.get_bucket(bucket_name)
    status = bucket.versioning_status
    if status or query["versionId"] == [NULL]:
        bucket.versioning_status = "Enabled"
    try:
        return head(response, bucket_name, query, *args, **kwargs)
    finally:
        bucket.versioning_status = status


def get_object(response, get=S3Response.get_object):
    """moto would say that a delete marker does not exist."""
    version_id = response.querystring.get("versionId", [None])[0]
    name = response.parse_key_name()
    version = response.backend.get_object(response.bucket_name, name, version_id, return_delete_marker=True)
    if version_id and is_marker(version):
        raise MethodNotAllowed()
    return get(response)


def apply():
    # moto closes the buffers of versions that put_object then keeps. No buffer here needs closing.
    FakeKey.dispose = lambda *_, **__: None
    # A notification has these.
    FakeDeleteMarker.etag, FakeDeleteMarker.size = "", 0
    S3Backend.put_object, S3Backend.delete_object, S3Backend.delete_objects = put_object, delete_object, delete_objects
    S3Backend.list_object_versions, S3Backend.list_objects = list_versions, list_objects
    S3Response.head_object, S3Response.get_object = head_object, get_object
