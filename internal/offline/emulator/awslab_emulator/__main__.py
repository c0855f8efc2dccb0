"""The HTTP server."""
import gc
import io
import logging
import os
import signal
import sys
import threading

# What the imports below make stays for good, and looking for garbage in it would take a quarter of their time.
gc.disable()

from . import LOCK, calls, cbor, gateway, longpoll, objects, patches, persistence, refusals, steps, triggers

import moto
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.wrappers import Request, Response

gc.freeze()
gc.enable()

SERVICES = """apigateway cloudwatch dynamodb ec2 ecr eks events iam kinesis kms lambda logs rds route53 s3
s3control secretsmanager sns sqs ssm stepfunctions sts""".split()
# The answer to one of these need not wait for the disk.
READS = ("Get", "List", "Describe", "Head", "Query", "Scan", "BatchGet", "Sign", "Verify")
LARGE = 1 << 20


def backend_app(service):
    app = create_backend_app(service)
    app.url_map.merge_slashes = False
    return app


dispatcher = DomainDispatcherApplication(backend_app)
state = persistence.Persistence(os.environ["PERSIST_BASE_DIR"])


def health():
    services = dict.fromkeys(SERVICES, "running" if state.healthy() else "error")
    return {"edition": "awslab stand-in", "version": "moto " + moto.__version__, "services": services}


def ask_moto(fields, body):
    """Answers a request from the text in its environment, and its body."""
    # An input that is marked as terminated is read without a copy.
    environ = {**fields, "wsgi.input": io.BytesIO(body), "wsgi.input_terminated": True, "wsgi.errors": sys.stderr}
    request = Request(environ, populate_request=False)
    call = calls.identify(request)
    response = patches.instead(call, request) or Response.from_app(dispatcher, environ, buffered=True)
    patches.after(call, request, response)
    return response


@steps.step
def serve(fields, body):
    # moto's request objects refer to each other, and would hold a large body until a full collection, whose time
    # grows with the store. With no collection meanwhile, they are still among the youngest objects afterwards.
    gc.disable()
    try:
        response = ask_moto(fields, body)
        if len(body) + (response.content_length or 0) > LARGE or "uploadId=" in fields["QUERY_STRING"]:
            gc.collect(0)
        return response
    finally:
        gc.enable()


def answer(call, request):
    if request.path.startswith(gateway.PREFIX):
        return gateway.invoke(request)
    if refusal := refusals.refuse(call, request):
        return refusal
    fields = {name: value for name, value in request.environ.items() if isinstance(value, str)}
    # A function that its caller waits for runs outside any step. Its log and its own requests are steps.
    if call.operation == "Invoke" and request.headers.get("X-Amz-Invocation-Type") != "Event":
        return ask_moto(fields, call.body)
    return longpoll.repeat(lambda: serve(fields, call.body, read_only=call.operation.startswith(READS)))


def application(environ, start_response):
    request = Request(environ, populate_request=False)
    if request.path == "/_localstack/health":
        return calls.json_response(health())(environ, start_response)
    if refusal := objects.refuse_large_request(request):
        return refusal(environ, start_response)
    if translated := cbor.as_json(request):
        in_json = Response.from_app(application, translated, buffered=True)
        return cbor.as_cbor(request.path.rpartition("/")[2], in_json)(environ, start_response)
    call = calls.identify(request)
    if request.path.startswith(gateway.PREFIX):
        call = call._replace(service="apigateway", operation="Invoke")
    with LOCK:
        try:
            response = answer(call, request)
        except persistence.NotStored as error:
            response = Response("awslab's stand-in for LocalStack cannot write to its volume: %s" % error, 503)
        print("AWS %s.%s => %d" % (call.service, call.operation, response.status_code))
    return response(environ, start_response)


class Handler(WSGIRequestHandler):
    """Sends a short answer's headers and body together.

    On a busy machine, the provider's AWS SDK can close the connection between the two, and then repeats a
    create that succeeded.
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
    steps.apply()
    longpoll.apply()
    triggers.apply()
    objects.apply(os.environ["PERSIST_BASE_DIR"])
    state.recover()
    host, port = os.environ.get("GATEWAY_HOST", "0.0.0.0"), int(os.environ.get("GATEWAY_PORT", 4566))
    server = make_server(host, port, application, threaded=True, request_handler=Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    threading.Thread(target=triggers.poll, daemon=True).start()

    stop = threading.Event()
    signal.signal(signal.SIGALRM, lambda *_: os._exit(1))
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    while not stop.wait(0.2):
        if state.save_is_due():
            state.save()
    # Like LocalStack, it ends after this many seconds, even in the middle of its last save.
    signal.alarm(int(os.environ.get("SHUTDOWN_TIMEOUT", 5)))
    os._exit(0 if state.close() else 1)


main()
