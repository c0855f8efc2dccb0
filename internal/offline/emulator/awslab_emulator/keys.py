"""Makes moto's KMS name and describe keys as AWS does."""
from moto.kms.models import RESERVED_ALIASES, KmsBackend


def default_key(backend, alias, generate=KmsBackend._generate_default_keys):
    """moto calls the key of an alias such as alias/aws/dynamodb the customer's, and import would offer it."""
    key_id = generate(backend, alias)
    if key_id:
        backend.keys[key_id].key_manager = "AWS"
    return key_id


def create_key(backend, policy, key_usage, *args, create=KmsBackend.create_key, **kwargs):
    """moto lacks AWS's default use of a key."""
    return create(backend, policy, key_usage or "ENCRYPT_DECRYPT", *args, **kwargs)


def with_key_arn(method):
    """moto finds the key only by its id, where AWS also takes its ARN."""

    def wrapper(backend, key_id, *args):
        return method(backend, backend.get_key_id(key_id), *args)

    return wrapper


def apply():
    KmsBackend._generate_default_keys = default_key
    for name in ("enable_key", "disable_key", "schedule_key_deletion", "cancel_key_deletion"):
        setattr(KmsBackend, name, with_key_arn(getattr(KmsBackend, name)))
    KmsBackend.create_key = create_key
    RESERVED_ALIASES.extend(["alias/aws/kinesis", "alias/aws/sns", "alias/aws/sqs"])
