"""The HTTP server."""
import gc
import logging
import os
import signal
import threading

from . import LOCK, calls, cbor, gateway, objects, patches, store, triggers

import moto
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.wrappers import Request, Response

SERVICES = """apigateway cloudwatch dynamodb ec2 ecr eks events iam kinesis kms lambda logs rds route53 s3
s3control secretsmanager sns sqs ssm stepfunctions sts""".split()
READS = ("Get", "List", "Describe", "Head", "Query", "Scan", "BatchGet")


def backend_app(service):
    app = create_backend_app(service)
    app.url_map.merge_slashes = False
    return app


dispatcher = DomainDispatcherApplication(backend_app)
state = store.Store(os.environ["PERSIST_BASE_DIR"])


def health():
    services = dict.fromkeys(SERVICES, "error" if state.failure else "running")
    return {"edition": "awslab stand-in", "version": "moto " + moto.__version__, "services": services}


def application(environ, start_response):
    request = Request(environ)
    if request.path == "/_localstack/health":
        return calls.json_response(health())(environ, start_response)
    if refusal := objects.refuse_large_request(request):
        return refusal(environ, start_response)
    if translated := cbor.as_json(request):
        answer = Response.from_app(application, translated, buffered=True)
        return cbor.as_cbor(request.path.rpartition("/")[2], answer)(environ, start_response)
    call = calls.identify(request)
    with LOCK:
        if request.path.startswith(gateway.PREFIX):
            call, response = call._replace(service="apigateway", operation="Invoke"), gateway.invoke(request)
        else:
            response = patches.instead(call, request) or Response.from_app(dispatcher, environ, buffered=True)
            patches.after(call, request, response)
        state.dirty |= not call.operation.startswith(READS)
        print("AWS %s.%s => %d" % (call.service, call.operation, response.status_code))
    if len(call.body) + (response.content_length or 0) > objects.INLINE << 7 or call.operation == "CompleteMultipartUpload":
        # moto's request objects refer to each other, and would hold a large body until the next collection.
        gc.collect()
    return response(environ, start_response)


class Handler(WSGIRequestHandler):
    """Sends a short answer's headers and body together.

    On a busy machine, the provider's AWS SDK can close the connection between the two, and then repeats a create that succeeded.
    """

    wbufsize = 1 << 16

    def handle_expect_100(self):
        super().handle_expect_100()
        self.wfile.flush()
        return True


def main():
    print("This is awslab's stand-in for LocalStack, on moto", moto.__version__)
    logging.getLogger("werkzeug").setLevel(logging.INFO if os.environ.get("DEBUG") == "1" else logging.ERROR)
    patches.apply()
    triggers.apply()
    objects.apply(os.environ["PERSIST_BASE_DIR"])
    state.load()
    host, port = os.environ.get("GATEWAY_HOST", "0.0.0.0"), int(os.environ.get("GATEWAY_PORT", 4566))
    server = make_server(host, port, application, threaded=True, request_handler=Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    threading.Thread(target=triggers.poll, args=(state,), daemon=True).start()

    stop = threading.Event()
    signal.signal(signal.SIGALRM, lambda *_: os._exit(1))
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    while not stop.wait(float(os.environ.get("PERSIST_FREQUENCY", 10))):
        with LOCK:
            state.save()
    # Like LocalStack, it ends after this many seconds, even in the middle of its last save.
    signal.alarm(int(os.environ.get("SHUTDOWN_TIMEOUT", 5)))
    # The lock is kept, so nothing is acknowledged after the last save.
    LOCK.acquire()
    state.save()
    os._exit(1 if state.failure else 0)


main()
