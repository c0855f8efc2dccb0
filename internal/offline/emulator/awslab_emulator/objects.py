"""Keeps the content of large S3 objects in files, so that neither memory nor a save grows with them."""
import base64
import hashlib
import io
import os
import uuid
import zlib

from awscrt import checksums
from moto.s3 import models, responses
from moto.s3.models import FakeKey, FakeMultipart
from werkzeug.wrappers import Response

# moto holds an object in memory while it reads or writes it, and the pod's default limit is 2 GiB.
LIMIT = 512 << 20
# Smaller objects stay in the store itself.
INLINE = 64 << 10

folder = None
# named has the files that the store being written refers to.
named = set()


class Content:
    """Takes the place of the buffer in which moto keeps an object. A file is written once, and never changed."""

    def __init__(self, name):
        self.name, self.position = name, 0

    def seek(self, position):
        self.position = position

    def read(self, size=-1):
        with open(os.path.join(folder, self.name), "rb") as file:
            file.seek(self.position)
            data = file.read(size)
        self.position += len(data)
        return data

    def close(self):
        pass


def set_value(key, value):
    value = value.encode() if isinstance(value, str) else value
    key.contentsize = len(value)
    if len(value) <= INLINE:
        key._value_buffer = io.BytesIO(value)
        return
    key._value_buffer = Content(uuid.uuid4().hex)
    with open(os.path.join(folder, key._value_buffer.name), "wb") as file:
        file.write(value)
        file.flush()
        os.fsync(file.fileno())


def get_state(key, inline=FakeKey.__getstate__):
    if not isinstance(key._value_buffer, Content):
        return inline(key)
    named.add(key._value_buffer.name)
    state = {name: value for name, value in vars(key).items() if name not in ("_value_buffer", "lock")}
    return {**state, "value": b"", "file": (key._value_buffer.name, key.contentsize)}


def set_state(key, state, inline=FakeKey.__setstate__):
    file = state.pop("file", None)
    inline(key, state)
    if file:
        key._value_buffer, key.contentsize = Content(file[0]), file[1]


def files():
    return set(os.listdir(folder))


def remove_unnamed(names):
    """Deletes those of the files that the store which was just written does not refer to."""
    for name in names - named:
        os.remove(os.path.join(folder, name))


def checksum(body, algorithm, encode_base64=True):
    """moto would give CRC32 for CRC32C, and SHA-256 for CRC64NVME, which the AWS CLI uses."""
    if algorithm in ("SHA1", "SHA256"):
        digest = hashlib.new(algorithm, body).digest()
    elif algorithm == "CRC64NVME":
        digest = checksums.crc64nvme(body).to_bytes(8, "big")
    else:
        digest = (checksums.crc32c if algorithm == "CRC32C" else zlib.crc32)(body).to_bytes(4, "big")
    return base64.b64encode(digest) if encode_base64 else digest


def complete(upload, body, join=FakeMultipart.complete):
    value, etag, _ = join(upload, body)
    # The object has the content now, so its parts need keep only their ETags.
    for part in upload.parts.values():
        part.etag
        part._value_buffer = io.BytesIO()
    algorithm = upload.metadata.get("x-amz-checksum-algorithm")
    return value, etag, algorithm and checksum(value, algorithm).decode()


def repair_checksum(key):
    """moto gave an object made of parts the checksum of their checksums, as if it were that of the
    content, and clients then refused the object. A store of format 1 can hold such a value."""
    if key.multipart and key.checksum_algorithm:
        key.checksum_value = checksum(key.value, key.checksum_algorithm).decode()
    for part in key.multipart.parts.values() if key.multipart else []:
        part._value_buffer = io.BytesIO()


def decode_chunks(_response, body):
    """moto's own takes time by the square of the size."""
    source, chunks = io.BytesIO(body), io.BytesIO()
    while body and (size := int(source.readline().strip(), 16)):
        chunks.write(source.read(size))
        source.readline()
    return chunks.getvalue()


def too_large(size):
    if size <= LIMIT:
        return None
    message = "awslab's stand-in for LocalStack takes objects of up to %d MiB" % (LIMIT >> 20)
    return Response("<Error><Code>EntityTooLarge</Code><Message>%s</Message></Error>" % message, 400, mimetype="text/xml")


def refuse_large_request(request):
    """Answers before the body is read."""
    return too_large(request.headers.get("x-amz-decoded-content-length", request.content_length or 0, int))


def refuse_large_upload(backend, request):
    """Counts the parts of an upload so far, so that the one which crosses the limit is refused."""
    bucket = backend.buckets.get(request.path.split("/")[1])
    upload = bucket and bucket.multiparts.get(request.args.get("uploadId"))
    if not upload:
        return None
    number = request.args.get("partNumber", 0, int)
    size = request.headers.get("x-amz-decoded-content-length", request.content_length or 0, int) if number else 0
    return too_large(size + sum(part.contentsize for n, part in upload.parts.items() if n != number))


def apply(directory):
    global folder
    folder = os.path.join(directory, "objects")
    os.makedirs(folder, exist_ok=True)
    FakeKey.value = FakeKey.value.setter(set_value)
    FakeKey.__getstate__, FakeKey.__setstate__ = get_state, set_state
    FakeMultipart.complete = complete
    models.compute_checksum = responses.compute_checksum = checksum
    responses.S3Response._handle_encoded_body = decode_chunks
