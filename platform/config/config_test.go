package config_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/platform/config"
)

func problems(t *testing.T, text string) config.Problems {
	t.Helper()
	_, err := config.Load("lab", config.Parse("Pulumi.lab.yaml", []byte(text)))
	found, ok := errors.AsType[config.Problems](err)
	require.True(t, ok, "%s gave %v", text, err)
	return found
}

func TestEachMistakeNamesItsKeyAndAFix(t *testing.T) {
	for entry, want := range map[string]string{
		"regoin: us-east-1":                       `awslab:regoin: unknown key; did you mean "region"?`,
		"provider: {plol: 1m}":                    `awslab:provider.plol: unknown key; did you mean "poll"?`,
		"provider.poll: 1m":                       "nest it under provider",
		"provisioner: {extraPolicy: policy.json}": "awslab:provisioner.extraPolicy: is not JSON",
		`provisioner: {extraBoundary: '{"Statement": {"Effect": "Allow", "Action": "s3:*"}}'}`: "statement 1 needs Resource",
		"poll: 1m":                    "did you mean awslab:provider.poll?",
		"region: us-east-1a":          `is an availability zone; write its region, "us-east-1"`,
		"timeout: 600":                `"600" has no unit; write 600s or 600m`,
		"services: [s3, dynamo]":      `services[1]: "dynamo" is not a service of the AWS provider; did you mean "dynamodb"?`,
		"services: [s3, rds]":         `"rds" is not served by this lab's LocalStack`,
		"crossplane: {version: 2.10}": "put the value in quotes",
		"crossplane: {replicas: 0}":   "0 is out of range; write 1 to 10",
		"provider: {resources: {limits: {memory: 512m}}}":                    "is less than a megabyte to Kubernetes; write 512Mi",
		"localstack: {persistence: {size: 10GB}}":                            "write 10Gi",
		"localstack: {debug: maybe}":                                         "write true or false",
		"localstack: {image: 'localstack/localstack:latest'}":                "starts only with an auth token",
		"localstack: {ingress: {host: 'http://x'}}":                          "is not a host name",
		"registryMirror: 'https://u:secret@m.example.com'":                   `"https://***@m.example.com" is not a registry`,
		"namePrefix: My_Lab":                                                 "cannot start every AWS name",
		"teams: {a: {namespaces: [x], allowedEngines: [sqs, s4]}}":           `did you mean "s3"?`,
		"teams: {a: {namespaces: [x]}, b: {namespaces: [x]}}":                `"x" already belongs to team a`,
		"gitops: {repoURL: 'https://u:secret@example.com/a.git'}":            `"https://***@example.com/a.git" holds credentials`,
		"nodeSelector: {'a b': c}":                                           `"a b" is not a label key`,
		"provider: {nodeSelector: {pool: 'a b'}}":                            `provider.nodeSelector.pool: "a b" is not a label value`,
		"tolerations: [{key: a, effect: NoSchedul}]":                         `did you mean "NoSchedule"?`,
		"tolerations: [{key: a, operator: Exists, value: b}]":                "cannot be set with operator Exists",
		"crossplane: {tolerations: [{effect: NoSchedule}]}":                  "crossplane.tolerations[0].key: is missing",
		"tolerations: [{key: a, tolerationSeconds: 5}]":                      "works only with effect NoExecute",
		"catalog: {priorityClassName: Very_High}":                            "catalog.priorityClassName:",
		"imagePullSecrets: [{name: My_Secret}]":                              "imagePullSecrets[0]:",
		"packagePullSecrets: ['']":                                           "packagePullSecrets[0]: is empty",
		"localstack: {nodeSelecter: {a: b}}":                                 `did you mean "nodeSelector"?`,
		"production: true":                                                   "a stack without awslab:aws is a lab",
		strings.Replace(testutil.AWS, `"012345678901"`, "012345678901", 1):   `write it as "012345678901"`,
		strings.Replace(testutil.AWS, `"012345678901"`, `"112345678901"`, 1): "does not start with arn:aws:iam::112345678901:",
	} {
		found := problems(t, testutil.StackFile(entry))
		require.Len(t, found, 1, entry)
		assert.Contains(t, found[0].Error(), "Pulumi.lab.yaml:2: awslab:")
		assert.Contains(t, found[0].Error(), want)
	}
}

func TestAllProblemsComeAtOnceAndOtherPackagesKeysAreLeftAlone(t *testing.T) {
	found := problems(t, testutil.StackFile("region: mars", "timeout: soon", "provider: {pol: 1m, maxReconcileRate: x}")+"  kubernetes:anything: [1]\n")
	var keys []string
	for _, p := range found {
		keys = append(keys, p.Path)
	}
	assert.Equal(t, []string{"awslab:region", "awslab:timeout", "awslab:provider.pol", "awslab:provider.maxReconcileRate"}, keys)
}

func TestFormsThatPeopleTypeMeanWhatTheyMeant(t *testing.T) {
	cfg := testutil.Config(t, "My-Lab", "services: S3, sqs", "timeout: 1h 30m", "provider: {version: 2.6.1, debug: yes}", "crossplane: {version: v2.4.3}",
		`localstack: '{"debug": "True", "resources": {"requests": {"memory": "4Gi"}}}'`)
	assert.Equal(t, []string{"s3", "sqs"}, cfg.Packages())
	assert.Equal(t, 90*time.Minute, cfg.Timeout)
	assert.Equal(t, []string{"v2.6.1", "2.4.3", "mylab"}, []string{cfg.Provider.Version, cfg.Crossplane.Version, cfg.NamePrefix})
	assert.True(t, cfg.Provider.Debug && cfg.LocalStack.Debug)
	assert.EqualValues(t, "4Gi", cfg.LocalStack.Resources.Limits.Memory, "a default gives way")
}

func TestCapabilitiesFollowTheImage(t *testing.T) {
	free, pro := testutil.Config(t, "lab").Outputs(), testutil.Config(t, "lab", "localstack: {authToken: x}").Outputs()
	assert.Equal(t, []string{"dynamodb", "kinesis", "postgres", "redis", "s3", "sns", "sqs"}, free.Engines)
	assert.Equal(t, awsapi.DefaultServices(), free.Services, "no engine adds a package")
	assert.NotRegexp(t, "secret|parameter|ssm|kms", fmt.Sprint(pro.Engines, pro.Services))
	assert.Contains(t, testutil.Config(t, "lab", "services: [iam, ssm]").Outputs().Engines, "parameter")
	assert.NotContains(t, free.Capabilities.Persisted, "sns")
	assert.Contains(t, pro.Engines, "postgres")
	assert.Empty(t, testutil.Config(t, "lab", "localstack: {image: 'localstack/localstack:4.14.0'}").Outputs().Capabilities.Persisted)
}

func TestClusterFileGivesWayButCannotBeContradictedOnTheContext(t *testing.T) {
	cluster := config.Parse("cluster.yaml", []byte(testutil.StackFile("kubeContext: ours", "localstack: {dockerSidecar: true, ingress: {port: 1}}", "gitops: {manifests: x}")))
	load := func(entries ...string) (*config.Config, error) {
		return config.Load("lab", config.Parse("own", []byte(testutil.StackFile(entries...))), cluster)
	}
	cfg, err := load("localstack: {ingress: {port: 2}}")
	require.NoError(t, err)
	assert.True(t, cfg.LocalStack.DockerSidecar)
	assert.Equal(t, 2, cfg.LocalStack.Ingress.Port)
	assert.Nil(t, cfg.GitOps)
	_, err = load("kubeContext: theirs")
	assert.ErrorContains(t, err, `conflicts with context "ours"`)
}

func TestCommittedStacksAreValidOrHaveOnlyPlaceholders(t *testing.T) {
	for stack, placeholders := range map[string]int{"Pulumi.lab": 0, "Pulumi.ci": 0, ".github/Pulumi.kind": 0, "Pulumi.staging": 5, "Pulumi.prod": 5} {
		data, err := os.ReadFile(filepath.Join(testutil.Root(), stack+".yaml"))
		require.NoError(t, err)
		// The CI stack names a service that only the embedded cluster's emulator has.
		_, err = config.LoadForAnyEmulator(stack, config.Parse(stack, data))
		found, _ := errors.AsType[config.Problems](err)
		assert.Len(t, found, placeholders, stack)
		for _, p := range found {
			assert.Contains(t, p.Message, "is a placeholder")
		}
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	path := filepath.Join(testutil.Root(), "docs", "configuration.md")
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	const head = "| Key | Type | Default | Meaning |\n"
	intro, _, _ := strings.Cut(string(data), head)
	text := intro + head + "| --- | --- | --- | --- |\n"
	for _, s := range config.Settings() {
		assert.NotEmpty(t, s.Doc, s.Key)
		text += fmt.Sprintf("| `%s` | %s | %s | %s |\n", s.Key, s.Type, s.Default, strings.ReplaceAll(s.Doc, "<", "&lt;"))
	}
	testutil.Golden(t, path, text)
}
