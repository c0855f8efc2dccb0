package retained

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/components/catalog/compose"
)

func TestAdviceNamesTheEntryOnlyIfItsHashAgrees(t *testing.T) {
	catalog := compose.Catalog{AccountID: "012345678901", NamePrefix: "prod", Region: "us-east-1"}
	f := finder{catalog: catalog, namespaces: []string{"default", "shop"}, regions: []string{"us-east-1", "eu-west-1"}}
	hash := func(region, kind, name, entry string) string {
		return catalog.NameHash(compose.Entry{Region: region, Kind: kind, Namespace: "shop", Name: name, Entry: entry})
	}
	queue := Resource{Engine: "sqs", Kind: "sqs/Queue", Name: "q.fifo", Region: "eu-west-1"}
	got := f.advise(queue, "https://q's", "my-app-big-jobs-dlq", hash("eu-west-1", "Workload", "my-app", "big-jobs"))
	assert.Contains(t, got.Adopt, "`big-jobs: {engine: sqs, deadLetter: {}, fifo: true, region: eu-west-1}` to Workload shop/my-app")
	assert.Equal(t, `aws sqs delete-queue --queue-url 'https://q'"'"'s' --region eu-west-1`, got.Delete)

	bucket := Resource{Engine: "s3", Kind: "s3/Bucket", Name: "b", Region: "us-east-1"}
	got = f.advise(bucket, "b", "files", hash("eu-west-1", "AppWorkloadBucket", "files", ""))
	assert.Equal(t, "apply AppWorkloadBucket shop/files again, with region: eu-west-1", got.Adopt)

	// Stack prod-eu has made this one.
	got = f.advise(queue, "url", "eu-app-jobs", "0123456789abcdef")
	assert.NotContains(t, got.Adopt, "Workload")
	assert.Contains(t, got.Delete, "no stack with a longer namePrefix")
}
