"""Makes every change to moto's state a step, which does exactly the same when it is run again.

A step holds the lock from start to end. Its clock stands still, its random values come from a seed, and it keeps
whatever else it cannot make twice. So the last save and the steps since then are the whole state.
"""
import ctypes
import dataclasses
import datetime
import functools
import gc
import os
import random
import threading
import time

import requests
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from moto.core import base_backend
from moto.dynamodb.models import TableExport, TableImport
from moto.ec2.models import key_pairs
from moto.eks import models as eks
from moto.moto_api._internal import mock_random
from moto.sns.models import Subscription

real_time, real_urandom = time.time, os.urandom
# The functions that a step may name.
FUNCTIONS = {}


class Running(threading.local):
    step = None
    # The step's random bytes, and those of its kept values that it has not yet used again.
    dice = unused = None


running = Running()


@dataclasses.dataclass
class Step:
    name: str
    args: tuple
    time: float = dataclasses.field(default_factory=real_time)
    seed: bytes = dataclasses.field(default_factory=lambda: real_urandom(32))
    kept: list = dataclasses.field(default_factory=list)

    def run(self):
        mock_random.seed(self.seed)
        running.step, running.dice, running.unused = self, random.Random(self.seed[::-1]), list(self.kept)
        try:
            return FUNCTIONS[self.name](*self.args)
        finally:
            running.step = None


def run_unrecorded(step, _read_only):
    return step.run()


# The server puts its journal here.
run = run_unrecorded


def step(function):
    """Makes each call of a function a step, or a part of the one that is running. Its arguments must be plain data."""
    FUNCTIONS[function.__name__] = function

    def wrapper(*args, read_only=False):
        if running.step:
            return function(*args)
        return run(Step(function.__name__, args), read_only)

    return wrapper


def kept(function):
    """Keeps a function's result with the step, which uses that when it runs again."""

    def wrapper(*args, **kwargs):
        current = running.step
        if not current:
            return function(*args, **kwargs)
        if running.unused:
            return running.unused.pop(0)
        running.step = None
        try:
            current.kept.append(function(*args, **kwargs))
        finally:
            running.step = current
        return current.kept[-1]

    return wrapper


@kept
def try_request(*args, send=requests.Session.request, **kwargs):
    try:
        return send(*args, **kwargs)
    except requests.RequestException as error:
        return str(error)


def request_once(*args, **kwargs):
    """A topic's HTTP subscriber must not get its messages again at each recovery."""
    answer = try_request(*args, **kwargs)
    if isinstance(answer, str):
        raise requests.ConnectionError(answer)
    return answer


def signing_key(subscription):
    """moto has the key in a cache, which no save would hold."""
    backend = subscription.topic.sns_backend
    if not hasattr(backend, "signing_key"):
        backend.signing_key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    return backend.signing_key


def set_clock():
    time.time = lambda: running.step.time if running.step else real_time()
    # datetime is written in C, and reads the system's clock. A subclass would end up in every saved time.
    methods = gc.get_referents(vars(datetime.datetime))[0]
    methods["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(time.time(), tz))
    methods["utcnow"] = classmethod(lambda cls: cls.now(datetime.UTC).replace(tzinfo=None))
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(datetime.datetime))


def apply():
    set_clock()
    os.urandom = lambda size: running.dice.randbytes(size) if running.step else real_urandom(size)
    # A process makes these ids at its first use of a service, which need not fall in the same step again.
    base_backend.uuid4 = functools.partial(real_urandom, 16)
    # moto draws parts of these as it is imported.
    eks.ISSUER_TEMPLATE = "https://oidc.eks.{region}.amazonaws.com/id/STANDIN000"
    eks.ENDPOINT_TEMPLATE = "https://standin.lab.{region}.eks.amazonaws.com/"
    rsa.generate_private_key, ec.generate_private_key = kept(rsa.generate_private_key), kept(ec.generate_private_key)
    key_pairs.random_ed25519_key_pair = kept(key_pairs.random_ed25519_key_pair)
    Subscription.private_key = signing_key
    requests.Session.request = request_once
    # moto would change the state from threads of their own.
    TableExport.start, TableImport.start = TableExport.run, TableImport.run
