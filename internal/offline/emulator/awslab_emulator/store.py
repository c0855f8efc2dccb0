"""Saves all of moto's backends in one file, replaced atomically. Large objects have files of their own."""
import collections
import importlib
import os
import pathlib
import pickle
import threading
import weakref

from . import STORE_FORMAT, objects

import cloudpickle
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from moto.core.base_backend import BackendDict
from moto.dynamodb.models.dynamo_type import LimitedSizeDict
from moto.ec2.models import vpcs
from moto.logs.models import LogEvent, LogStream
from moto.s3.models import S3Backend
from moto.s3.utils import _VersionedKeyStore
from moto.ssm.models import ParameterDict, SimpleSystemManagerBackend

# A store with another header is never read, and never overwritten.
HEADER = b"awslab emulator store, format %d\n" % STORE_FORMAT
# That format has only the backends, and no journal.
FORMAT_2 = b"awslab emulator store, format 2\n"
# That one also has every object in the store itself.
FORMAT_1 = b"awslab emulator store, format 1\n"
# What moto keeps outside its backends, and cannot make again from them.
GLOBALS = {"_event_id": LogEvent, "_log_ids": LogStream, "DEFAULT_VPC_ENDPOINT_SERVICES": vpcs}


def new_lock():
    return threading.Lock()


def load_key(data):
    return serialization.load_der_private_key(data, None, unsafe_skip_rsa_key_validation=True)


def new_default_dict(kind, factory):
    made = kind.__new__(kind)
    made.default_factory = factory
    return made


class Pickler(cloudpickle.Pickler):
    def reducer_override(self, value):
        if isinstance(value, threading.Condition):
            return threading.Condition, ()
        if isinstance(value, type(threading.RLock())):
            return threading.RLock, ()
        if isinstance(value, type(threading.Lock())):
            return new_lock, ()
        if isinstance(value, weakref.WeakValueDictionary):
            return weakref.WeakValueDictionary, (), None, None, iter(list(value.items()))
        if isinstance(value, collections.defaultdict) and type(value) is not collections.defaultdict:
            # By default its class would be called with the factory, and its attributes dropped.
            items = iter(list(dict.items(value)))
            return new_default_dict, (type(value), value.default_factory), vars(value), None, items
        if isinstance(value, _VersionedKeyStore):
            # By default only each key's latest version would be saved. Setting a key adds a version to it.
            pairs = ((name, version) for name, versions in dict.items(value) for version in versions)
            return _VersionedKeyStore, (), None, None, pairs
        if isinstance(value, (rsa.RSAPrivateKey, ec.EllipticCurvePrivateKey)):
            form = serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            return load_key, (value.private_bytes(*form),)
        return super().reducer_override(value)


def sync_folder(path):
    """Makes a new name in a folder outlast a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write(path, next_journal):
    backends = [entry for service in BackendDict._instances for entry in service.iter_backends()]
    values = {name: getattr(owner, name) for name, owner in GLOBALS.items()}
    objects.named.clear()
    try:
        with open(path + ".new", "wb") as file:
            file.write(HEADER)
            Pickler(file).dump((next_journal, backends, values))
            file.flush()
            os.fsync(file.fileno())
        sync_folder(objects.folder)
        os.replace(path + ".new", path)
    finally:
        # On a full disk, half a store would take the journal's room.
        pathlib.Path(path + ".new").unlink(missing_ok=True)
    sync_folder(os.path.dirname(path))


class Format1Unpickler(pickle.Unpickler):
    def find_class(self, module, name):
        """That format calls this class with the wrong arguments."""
        found = super().find_class(module, name)
        return collections.defaultdict if found is ParameterDict else found


def migrate(backend):
    """Repairs a backend of format 1."""
    if isinstance(backend, SimpleSystemManagerBackend):
        saved, backend._parameters = backend._parameters, ParameterDict(backend.account_id, backend.region_name)
        backend._parameters.update(saved)
    if isinstance(backend, S3Backend):
        for bucket in backend.buckets.values():
            for _, versions in bucket.keys.lists():
                for key in filter(lambda version: isinstance(version, objects.FakeKey), versions):
                    objects.repair_checksum(key)


def load(unpickler):
    # moto would check each item's size again, and refuse one that an update of a nested field had made too large.
    check, LimitedSizeDict.__setitem__ = LimitedSizeDict.__setitem__, dict.__setitem__
    try:
        return unpickler.load()
    finally:
        LimitedSizeDict.__setitem__ = check


def restore(account, region, backend):
    module = importlib.import_module(type(backend).__module__)
    service = next(d for d in vars(module).values() if isinstance(d, BackendDict) and d.backend is type(backend))
    service[account][region] = backend
    # S3 keeps an index of owners outside its backends, and EC2 one of the regions that can be peers.
    if service.service_name == "s3":
        service.bucket_accounts.update(dict.fromkeys(backend.buckets, (region, account)))
    if service.service_name == "ec2":
        for index in (backend.vpc_refs, backend.vpc_pcx_refs, backend.backend_refs):
            index[type(backend)].add(weakref.ref(backend))


def read(path):
    """Gives moto the saved state. Returns the number of the journal that follows it, or 0 if none can."""
    if not os.path.exists(path):
        return 0
    with open(path, "rb") as file:
        header = file.readline(100)
        if header not in (HEADER, FORMAT_2, FORMAT_1):
            raise ValueError("its format is unknown")
        content = load(Format1Unpickler(file) if header == FORMAT_1 else pickle.Unpickler(file))
    next_journal, backends, values = content if header == HEADER else (0, content, {})
    for name, value in values.items():
        setattr(GLOBALS[name], name, value)
    for account, region, backend in backends:
        restore(account, region, backend)
        if header == FORMAT_1:
            migrate(backend)
    return next_journal
