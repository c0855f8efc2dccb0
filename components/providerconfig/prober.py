"""Sets Ready on the provider configs named as arguments, and tells the destroy
guard what is in use. It runs on the emulator's image, with the standard library."""
import json, os, signal, ssl, sys, time, urllib.error, urllib.request

ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount/"
CONFIGS = ["/apis/aws.upbound.io/v1beta1/providerconfigs/", "/apis/aws.m.upbound.io/v1beta1/clusterproviderconfigs/"]
GUARD = "/api/v1/namespaces/crossplane-system/configmaps/awslab-guard"
SERVICES = os.environ["EMULATOR_SERVICES"].split()
# What MiniStack and Floci call a service. They serve S3 Control as a part of S3.
OTHER_NAMES = {
    "s3control": "s3", "stepfunctions": "states", "cloudwatch": "monitoring", "ses": "email",
    "es": "opensearch", "opensearch": "es", "efs": "elasticfilesystem", "emr": "elasticmapreduce",
    "elb": "elasticloadbalancing", "elbv2": "elasticloadbalancing",
}
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
# Python 3.13 turns this on, and the CAs of MicroK8s and of older EKS clusters fail it.
TLS.verify_flags &= ~ssl.VERIFY_X509_STRICT


def kube(path, patch=None, kind="merge-patch+json"):
    host = os.environ["KUBERNETES_SERVICE_HOST"]
    url = "https://%s:%s%s" % ("[%s]" % host if ":" in host else host, os.environ["KUBERNETES_SERVICE_PORT"], path)
    with open(ACCOUNT + "token") as token:
        headers = {"Authorization": "Bearer " + token.read(), "Content-Type": "application/" + kind}
    request = urllib.request.Request(url, patch and json.dumps(patch).encode(), headers, method="PATCH" if patch else "GET")
    try:
        with urllib.request.urlopen(request, context=TLS, timeout=10) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        if error.code != 404:
            raise


def connect(url):
    """Returns a condition's status, reason and message."""
    try:
        with urllib.request.urlopen(url + "/_localstack/health", timeout=8) as response:
            states = json.load(response)["services"]
    except Exception as error:
        return "False", "Unreachable", "cannot reach LocalStack at %s: %s" % (url, getattr(error, "reason", error))
    states = {name: states.get(name) or states.get(OTHER_NAMES.get(name), "absent") for name in SERVICES}
    bad = ["%s is %s" % item for item in states.items() if item[1] not in ("available", "running", "starting")]
    if bad:
        return "False", "ServiceUnavailable", "at %s, %s" % (url, ", ".join(bad))
    return "True", "Available", "LocalStack answers at " + url


def probe(path, results):
    config = kube(path)
    if not config:
        return
    target = config["spec"].get("endpoint", {}).get("url", {}).get("static", "")
    if target not in results:
        results[target] = connect(target)
    want = dict(zip(("status", "reason", "message"), results[target]), type="Ready", observedGeneration=config["metadata"]["generation"])
    have = next((c for c in config.get("status", {}).get("conditions", []) if c["type"] == "Ready"), {})
    if want.items() <= have.items():
        return
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    want["lastTransitionTime"] = have["lastTransitionTime"] if have.get("status") == want["status"] else now
    # Server-side apply merges conditions by type, so the provider's own stay.
    patch = {"apiVersion": config["apiVersion"], "kind": config["kind"], "status": {"conditions": [want]}}
    kube(path + "/status?fieldManager=awslab-prober&force=true", patch, "apply-patch+yaml")
    print(now, config["kind"], config["metadata"]["name"], want["reason"], want["message"])


def census():
    guard = kube(GUARD)
    if not guard:
        return
    everything, elsewhere = [], []
    for group in ("aws.upbound.io", "aws.m.upbound.io"):
        for usage in (kube("/apis/%s/v1beta1/providerconfigusages" % group) or {}).get("items", []):
            ref = usage["resourceRef"]
            name = "%s %s" % (ref["kind"], "/".join(filter(None, [usage["metadata"].get("namespace"), ref["name"]])))
            everything.append(name)
            if usage["providerConfigRef"].get("kind") == "ProviderConfig":
                elsewhere.append(name)
    want = {"k8s-lab.local/in-use": ", ".join(sorted(everything)[:10]), "k8s-lab.local/in-use-elsewhere": ", ".join(sorted(elsewhere)[:10])}
    if not want.items() <= guard["metadata"].get("annotations", {}).items():
        kube(GUARD + "?fieldManager=awslab-prober", {"metadata": {"annotations": want}})


if __name__ == "__main__":
    TLS.load_verify_locations(ACCOUNT + "ca.crt")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    while True:
        try:
            results = {}
            for base in CONFIGS:
                for name in sys.argv[1:]:
                    probe(base + name, results)
            census()
        except Exception as error:
            print("cannot probe:", error, file=sys.stderr)
        time.sleep(3)
