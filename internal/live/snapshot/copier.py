"""Copies a volume to or from a gzipped tar stream. Its arguments are a verb, a folder, and the names to leave alone."""
import gzip
import os
import shutil
import signal
import sys
import tarfile

verb, folder, *not_data = sys.argv[1:]
BUFFER = 1 << 20


def data():
    return [name for name in os.listdir() if name not in not_data]


def add(archive, paths):
    for path in sorted(paths, key=os.fsencode):
        if os.path.islink(path) or not (os.path.isfile(path) or os.path.isdir(path)):
            sys.exit("%r is neither a plain file nor a folder" % path)
        entry, status = tarfile.TarInfo(path), os.stat(path)
        entry.mode = status.st_mode & 0o777
        if os.path.isdir(path):
            entry.type = tarfile.DIRTYPE
            archive.addfile(entry)
            add(archive, [os.path.join(path, name) for name in os.listdir(path)])
        else:
            entry.size = status.st_size
            with open(path, "rb") as file:
                archive.addfile(entry, file)
        # The library would keep a list of all entries.
        archive.members.clear()


def pack():
    with gzip.GzipFile("", "wb", 1, sys.stdout.buffer) as stream:
        with tarfile.open(fileobj=stream, mode="w", format=tarfile.GNU_FORMAT, copybufsize=BUFFER) as archive:
            add(archive, data())


def unpack():
    """The sender has checked the paths."""
    for name in data():
        if os.path.isdir(name) and not os.path.islink(name):
            shutil.rmtree(name)
        else:
            os.remove(name)
    with gzip.GzipFile("", "rb", fileobj=sys.stdin.buffer) as stream:
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            while entry := archive.next():
                if entry.isdir():
                    os.mkdir(entry.name)
                    os.chmod(entry.name, entry.mode & 0o777 | 0o700)
                else:
                    with open(entry.name, "xb") as file:
                        shutil.copyfileobj(archive.extractfile(entry), file, 1 << 16)
                    os.chmod(entry.name, entry.mode & 0o777 | 0o600)
                archive.members.clear()
        # This fails if the stream was cut short.
        stream.read()


def store_format():
    """Prints that of awslab's stand-in for LocalStack, or 0 in any other image."""
    try:
        import awslab_emulator
    except ModuleNotFoundError:
        print(0)
        return
    if not hasattr(awslab_emulator, "STORE_FORMAT"):
        sys.exit("the lab runs an older awslab; run `awslab up` first")
    print(awslab_emulator.STORE_FORMAT)


def wait():
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal.pause()


# Nothing may be imported from the volume.
sys.path = [entry for entry in sys.path if entry]
os.chdir(folder)
{"pack": pack, "unpack": unpack, "store-format": store_format, "wait": wait}[verb]()
