package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/internal/testutil"
)

const everyService = "services: [dynamodb, elasticache, iam, kinesis, kms, rds, s3, secretsmanager, sns, sqs, ssm]"

func shopWorkload(spec string) string {
	return "{apiVersion: platform.io/v1alpha1, kind: Workload, metadata: {name: web, namespace: shop}, spec: {" + spec + "}}"
}

func shopTeam(more string) string {
	return "teams: {shop: {namespaces: [shop], allowedEngines: [" + strings.Join(engine.Names(), ", ") + "], " + more + "}}"
}

func TestAdoptedAndMovedEntriesOfEveryEnginePassOnAWS(t *testing.T) {
	var entries []string
	for _, name := range engine.Names() {
		fields := "engine: " + name + ", access: readwrite"
		if name == "parameter" {
			fields = "engine: parameter, value: a"
		}
		entries = append(entries, fmt.Sprintf("old-%s: {%s, existing: acme-%[1]s}", name, fields),
			fmt.Sprintf("moved-%s: {%s, movedFrom: {resource: was-%[1]s}}", name, fields))
	}
	entries = append(entries, "jobs: {engine: sqs, existing: acme-jobs.fifo, fifo: true, deadLetter: {}}",
		"files: {engine: s3, existing: acme-files, actions: [s3:PutObjectTagging], notify: [{to: old-sqs}]}",
		"carts: {engine: dynamodb, existing: acme-carts, indexes: {byUser: {partitionKey: user}}}",
		"flag: {engine: parameter, existing: /acme/flag, value: a}")
	c := onAWS(t, everyService, shopTeam("adoptable: [acme-*, parameter:/acme/flag]"))
	for _, policy := range []string{"Retain", "Delete"} {
		result := run(t, c, shopWorkload("deletionPolicy: "+policy+", resources: {"+strings.Join(entries, ", ")+"}"))
		assert.Empty(t, result.Findings, policy)
		assert.Greater(t, result.Resources, 40)
	}
}

func TestASnapshotThatTheTeamMayNotRestoreIsToldOf(t *testing.T) {
	from := func(snapshot string) string {
		return shopWorkload("resources: {db: {engine: postgres, access: readwrite, restoreFrom: " + snapshot + "}}")
	}
	wantFindings(t, onAWS(t, everyService, shopTeam("adoptable: [acme-*]")), map[string]string{
		from("acme-nightly"): "",
		from("bank-nightly"): `spec.resources.db.restoreFrom: nothing would be restored, because it is neither .*such a name$`,
	})
}

func TestAnAdoptedNameThatNoPolicyCoversIsRefused(t *testing.T) {
	secret, err := os.ReadFile(filepath.Join(testutil.Root(), "components", "catalog", "engine", "secret.yaml"))
	require.NoError(t, err)
	dir, vault := t.TempDir(), regexp.MustCompile(`(?m)^existingArns: .*$`).ReplaceAll(secret, nil)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "vault.yaml"), vault, 0o600))
	c := onAWS(t, "catalog: {enginesDir: "+dir+", engines: [vault]}",
		"teams: {shop: {namespaces: [shop], allowedEngines: [vault], adoptable: [acme-*]}}")
	result := run(t, c, shopWorkload("resources: {key: {engine: vault, existing: acme-key}}"))
	assert.Equal(t, 1, result.Failed)
	require.Len(t, result.Findings, 2)
	assert.Regexp(t, "would be denied secretsmanager:.* on .*acme-key.*existingArns", result.Findings)
	assert.Regexp(t, "acme-key.*the permissions boundary does not allow", result.Findings)
}

func TestAPermissionSetThatTheBoundaryCancelsIsRefused(t *testing.T) {
	const send = "{Effect: Allow, Action: 'sqs:SendMessage', Resource: 'arn:aws:sqs:%s:111111111111:prod-partner'}"
	sets := fmt.Sprintf("permissionSets: {near: "+send+", far: "+send+", mail: {Effect: Allow, Action: 'ses:*', Resource: '*'}}",
		"eu-west-1", "eu-west-2")
	wantFindings(t, onAWS(t, sets, shopTeam("permissionSets: [near, far, mail]")), map[string]string{
		shopWorkload("permissionSets: [near, mail]"): "",
		shopWorkload("permissionSets: [far]"):        `:1: spec: .*sqs:SendMessage on .*eu-west-2.*allowedRegions`,
	})
}
