package retained

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
)

func TestAnAdoptedResourceIsFoundByItsTagAlone(t *testing.T) {
	owners := map[string]string{"kept": "ours", "live": "ours", "theirs": "theirs", "by-hand": "", "secret": "hidden"}
	a := account{
		buckets: owners, topics: owners, objects: map[string][]string{"buckets": {"live"}, "topics": {"live"}},
		keys: map[string]fakeKey{
			"of-kept": {topic: "kept", owner: "ours", inUse: true}, "of-live": {topic: "live", owner: "ours", inUse: true},
			"by-hand": {topic: "payroll"},
		},
	}
	for _, endpoint := range []string{"", "http://localstack:4566"} {
		found := a.find(t, endpoint)
		require.Equal(t, []string{"s3/Bucket kept", "sns/Topic kept", "kms/Key of-kept"}, listed(found))
		assert.Contains(t, found.Retained[0].Adopt, "`{engine: s3, existing: kept, region: eu-west-1}`")
		assert.Contains(t, found.Retained[2].Adopt, "with its topic: add an entry `{engine: sns, existing: kept}`")
		assert.Empty(t, found.Unproven)
		assert.Len(t, found.Unread, 2)
	}
}

func TestAnObjectHasOnlyTheResourceOfItsWholeNameAndRegion(t *testing.T) {
	for _, c := range []struct {
		kind, name, externalName, region string
		want                             bool
	}{
		{"ssm/Parameter", "/a/size", "/a/size", "us-east-1", true},
		{"ssm/Parameter", "/a/size", "/b/size", "us-east-1", false},
		{"sqs/Queue", "jobs", "https://sqs/0/jobs", "us-east-1", true},
		{"sqs/Queue", "jobs", "https://sqs/0/jobs", "eu-west-1", false},
		{"s3/Bucket", "files", "files", "eu-west-1", true},
		{"rds/Instance", "orders", "Orders", "us-east-1", true},
	} {
		var o health.Object
		o.Annotations, o.Spec.ForProvider = map[string]string{awsapi.ExternalName: c.externalName}, map[string]any{"region": c.region}
		resource := candidate{Resource: Resource{Kind: c.kind, Name: c.name, Region: "us-east-1"}}
		assert.Equal(t, c.want, resource.isResourceOf(o), c)
	}
}

func TestAdviceGivesTheLineThatLeadsToTheSameName(t *testing.T) {
	catalog := compose.Catalog{AccountID: "012345678901", NamePrefix: "prod", Region: "us-east-1"}
	f := finder{catalog: catalog, namespaces: []string{"shop"}}
	hash := catalog.NameHash(compose.Entry{Region: "us-east-1", Kind: "Workload", Namespace: "shop", Name: "app", Entry: "db"})
	database := candidate{
		Resource: Resource{Engine: "postgres", Kind: "rds/Instance", Name: "prod-app-db-" + hash, Region: "us-east-1"},
		readable: "app-db", hash: hash, isMain: true,
	}
	assert.Contains(t, f.advise(database).Adopt, "`movedFrom: {namespace: shop, workload: app, resource: db}`")
	f.namespaces = nil
	assert.Contains(t, f.advise(database).Adopt, "`existing: "+database.Name+"`")

	volume := kube.Volume{Namespace: "shop", Kind: "Workload", Name: "app", Entry: "db", Engine: "postgres", Server: database.Name}
	assert.Contains(t, f.howToAdoptVolume(volume), "add `db: {engine: postgres, access: readwrite}` to Workload shop/app")
	volume.Entry = "renamed"
	assert.Contains(t, f.howToAdoptVolume(volume), "with the existing or movedFrom that it had")
}
