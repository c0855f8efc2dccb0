package retained

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd/api"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/lab/labaws"
)

// account is a fake of AWS and of a cluster whose stack has the ID "ours".
type account struct {
	// queues, buckets and topics have each one's tag awslab-stack. The tags of one with "hidden" cannot be read.
	queues, buckets, topics map[string]string
	keys                    map[string]fakeKey
	// objects has the external names of the cluster's objects, by resource.
	objects map[string][]string
}

type fakeKey struct {
	topic, owner, state string
	inUse               bool
}

func named(name string) string { return "prod-app-" + name + "-0123456789abcdef" }

func (a account) cluster(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	if path.Base(r.URL.Path) == "default" {
		fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "ProviderConfig", "metadata": {"annotations": {%q: "ours"}}}`,
			kube.StackIDAnnotation)
		return
	}
	var items []string
	for _, name := range a.objects[path.Base(r.URL.Path)] {
		items = append(items, fmt.Sprintf(`{"metadata": {"annotations": {"crossplane.io/external-name": %q}}}`, name))
	}
	fmt.Fprintf(w, `{"items": [%s]}`, strings.Join(items, ","))
}

func each(format, separator string, names map[string]string) string {
	var all []string
	for name := range names {
		all = append(all, fmt.Sprintf(format, name))
	}
	return strings.Join(all, separator)
}

func (a account) aws(w http.ResponseWriter, r *http.Request) {
	var in struct{ QueueURL, KeyID string }
	_, action, isJSON := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	if isJSON {
		_ = json.NewDecoder(r.Body).Decode(&in)
	} else {
		action = r.FormValue("Action")
	}
	tags := func(format, owner string) {
		switch owner {
		case "hidden":
			w.WriteHeader(http.StatusForbidden)
		case "":
			fmt.Fprintf(w, format, "team", "ours")
		default:
			fmt.Fprintf(w, format, "awslab-stack", owner)
		}
	}
	const pair = "<Key>%s</Key><Value>%s</Value>"
	lastOfARN := func(name string) string { return path.Base(strings.ReplaceAll(r.FormValue(name), ":", "/")) }
	switch {
	case action == "ListQueues":
		fmt.Fprintf(w, `{"QueueUrls": [%s]}`, each(`"https://sqs/%s"`, ",", a.queues))
	case action == "ListQueueTags":
		tags(`{"Tags": {%q: %q}}`, a.queues[path.Base(in.QueueURL)])
	case action == "ListTopics":
		fmt.Fprintf(w, "<R><Topics>%s</Topics></R>", each("<member><TopicArn>arn:%s</TopicArn></member>", "", a.topics))
	case action == "ListTagsForResource":
		tags("<R><Tags><member>"+pair+"</member></Tags></R>", a.topics[lastOfARN("ResourceArn")])
	case action == "GetTopicAttributes":
		used := "alias/aws/sns"
		for id, key := range a.keys {
			if key.inUse && key.topic == lastOfARN("TopicArn") {
				used = id
			}
		}
		fmt.Fprintf(w, "<R><Attributes><entry><key>KmsMasterKeyId</key><value>%s</value></entry></Attributes></R>", used)
	case action == "ListKeys":
		ids := map[string]string{}
		for id := range maps.Keys(a.keys) {
			ids[id] = ""
		}
		fmt.Fprintf(w, `{"Keys": [%s]}`, each(`{"KeyId": %q}`, ",", ids))
	case action == "DescribeKey":
		key := a.keys[in.KeyID]
		fmt.Fprintf(w, `{"KeyMetadata": {"Description": "For topic %s", "KeyState": %q}}`, key.topic, key.state)
	case action == "ListResourceTags":
		tags(`{"Tags": [{"TagKey": %q, "TagValue": %q}]}`, a.keys[in.KeyID].owner)
	case r.URL.Path == "/":
		fmt.Fprintf(w, "<R><Buckets>%s</Buckets></R>", each("<Bucket><Name>%s</Name></Bucket>", "", a.buckets))
	case r.Form.Has("location"):
		fmt.Fprint(w, "<LocationConstraint>eu-west-1</LocationConstraint>")
	case !strings.Contains(r.Header.Get("Authorization"), "/eu-west-1/"):
		w.WriteHeader(http.StatusMovedPermanently)
	default:
		tags("<R><TagSet><Tag>"+pair+"</Tag></TagSet></R>", a.buckets[path.Base(r.URL.Path)])
	}
}

// find runs Find, in a lab if there is an endpoint.
func (a account) find(t *testing.T, endpoint string) Result {
	cluster, aws := httptest.NewServer(http.HandlerFunc(a.cluster)), httptest.NewServer(http.HandlerFunc(a.aws))
	defer cluster.Close()
	defer aws.Close()
	client, err := kube.ConnectWith(&api.Config{
		Clusters: map[string]*api.Cluster{"c": {Server: cluster.URL}}, Contexts: map[string]*api.Context{"c": {Cluster: "c"}},
	}, "c")
	require.NoError(t, err)
	found, err := Find(t.Context(), client, labaws.Config(aws.URL, "us-east-1"), compose.Catalog{
		AccountID: "012345678901", NamePrefix: "prod", Region: "us-east-1", AllowedRegions: []string{"us-east-1"},
		Endpoint: endpoint, Engines: engine.All(), Services: []string{"kms", "s3", "sns", "sqs"},
	})
	require.NoError(t, err)
	return found
}

func listed(found Result) (all []string) {
	for _, r := range found.Retained {
		all = append(all, r.Kind+" "+r.Name)
	}
	return all
}

func TestOnlyWhatThisStackMadeIsListed(t *testing.T) {
	owners := map[string]string{
		named("ours"): "ours", named("live"): "ours", named("theirs"): "theirs", named("old"): "", named("hidden"): "hidden",
	}
	live := []string{named("live")}
	a := account{
		queues: owners, buckets: owners, topics: owners,
		objects: map[string][]string{"queues": live, "buckets": live, "topics": live},
	}
	ofEachKind := func(names ...string) (all []string) {
		for _, name := range names {
			all = append(all, "s3/Bucket "+named(name), "sns/Topic "+named(name), "sqs/Queue "+named(name))
		}
		return all
	}
	onAWS := a.find(t, "")
	assert.Equal(t, ofEachKind("ours"), listed(onAWS))
	assert.Equal(t, "eu-west-1", onAWS.Retained[0].Region)
	assert.Len(t, onAWS.Unproven, 6)
	assert.Contains(t, onAWS.Unproven, "sqs/Queue "+named("old")+": it has no tag awslab-stack")
	assert.Equal(t, "awslab-stack=ours", onAWS.Tag)

	inLab := a.find(t, "http://localstack:4566")
	assert.Equal(t, ofEachKind("hidden", "old", "ours"), listed(inLab))
	assert.Empty(t, inLab.Unproven)
}

func TestAKeyIsListedUnlessSomethingLiveNeedsIt(t *testing.T) {
	found := account{
		topics: map[string]string{named("kept"): "ours", named("live"): "ours", named("theirs"): "theirs"},
		keys: map[string]fakeKey{
			"of-kept":      {topic: named("kept"), owner: "ours", inUse: true},
			"of-live":      {topic: named("live"), owner: "ours", inUse: true},
			"of-theirs":    {topic: named("theirs"), owner: "ours", inUse: true},
			"of-deleted":   {topic: named("deleted"), owner: "ours"},
			"theirs":       {topic: named("other"), owner: "theirs"},
			"with-object":  {topic: named("new"), owner: "ours"},
			"going":        {topic: named("gone"), owner: "ours", state: "PendingDeletion"},
			"made-by-hand": {topic: "payroll"},
		},
		objects: map[string][]string{"topics": {named("live")}, "keys": {"with-object"}},
	}.find(t, "")
	require.Equal(t, []string{"kms/Key of-deleted", "kms/Key of-kept", "sns/Topic " + named("kept")}, listed(found))
	assert.Equal(t, "aws kms schedule-key-deletion --key-id of-deleted --region us-east-1", found.Retained[0].Delete)
	assert.Contains(t, found.Retained[1].Delete, "first delete topic "+named("kept"))
	assert.Empty(t, found.Unproven)
}
