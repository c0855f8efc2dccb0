package retained

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"k8s-lab.local/awslab/components/catalog/compose"
)

func TestAdviceNamesTheEntryOnlyIfItsHashAgrees(t *testing.T) {
	catalog := compose.Catalog{AccountID: "012345678901", NamePrefix: "prod", Region: "us-east-1"}
	f := finder{catalog: catalog, namespaces: []string{"default", "shop"}}
	hash := func(kind, name, entry string) string {
		return catalog.NameHash(compose.Entry{Region: "eu-west-1", Kind: kind, Namespace: "shop", Name: name, Entry: entry})
	}
	queue := candidate{
		Resource: Resource{Engine: "sqs", Kind: "sqs/Queue", Name: "q.fifo", Region: "eu-west-1"},
		id:       "https://q's", readable: "my-app-big-jobs-dlq", hash: hash("Workload", "my-app", "big-jobs"),
	}
	got := f.advise(queue)
	assert.Contains(t, got.Adopt, "`big-jobs: {engine: sqs, deadLetter: {}, fifo: true, region: eu-west-1}` to Workload shop/my-app")
	assert.Equal(t, `aws sqs delete-queue --queue-url 'https://q'"'"'s' --region eu-west-1`, got.Delete)

	bucket := Resource{Engine: "s3", Kind: "s3/Bucket", Name: "b", Region: "eu-west-1"}
	got = f.advise(candidate{Resource: bucket, readable: "files", hash: hash("AppWorkloadBucket", "files", "")})
	assert.Equal(t, "apply AppWorkloadBucket shop/files again, with region: eu-west-1", got.Adopt)

	queue.hash = "0123456789abcdef"
	assert.NotContains(t, f.advise(queue).Adopt, "Workload")
}

func TestASecretIsDeletedWithARecoveryWindowOutsideALab(t *testing.T) {
	secret := candidate{Resource: Resource{Kind: "secretsmanager/Secret", Name: "s", Region: "us-east-1"}}
	assert.Equal(t, "aws secretsmanager delete-secret --secret-id s --region us-east-1", new(finder).advise(secret).Delete)
	lab := finder{catalog: compose.Catalog{Endpoint: "http://localstack:4566"}}
	assert.Contains(t, lab.advise(secret).Delete, "--force-delete-without-recovery")
}
