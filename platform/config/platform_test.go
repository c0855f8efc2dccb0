package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/versions"
	"k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/provisioner"
)

func loadIn(dir string, entries ...string) (*config.Config, error) {
	layer := config.Parse("Pulumi.lab.yaml", []byte(testutil.StackFile(entries...)))
	layer.Dir = dir
	return config.Load("lab", layer)
}

func TestEveryServiceIsTakenUnlessTheEmulatorLacksIt(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS, "services: ["+strings.Join(awsapi.Services(), ", ")+"]")
	assert.Len(t, cfg.Packages(), 176)
	assert.Subset(t, provisioner.Uncovered(cfg), []string{"kms", "cloudwatchlogs", "ec2", "sfn"})
	assert.Empty(t, provisioner.Uncovered(testutil.Config(t, "prod", testutil.AWS)))
	assert.Subset(t, awsapi.Services(), awsapi.LocalStackServices(true))

	_, err := loadIn("", "services: [s3, ecr]")
	require.ErrorContains(t, err, `"ecr" is not served by this lab's LocalStack`)
	cfg, err = config.LoadForAnyEmulator("lab", config.Parse("a", []byte(testutil.StackFile("services: [s3, ecr]"))))
	require.NoError(t, err)
	assert.Equal(t, []string{"ecr"}, cfg.NotEmulated())
	assert.Equal(t, []string{"ec2", "iam"}, testutil.Config(t, "lab", "services: [ec2]").Packages(), "the provider is tested with a role")
	assert.Equal(t, "cn-north-1", testutil.Config(t, "lab", "region: cn-north-1").Region)
}

func TestFunctionsAreNamedInEveryUsualWay(t *testing.T) {
	const kcl = "xpkg.crossplane.io/crossplane-contrib/function-kcl:v0.12.0"
	cfg := testutil.Config(t, "lab", "functions: [function-go-templating, crossplane-contrib-function-auto-ready, '"+kcl+"', {name: mine, package: 'example.com/a/b:v1'}]")
	assert.Equal(t, []config.Package{
		{Kind: "Function", Name: "crossplane-contrib-function-auto-ready", Source: versions.PackageSource + "function-auto-ready:" + versions.AutoReady},
		{Kind: "Function", Name: "function-kcl", Source: kcl}, {Kind: "Function", Name: "mine", Source: "example.com/a/b:v1"},
	}, cfg.ExtraPackages())
	for value, want := range map[string]string{
		"[function-patch-and-transfirm]":                `did you mean "function-patch-and-transform"`,
		"[crossplane-contrib/function-kcl]":             "write its registry, repository and tag",
		"[function-auto-ready, my-function-auto-ready]": "is listed twice",
		"[crossplane-contrib-function-go-templating]":   "the catalog installs",
		"[{name: Mine, package: 'example.com/a/b:v1'}]": "is not a Kubernetes name",
	} {
		_, err := loadIn("", "functions: "+value)
		assert.ErrorContains(t, err, want)
	}
}

func TestATeamsEnginesAreOfferedAndChecked(t *testing.T) {
	load := func(name string, pairs ...string) (*config.Config, error) {
		dir := t.TempDir()
		require.NoError(t, os.Mkdir(filepath.Join(dir, "engines"), 0o700))
		text := strings.NewReplacer(pairs...).Replace(testutil.DocumentedEngine(t))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "engines", name), []byte(text), 0o600))
		return loadIn(dir, "catalog: {enginesDir: engines}", "teams: {a: {namespaces: [a], allowedEngines: [s3]}}")
	}
	cfg, err := load("logs.yml", "\n", "\r\n")
	require.NoError(t, err)
	assert.Contains(t, cfg.Catalog.Engines, "logs")
	assert.Contains(t, cfg.Packages(), "cloudwatchlogs")
	for edit, want := range map[[2]string]string{
		{"maxName", "maxname2"}:                                         `unknown field "maxname2"`,
		{"service: cloudwatchlogs", "service: logs"}:                    "is not a service",
		{"[groups]", "[group]"}:                                         `did you mean "groups"`,
		{"kind: Group", "kind: Stream"}:                                 "add its plural to resources",
		{"logs:GetLogEvents", "'logs:*'"}:                               "is not one action",
		{"log-group:%s:*", "log-group:*%.0s"}:                           "reaches more than the entry's own resource",
		{"{{ toJson .tags }}", "{{ tojson .tags }}"}:                    "template: ",
		{"    main:", "    group:"}:                                     "no part named main",
		{"maxName: 80", "maxName: 80\nfrozen: [days]"}:                  `frozen: "days" is not in options`,
		{"maxName: 80", "maxName: 80\noptions: {fifo: {type: string}}"}: "differs from that option of engine",
	} {
		_, err := load("logs.yaml", edit[0], edit[1])
		assert.ErrorContains(t, err, "engines/logs.yaml: ", want)
		assert.ErrorContains(t, err, want)
	}
	_, err = load("s3.yaml")
	require.ErrorContains(t, err, "there is already an engine s3")
	_, err = loadIn(t.TempDir(), "catalog: {enginesDir: absent}")
	assert.ErrorContains(t, err, "awslab:catalog.enginesDir: cannot read")
}

func TestAsManyTeamsAsTheAdmissionPolicyHolds(t *testing.T) {
	teams := func(count int) string {
		var all []string
		for i := range count {
			all = append(all, fmt.Sprintf("department-%d: {namespaces: [department-%[1]d-test, department-%[1]d-live]}", i))
		}
		return "teams: {" + strings.Join(all, ", ") + "}"
	}
	_, err := testutil.Config(t, "lab", teams(1000)).Compose().Judge()
	require.NoError(t, err)
	_, err = loadIn("", teams(2000))
	assert.ErrorContains(t, err, "awslab:teams: has too many teams or namespaces")
}

func TestTheHintForAnAccountIDHasTheDigitsAsTyped(t *testing.T) {
	_, err := loadIn("", "aws: {accountId: 000123400099}")
	assert.ErrorContains(t, err, `write it as "000123400099"`)
}

func TestAStackOrProjectFilePastALimitIsRefusedUnparsed(t *testing.T) {
	list := []byte("config: [" + strings.Repeat("1,", 15<<20) + "]")
	for _, layer := range []config.Layer{config.Parse("Pulumi.lab.yaml", list), config.ParseProject("Pulumi.yaml", list)} {
		_, err := config.Load("lab", layer)
		assert.ErrorContains(t, err, layer.File+":1: one document has more than 500000")
	}
}
