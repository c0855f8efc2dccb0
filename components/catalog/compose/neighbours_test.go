package compose_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/provisioner"
)

const shop = "teams: {retail: {namespaces: [shop], allowedEngines: [s3, postgres]}}"

func TestABucketRefusesEveryOtherStackWhosePatternMatchesItsName(t *testing.T) {
	cfg := testutil.Config(t, "prod-eu", testutil.AWS, services, shop, "namePrefix: prod-eu")
	objects := render(t, cfg, object("Workload", "resources: {files: {engine: s3}}")).Objects
	bucket := "arn:aws:s3:::" + variables(t, objects)["FILES_BUCKET_NAME"]
	// The roles' own policies allow the call, so only a denial counts.
	policy := policyOf(t, objects, "files.tls")
	anything := testutil.ParsePolicy(t, `{"Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}`)
	policy.Statement = append(policy.Statement, anything.Statement...)
	for _, c := range []struct {
		role, tag string
		allowed   bool
	}{
		{"crossplane", "prod", false},
		{"crossplane", "prod-eu-app", false},
		{"awslab/prod/prod-a", "", false},
		{"awslab/prod/prod-a", "prod-eu", false},
		{"crossplane", "prod-eu", true},
		{"awslab/prod-eu/prod-eu-a", "", true},
		{"awslab/staging/staging-a", "staging", true},
		{"admin", "", true},
	} {
		request := map[string]string{"aws:PrincipalArn": "arn:aws:iam::012345678901:role/" + c.role}
		if c.tag != "" {
			request["aws:PrincipalTag/awslab-prefix"] = c.tag
		}
		assert.Equal(t, c.allowed, policy.Allows("s3:PutBucketPolicy", bucket, request), c)
		assert.Equal(t, c.allowed, policy.Allows("s3:GetObject", bucket+"/key", request), c)
	}
}

func TestOnlyItsOwnStacksBoundaryLetsARoleLogInToADatabase(t *testing.T) {
	prefixes := []string{"prod", "prod-eu"}
	for _, owner := range prefixes {
		cfg := testutil.Config(t, "prod", testutil.AWS, services, shop, "namePrefix: "+owner)
		objects := render(t, cfg, object("Workload", "resources: {db: {engine: postgres, access: readwrite}}")).Objects
		logins := policyOf(t, objects, "access").Statement[0].Resource
		user := variables(t, objects)["DB_DB_IAM_USER"]
		require.NotEmpty(t, logins)
		assert.True(t, strings.HasSuffix(logins[0], "/"+user), logins)
		for _, caller := range prefixes {
			boundary, err := provisioner.Boundary(testutil.Config(t, "prod", testutil.AWS, services, "namePrefix: "+caller))
			require.NoError(t, err)
			for i, login := range logins {
				allowed := testutil.ParsePolicy(t, boundary).Allows("rds-db:connect", login,
					map[string]string{"aws:RequestedRegion": "us-east-1"})
				assert.Equal(t, caller == owner && i == 0, allowed, "%s as %s", caller, login)
			}
		}
	}
}
