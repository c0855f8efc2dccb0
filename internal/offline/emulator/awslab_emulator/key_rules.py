"""What KMS refuses."""
import base64

from . import ACCOUNT
from .calls import Refusal

from moto.kms.models import kms_backends

# These need a key that is enabled.
USES = {
    "Decrypt", "Encrypt", "GenerateDataKey", "GenerateDataKeyWithoutPlaintext", "GenerateMac", "ReEncrypt", "Sign",
    "Verify", "VerifyMac",
}
ID_LENGTH = 36


def named_key(backend, name):
    """Finds a key by its id, an alias or the ARN of either. moto reports one that is missing."""
    name = name.rpartition(":")[2].removeprefix("key/")
    return next((key for key in backend.keys.values() if name == key.id or name in key.aliases), None)


def sealing_key(backend, ciphertext):
    """moto's ciphertext starts with the id of its key."""
    try:
        return backend.keys.get(base64.b64decode(ciphertext)[:ID_LENGTH].decode())
    except ValueError:
        return None


def check_state(operation, key):
    if key.key_state == "PendingDeletion" and operation in USES | {"DisableKey", "EnableKey"}:
        raise Refusal("KMSInvalidStateException", key.arn + " is pending deletion.")
    if key.key_state == "Disabled" and operation in USES:
        raise Refusal("DisabledException", key.arn + " is disabled.")


def check(call, fields):
    if call.operation == "CreateAlias" and fields.get("AliasName", "").startswith("alias/aws/"):
        raise Refusal("NotAuthorizedException", "An alias that starts with alias/aws/ is reserved.")
    if call.operation == "ScheduleKeyDeletion" and not 7 <= fields.get("PendingWindowInDays", 30) <= 30:
        raise Refusal("ValidationException", "PendingWindowInDays must be between 7 and 30.")
    backend = kms_backends[ACCOUNT][call.region]
    named = named_key(backend, fields.get("KeyId") or fields.get("DestinationKeyId") or "")
    sealing = sealing_key(backend, fields.get("CiphertextBlob", ""))
    if call.operation == "Decrypt" and named and sealing and named is not sealing:
        raise Refusal("IncorrectKeyException", "The key in the request is not the one that made the ciphertext.")
    for key in filter(None, (named, sealing)):
        check_state(call.operation, key)
