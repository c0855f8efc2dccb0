//go:build disruptive

package disruptive

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/labtest"
	"k8s-lab.local/awslab/tests/internal/kit"
)

func TestUsersClaimsFunctionsAndEnginesWorkAndAreRemovedInOrder(t *testing.T) {
	l := ownLab(t, config{
		"services": "[iam, s3, cloudwatchlogs]", "catalog": "{enginesDir: engines}",
		"functions": "[function-patch-and-transform, function-environment-configs, crossplane-contrib-function-auto-ready]",
	})
	require.NoError(t, os.Mkdir(filepath.Join(l.dir, "engines"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(l.dir, "engines", "logs.yaml"), []byte(testutil.DocumentedEngine(t)), 0o600))
	assert.Regexp(t, "stand-ins.*function-auto-ready", l.up(t, nil, "--cluster", "embedded"))
	claims := kit.Must(filepath.Abs("testdata/claims"))(t)
	platform, site := labtest.ReadFile(t, claims+"/platform.yaml"), labtest.ReadFile(t, claims+"/site.yaml")

	workload := l.ApplyAndWait(t, "default", kit.Workload("app", "Delete", "audit: {engine: logs}"))[0]
	assert.Contains(t, l.Variables(t, workload)["AUDIT_GROUP_NAME"], "lab-app-audit-")
	l.Delete(t, workload)

	assert.Regexp(t, "(?s)kind: Store.*external-name: blog-pages.*region: eu-west-2", l.must(t, "render", claims))
	assert.Contains(t, l.must(t, "test", claims), "✔ site.example.org/blog -n default  Ready and at rest")

	// A part that AWS had before is refused before anything is applied.
	kit.Must(l.S3.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: new("blog-pages")}))(t)
	_, _, err := l.awslab("test", claims)
	require.ErrorContains(t, err, "AWS already has the Bucket blog-pages")
	kit.Must(l.S3.DeleteBucket(t.Context(), &s3.DeleteBucketInput{Bucket: new("blog-pages")}))(t)

	l.must(t, "test", "--keep", claims+"/platform.yaml")
	faults := func(want string) {
		t.Helper()
		l.Eventually(t, func(context.Context) error {
			report := l.report(t)
			if got := report.Faults(); len(got) != 1 || !strings.HasPrefix(string(got[0].Code)+" "+got[0].Name, want) || len(report.Resources) != 1 {
				return fmt.Errorf("want only %s, under the claim:\n%s", want, report.Tree(true))
			}
			return nil
		})
	}
	claim := l.apply(t, "default", strings.Replace(site, "blog-pages", "x", 1))[0]
	faults("create-failed bucket.s3.aws.upbound.io/")
	for edit, want := range map[[2]string]string{
		{"spec.forProvider.region", "spec.forProvider.regoin"}:                                      "composition-failed store.example.org/",
		{"s3.aws.upbound.io/v1beta2, kind: Bucket", "ecr.aws.upbound.io/v1beta2, kind: Repository"}: "not-served store.example.org/",
		{"{name: function-environment-configs}", "{name: function-absent}"}:                         "no-function store.example.org/",
	} {
		l.must(t, "reset", "--yes")
		l.apply(t, "default", strings.Replace(platform, edit[0], edit[1], 1))
		l.apply(t, "default", site)
		faults(want)
		l.Delete(t, claim)
	}
	l.apply(t, "default", platform)
	l.apply(t, "default", site)
	l.waitHealthy(t)
	l.must(t, "reset", "--yes")
	assert.Empty(t, l.report(t).Resources, "the claim has gone too, and makes nothing again")
}

func TestALabRunsInAnotherPartition(t *testing.T) {
	l := ownLab(t, config{"region": "us-gov-west-1", "services": "[iam, s3, sns]"})
	l.up(t, nil, "--cluster", "embedded")
	workload := l.ApplyAndWait(t, "default", kit.Workload("app", "Delete", "files: {engine: s3}, news: {engine: sns}"))[0]
	assert.Regexp(t, "^arn:aws-us-gov:iam::", workload.Text("status.roleArn"))
	assert.Regexp(t, "^arn:aws-us-gov:sns:us-gov-west-1:", kit.Find(t, l.Parts(t, workload), "Topic").Text("status.atProvider.arn"))
}
