package adopt_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/live/adopt"
	"k8s-lab.local/awslab/internal/testutil/fakecluster"
)

// answers has what AWS says to some calls. It has nothing else.
var answers = map[string]string{
	"/": "<R><Buckets><Bucket><Name>plain</Name></Bucket><Bucket><Name>with.dots</Name></Bucket>" +
		"<Bucket><Name>managed</Name></Bucket></Buckets></R>",
	"/plain?versioning=":               "<R><Status>Enabled</Status></R>",
	"/with.dots?versioning=":           "<R></R>",
	"/managed?versioning=":             "<R><Status>Enabled</Status></R>",
	"/2018-10-31/layers":               `{"Layers": [{"LayerName": "libs"}]}`,
	"/2018-10-31/layers/libs/versions": `{"LayerVersions": [{"LayerVersionArn": "arn:libs:2", "Version": 2}]}`,
}

func serveAWS(w http.ResponseWriter, r *http.Request) {
	answer, known := answers[r.URL.RequestURI()]
	switch {
	case known:
		_, _ = io.WriteString(w, answer)
	case strings.Contains(r.URL.Path, "event-source-mappings"):
		http.Error(w, "AccessDenied", http.StatusForbidden)
	default:
		http.Error(w, "NotFound", http.StatusNotFound)
	}
}

func TestWhatKubernetesLacksIsImportedAndTheRestIsAccountedFor(t *testing.T) {
	aws := httptest.NewServer(http.HandlerFunc(serveAWS))
	defer aws.Close()
	cluster := fakecluster.New(t, "{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, "+
		"metadata: {name: managed, namespace: shop}, spec: {forProvider: {region: us-east-1}}}")
	importer := adopt.Importer{
		Client: cluster.Client, AWS: labaws.Config(aws.URL, "us-east-1"), Namespace: "shop",
		Services: []string{"athena", "lambda", "s3"}, MissingKinds: []string{"lambda/Alias"},
	}
	objects, omitted, err := importer.Manifests(t.Context())
	require.NoError(t, err)

	var got []string
	for _, o := range objects {
		got = append(got, o.GetKind()+" "+o.GetName()+" is "+o.GetAnnotations()[awsapi.ExternalName])
	}
	assert.Equal(t, []string{
		"Bucket plain is plain", "Bucket with-dots-e31330 is with.dots", "BucketVersioning plain is plain",
		"LayerVersion libs-2 is arn:libs:2",
	}, got)
	assert.Equal(t, []string{
		"athena: awslab cannot list its kinds",
		"s3/Object: objects are data",
		"lambda/EventSourceMapping: the emulator answers /2015-03-31/event-source-mappings/ with 403 Forbidden",
		"lambda/Alias: the emulator lacks it",
		"s3/BucketVersioning: they are part of a resource that Kubernetes manages, whose object may set them",
	}, omitted)
}
