"""awslab's stand-in for LocalStack, on moto."""
import contextlib
import os
import threading

ACCOUNT = "000000000000"
# The format of the store that this release writes. It also reads all earlier ones. `awslab snapshot` asks for it.
STORE_FORMAT = 3
os.environ.update(
    MOTO_ACCOUNT_ID=ACCOUNT,
    MOTO_EC2_LOAD_DEFAULT_AMIS="false",
    S3_IGNORE_SUBDOMAIN_BUCKETNAME="true",
)

# Whatever touches moto's state holds this lock, so steps have one order and a save is never torn.
LOCK = threading.Lock()


@contextlib.contextmanager
def unlocked():
    """Lets other requests run while this one waits. A step must never do that."""
    LOCK.release()
    try:
        yield
    finally:
        LOCK.acquire()
