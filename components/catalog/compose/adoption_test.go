package compose_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/internal/awsapi/fields"
	"k8s-lab.local/awslab/internal/check"
	"k8s-lab.local/awslab/internal/testutil"
	"k8s-lab.local/awslab/internal/testutil/admit"
)

func TestABucketWithNothingToLoseIsAdoptedAtOnce(t *testing.T) {
	a := newAccount(t, "aws")
	a.has("Bucket acme-uploads", "tags: {owner: me}, lifecycleRule: [{id: glacier}], "+
		"serverSideEncryptionConfiguration: {rule: {applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}}}")
	result := a.apply("shop/app", "resources: {uploads: {engine: s3, existing: acme-uploads}}")
	require.True(t, result.Ready, result.Error)
	assert.Equal(t, "acme-uploads", a.variable("shop/app", "UPLOADS_BUCKET_NAME"))
	assert.Contains(t, a.calls, "create BucketPolicy acme-uploads")
	assert.Empty(t, a.done("Lifecycle"), "its own rules stay")
}

func TestAnAdoptedBucketIsOnlyReadUntilTheEntryAcceptsWhatWouldGo(t *testing.T) {
	a := newAccount(t, "aws")
	a.has("Bucket acme", `policy: '{"Statement":{"Sid":"CDN"}}', lifecycleRule: [{id: glacier}], tags: {team: old},
		grant: [{uri: "http://acs.amazonaws.com/groups/global/AllUsers"}],
		serverSideEncryptionConfiguration: {rule: {applyServerSideEncryptionByDefault: {sseAlgorithm: "aws:kms", kmsMasterKeyId: k1}}}`)
	a.has("BucketNotification acme", "lambdaFunction: [{id: resize}]")
	with := func(replace string) string {
		return "deletionPolicy: Delete, resources: {q: {engine: sqs}, " +
			"b: {engine: s3, existing: acme, retentionDays: 9, notify: [{to: q}], replace: [" + replace + "]}}"
	}
	result := a.apply("shop/app", with(""))
	assert.False(t, result.Ready)
	for _, what := range []string{"CDN", "glacier", "k1", "resize", `"team":"old"`, "ACL"} {
		assert.Contains(t, result.Error, what)
	}
	assert.Contains(t, result.Error, "add `replace: [key, lifecycle, notifications, policy, publicAccess, tags]` to entry b")
	assert.Empty(t, a.done("acme"))

	result = a.apply("shop/app", with("key, lifecycle, policy, publicAccess, tags"))
	assert.Contains(t, result.Error, "would replace its notifications (")
	assert.Empty(t, a.done("acme"))

	a.apply("shop/app", "deletionPolicy: Delete")
	assert.Empty(t, a.done("acme"), "what was only read is not deleted")

	result = a.apply("shop/app", with("key, lifecycle, notifications, policy, publicAccess, tags"))
	require.True(t, result.Ready, result.Error)
	assert.Contains(t, a.calls, "create BucketPolicy acme")
	assert.True(t, a.apply("shop/app", with("")).Ready, "the list may go afterwards")
}

func TestAnOptionThatIsAddedLaterDoesNotReplaceWhatAnAdoptedBucketHas(t *testing.T) {
	a := newAccount(t, "aws")
	a.has("Bucket acme", "lifecycleRule: [{id: retention}]")
	a.has("BucketNotification acme", "lambdaFunction: [{id: resize}]")
	require.True(t, a.apply("shop/app", "resources: {b: {engine: s3, existing: acme}}").Ready)
	result := a.apply("shop/app", "resources: {q: {engine: sqs}, b: {engine: s3, existing: acme, oldVersionDays: 3, notify: [{to: q}]}}")
	assert.Contains(t, result.Error, "replace: [lifecycle, notifications]")
	assert.Empty(t, a.done("acme"))
}

func TestARenameKeepsEveryPartWhateverTheDeletionPolicy(t *testing.T) {
	for before, after := range map[string]string{
		"old: {engine: s3}":                 "new: {engine: s3, movedFrom: {resource: old}}",
		"old: {engine: s3, existing: acme}": "new: {engine: s3, existing: acme}",
	} {
		a := newAccount(t, "aws")
		a.has("Bucket acme", "")
		a.apply("shop/app", "deletionPolicy: Delete, resources: {"+before+"}")
		name, parts := a.variable("shop/app", "OLD_BUCKET_NAME"), a.made
		result := a.apply("shop/app", "deletionPolicy: Delete, resources: {"+after+"}")
		require.True(t, result.Ready, result.Error)
		assert.Equal(t, name, a.variable("shop/app", "NEW_BUCKET_NAME"))
		assert.Empty(t, a.calls)
		assert.Equal(t, parts, a.made)
	}
}

func TestAnEntryThatNamesItsOwnWorkloadsResourceDoesNotDeleteIt(t *testing.T) {
	a := newAccount(t, "aws")
	a.apply("shop/app", "deletionPolicy: Delete, resources: {old: {engine: s3}}")
	name := a.variable("shop/app", "OLD_BUCKET_NAME")
	result := a.apply("shop/app", "deletionPolicy: Delete, resources: {new: {engine: s3, existing: "+name+"}}")
	require.True(t, result.Ready, result.Error)
	assert.NotContains(t, a.calls, "delete Bucket "+name)
}

func TestAResourceHasOneOwnerAtATime(t *testing.T) {
	a := newAccount(t, "aws")
	a.apply("shop/first", "deletionPolicy: Delete, resources: {old: {engine: s3}}")
	name := a.variable("shop/first", "OLD_BUCKET_NAME")
	const moved = "resources: {new: {engine: s3, movedFrom: {namespace: shop, workload: first, resource: old}}}"
	result := a.apply("other/second", moved)
	assert.Contains(t, result.Error, name+" already has an owner, Workload shop/first")
	assert.Contains(t, result.Error, "first give that deletionPolicy: Retain")
	assert.NotContains(t, asYAML(t, result.Objects), name, "neither a part nor any access")

	a.apply("shop/first", "deletionPolicy: Delete, resources: {old: {engine: s3, deletionPolicy: Retain}}")
	a.apply("shop/first", "deletionPolicy: Delete")
	assert.True(t, a.results["other/second"].Ready, a.results["other/second"].Error)
	assert.Equal(t, name, a.variable("other/second", "NEW_BUCKET_NAME"))
	assert.NotContains(t, a.calls, "delete Bucket "+name)

	assert.Contains(t, a.apply("shop/first", "resources: {old: {engine: s3}}").Error, "already has an owner, Workload other/second")
	assert.Contains(t, a.apply("shop/third", "resources: {b: {engine: s3, existing: "+name+"}}").Error, "already has an owner")
	assert.True(t, a.results["other/second"].Ready)
}

func TestOfTwoEntriesThatClaimAResourceAtOnceTheLaterGivesWayAndDeletesNothing(t *testing.T) {
	a := newAccount(t, "aws")
	a.has("Bucket acme", "")
	const spec = "deletionPolicy: Delete, resources: {b: {engine: s3, existing: acme}}"
	a.apply("shop/first", spec)
	hidden := a.parts["shop/first"]
	delete(a.parts, "shop/first")
	first := a.workloads["shop/first"]
	delete(a.workloads, "shop/first")
	require.True(t, a.apply("other/second", spec).Ready)

	a.parts["shop/first"], a.workloads["shop/first"] = hidden, first
	a.settle()
	assert.True(t, a.results["shop/first"].Ready, a.results["shop/first"].Error)
	assert.Contains(t, a.results["other/second"].Error, "already has an owner")
	assert.NotContains(t, a.calls, "delete Bucket acme")
}

func TestASecondMoveIsToldWhereTheNameComesFrom(t *testing.T) {
	a := newAccount(t, "lab")
	a.has("Bucket acme", "")
	a.apply("shop/first", "resources: {old: {engine: s3, existing: acme}}")
	a.apply("shop/first", "")
	result := a.apply("shop/second", "resources: {new: {engine: s3, movedFrom: {workload: first, resource: old}}}")
	assert.Contains(t, result.Error, "add the entry anew with `existing: acme`")
	assert.Empty(t, a.done("Bucket"))
}

func TestALostResourceIsReportedAndNotMadeAgain(t *testing.T) {
	for _, policy := range []string{"Retain", "Delete"} {
		a := newAccount(t, "aws")
		with := func(more string) string {
			return "deletionPolicy: " + policy + ", resources: {b: {engine: s3" + more + "}, k: {engine: kinesis}}"
		}
		require.True(t, a.apply("shop/app", with("")).Ready)
		assert.Equal(t, policy, a.results["shop/app"].Status["deletionPolicy"])
		bucket, stream := "Bucket "+a.variable("shop/app", "B_BUCKET_NAME"), "Stream "+a.variable("shop/app", "K_STREAM_NAME")
		backup := a.aws[bucket]
		delete(a.aws, bucket)
		delete(a.aws, stream)
		result := a.apply("shop/app", with(""))
		assert.False(t, result.Ready)
		assert.Contains(t, result.Error, "is gone from AWS")
		assert.Equal(t, []string{"create " + stream}, a.calls)

		a.aws[bucket] = backup
		result = a.apply("shop/app", with(""))
		assert.True(t, result.Ready, result.Error)
		assert.Equal(t, policy, result.Status["deletionPolicy"])

		// It goes in the middle of an edit.
		a.startWriting("shop/app", "b.main")
		delete(a.aws, bucket)
		a.settle()
		assert.Contains(t, a.results["shop/app"].Error, "is gone from AWS")

		result = a.apply("shop/app", with(", whenGone: StartEmpty"))
		assert.True(t, result.Ready, result.Error)
		assert.Contains(t, a.calls, "create "+bucket)
	}
}

func TestWhatIsAdoptedOrMovedIsMadeOnlyInALab(t *testing.T) {
	for _, origin := range []string{"existing: acme", "movedFrom: {resource: old}"} {
		spec := "deletionPolicy: Delete, resources: {b: {engine: s3, " + origin + "}}"
		a := newAccount(t, "aws")
		assert.Contains(t, a.apply("shop/app", spec).Error, "was not found in AWS")
		assert.Empty(t, a.done("Bucket"))
		result := newAccount(t, "lab").apply("shop/app", spec)
		assert.True(t, result.Ready, result.Error)
	}
}

func TestAnEntrysOwnDeletionPolicyCountsWhenItLeaves(t *testing.T) {
	for workload, entry := range map[string]string{"Retain": "Delete", "Delete": "Retain"} {
		a := newAccount(t, "aws")
		result := a.apply("shop/app", "deletionPolicy: "+workload+", resources: {own: {engine: s3, deletionPolicy: "+entry+"}, b: {engine: s3}}")
		assert.Equal(t, workload, result.Status["deletionPolicy"])
		own, other := a.variable("shop/app", "OWN_BUCKET_NAME"), a.variable("shop/app", "B_BUCKET_NAME")
		a.apply("shop/app", "deletionPolicy: "+workload)
		assert.Equal(t, entry == "Retain", a.aws["Bucket "+own] != nil)
		assert.Equal(t, workload == "Retain", a.aws["Bucket "+other] != nil)
	}
}

const adoptingTeams = `teams: {retail: {namespaces: [shop, store], allowedEngines: [s3, sqs],
	adoptable: [acme-uploads, "sqs:acme-jobs-*", "prod-old-*", "s3:prod-x-y-0123456789abcdef", "workload:bank/ledger/*"]},
	bank: {namespaces: [bank], allowedEngines: [s3, sqs], adoptable: [acme-ledger]}}`

func TestATeamTakesOverOnlyWhatIsItsOwnOrListed(t *testing.T) {
	cfg := testutil.Config(t, "prod", testutil.AWS, strings.ReplaceAll(adoptingTeams, "\n\t", " "))
	variables, validations := cfg.Compose().Gate()
	cluster := admit.New(t, fields.Policy{Variables: variables, Validations: validations})
	empty := parsed(t, object("Workload", "resources: {}")).Documents[0].Unstructured
	for entries, want := range map[string]string{
		"a: {engine: s3, existing: acme-uploads}":                                            "",
		"a: {engine: sqs, existing: acme-jobs-1.fifo, fifo: true}":                           "",
		"a: {engine: s3, existing: prod-x-y-0123456789abcdef}":                               "",
		"a: {engine: s3, movedFrom: {namespace: store, workload: w, resource: b}}":           "",
		"a: {engine: s3, movedFrom: {namespace: bank, workload: ledger, resource: b}}":       "",
		"a: {engine: s3, existing: acme-ledger}":                                             "may not adopt s3:acme-ledger; add it to awslab:teams.retail.adoptable",
		"a: {engine: s3, existing: acme-uploads2}":                                           "may not adopt",
		"a: {engine: s3, existing: acme-jobs-1}":                                             "may not adopt",
		"a: {engine: s3, existing: prod-old-b-0123456789abcdef}":                             "may not adopt",
		"a: {engine: sqs, existing: prod-old-b-0123456789ABCDEF.fifo, fifo: true}":           "may not adopt",
		"a: {engine: s3, movedFrom: {namespace: bank, workload: vault, resource: b}}":        "may not move workload:bank/vault/b",
		"a: {engine: s3, movedFrom: {namespace: nobodys, resource: b}}":                      "may not move workload:nobodys/app/b",
		"a: {engine: s3}, b: {engine: s3, movedFrom: {resource: a}}":                         "two entries name one resource",
		"a: {engine: s3, existing: acme-uploads}, b: {engine: s3, existing: acme-uploads}":   "two entries name one resource",
		"a: {engine: s3, existing: acme-ledger, movedFrom: {namespace: store, resource: b}}": "may not adopt",
	} {
		text := object("Workload", "resources: {"+entries+"}")
		_, result, err := check.Checker{Config: cfg}.Render(t.Context(), parsed(t, text))
		require.NoError(t, err)
		refusal := cluster(t, "someone", empty, parsed(t, text).Documents[0].Unstructured)
		if want == "" {
			assert.Empty(t, refusal, entries)
			assert.Empty(t, result.Findings, entries)
		} else if assert.Contains(t, refusal, want, entries) && assert.NotEmpty(t, result.Findings, entries) {
			assert.Contains(t, result.Findings[0].Error(), refusal)
		}
	}

	for before, want := range map[string]string{
		"engine: s3":                           "",
		"engine: s3, existing: acme-uploads":   "in its place, write existing: acme-uploads",
		"engine: s3, movedFrom: {resource: x}": "write the movedFrom which that entry has",
		"engine: sqs":                          "another engine or region",
		"engine: s3, region: eu-west-1":        "another engine or region",
	} {
		refusal := cluster(t, "someone", parsed(t, object("Workload", "resources: {a: {"+before+"}}")).Documents[0].Unstructured,
			parsed(t, object("Workload", "resources: {b: {engine: s3, movedFrom: {resource: a}}}")).Documents[0].Unstructured)
		assert.Contains(t, refusal, want, before)
		assert.Equal(t, want == "", refusal == "", before)
	}
}

func TestARenameKeepsTheRegionAndThePasswordOfWhatWasAdopted(t *testing.T) {
	variables, validations := testutil.Config(t, "prod", testutil.AWS, strings.ReplaceAll(adoptingTeams, "\n\t", " ")).Compose().Gate()
	cluster := admit.New(t, fields.Policy{Variables: variables, Validations: validations})
	for _, origin := range []string{"existing: acme-uploads", "movedFrom: {resource: first}"} {
		with := func(entry, more string) *unstructured.Unstructured {
			return parsed(t, object("Workload", "resources: {"+entry+": {engine: s3, "+origin+more+"}}")).Documents[0].Unstructured
		}
		assert.Empty(t, cluster(t, "someone", with("a", ""), with("b", "")))
		assert.Contains(t, cluster(t, "someone", with("a", ", region: eu-west-1"), with("b", "")), "another engine or region")
		rotated := with("a", "")
		require.NoError(t, unstructured.SetNestedField(rotated.Object, int64(1), "spec", "resources", "a", "passwordGeneration"))
		assert.Contains(t, cluster(t, "someone", rotated, with("b", "")), "an old password comes back")
	}
}

func TestAnEntryThatWaitsGrantsNothing(t *testing.T) {
	a := newAccount(t, "aws")
	const granting = "resources: {old: {engine: s3, grants: [{workload: reports}]}}"
	a.apply("shop/first", granting)
	require.True(t, a.apply("shop/reports", "uses: {files: {workload: first, resource: old}}").Ready)
	name := a.variable("shop/reports", "FILES_BUCKET_NAME")
	a.apply("shop/first", "")
	a.apply("other/second", "resources: {new: {engine: s3, movedFrom: {namespace: shop, workload: first, resource: old}}}")

	a.edit("shop/first", granting)
	a.compose("shop/reports")
	assert.NotContains(t, asYAML(t, a.results["shop/reports"].Objects), name, "before the owner is composed")
	a.settle()
	assert.NotContains(t, asYAML(t, a.results["shop/reports"].Objects), name)
}

func TestAUseOutlivesTheRenameOfItsEntry(t *testing.T) {
	a := newAccount(t, "aws")
	const grants = "grants: [{workload: reports, subscribe: true}]"
	a.apply("shop/first", "resources: {events: {engine: sns, "+grants+"}}")
	a.apply("shop/reports", "resources: {inbox: {engine: sqs}}, uses: {news: {workload: first, resource: events, subscribers: [inbox]}}")
	a.calls = nil
	a.edit("shop/first", "resources: {news: {engine: sns, movedFrom: {resource: events}, "+grants+"}}")
	a.compose("shop/reports")
	a.settle()
	assert.True(t, a.results["shop/reports"].Ready, a.results["shop/reports"].Error)
	assert.Empty(t, a.calls)
}

func TestAFIFOQueueAndAParameterHaveOneOwnerUnderTheirFullNames(t *testing.T) {
	a := newAccount(t, "aws")
	a.apply("shop/first", "resources: {q: {engine: sqs, fifo: true}, p: {engine: parameter, value: a}}")
	for _, entry := range []string{
		"engine: sqs, fifo: true, existing: " + path.Base(a.variable("shop/first", "Q_QUEUE_URL")),
		"engine: parameter, value: a, existing: " + a.variable("shop/first", "P_PARAMETER_NAME"),
	} {
		assert.Contains(t, a.apply("shop/second", "resources: {e: {"+entry+"}}").Error, "already has an owner", entry)
	}
}

func TestADatabaseThatMovesToAnotherNamespaceGetsAnotherPassword(t *testing.T) {
	password := func(workload, entry string) string {
		a := newAccount(t, "aws")
		a.edit(workload, "resources: {db: {engine: postgres, access: readwrite"+entry+"}}")
		a.compose(workload)
		return stored(t, a.parts[workload]["db.secret"], "password")
	}
	const moved = ", movedFrom: {namespace: shop, workload: first, resource: db}"
	assert.Equal(t, password("shop/first", ""), password("shop/second", moved))
	assert.NotEqual(t, password("shop/first", ""), password("other/second", moved))
	assert.NotEqual(t, password("shop/first", ", existing: db"), password("other/second", ", existing: db"))
}

func TestABucketsRulesAreTheCatalogsOnlyWhileItsEntryExpiresSomething(t *testing.T) {
	a := newAccount(t, "aws")
	a.apply("shop/app", "resources: {b: {engine: s3, oldVersionDays: 5}}")
	resource := "BucketLifecycleConfiguration " + a.variable("shop/app", "B_BUCKET_NAME")
	assert.Contains(t, fmt.Sprint(a.aws[resource]), "noncurrentDays:5")
	assert.NotContains(t, fmt.Sprint(a.aws[resource]), " expiration:")

	require.True(t, a.apply("shop/app", "resources: {b: {engine: s3}}").Ready)
	assert.NotContains(t, fmt.Sprint(a.aws[resource]), "noncurrentDays")
	assert.Contains(t, fmt.Sprint(a.aws[resource]), "daysAfterInitiation:7")

	a.has(resource, "rule: [{id: theirs, noncurrentVersionExpiration: [{noncurrentDays: 1}]}]")
	a.apply("shop/app", "resources: {b: {engine: s3}}")
	a.apply("shop/app", "")
	assert.Contains(t, fmt.Sprint(a.aws[resource]), "noncurrentDays:1")
}

func TestAnEntryThatLeavesInTheMiddleOfAWriteIsStillDeleted(t *testing.T) {
	a := newAccount(t, "aws")
	a.apply("shop/app", "resources: {b: {engine: s3, deletionPolicy: Delete}}")
	bucket := "Bucket " + a.variable("shop/app", "B_BUCKET_NAME")
	a.startWriting("shop/app", "b.main")
	a.apply("shop/app", "")
	assert.Contains(t, a.calls, "delete "+bucket)
}

func TestAnEntrysNewRetainCoversWhatTheSameEditDrops(t *testing.T) {
	a := newAccount(t, "aws")
	a.apply("shop/app", "deletionPolicy: Delete, resources: {q: {engine: sqs, deadLetter: {}}}")
	a.apply("shop/app", "deletionPolicy: Delete, resources: {q: {engine: sqs, deletionPolicy: Retain}}")
	assert.Empty(t, a.done("delete Queue "))
}

func TestARestoreFromThatWasLeftInPlaceRestoresNothing(t *testing.T) {
	a := newAccount(t, "aws")
	const spec = "resources: {db: {engine: postgres, access: readwrite%s}}"
	a.apply("shop/app", fmt.Sprintf(spec, ""))
	database := resourceOf(a.parts["shop/app"]["db.main"])
	restoring := fmt.Sprintf(spec, ", restoreFrom: "+strings.TrimPrefix(database, "Instance ")+"-final-1")
	for range 2 {
		delete(a.aws, database)
		assert.Contains(t, a.apply("shop/app", fmt.Sprintf(spec, "")).Error, "is gone from AWS")
		a.apply("shop/app", restoring)
		assert.Contains(t, a.calls, "create "+database)
	}
	delete(a.aws, database)
	assert.Contains(t, a.apply("shop/app", restoring).Error, "to use the present one again")
	assert.Empty(t, a.done("Instance"))
	a.apply("shop/app", strings.Replace(restoring, "restoreFrom", "whenGone: StartEmpty, restoreFrom", 1))
	require.Contains(t, a.aws, database)
	assert.NotContains(t, a.aws[database], "snapshotIdentifier")
}

func TestAnObjectCannotBeDeletedBeforeAnEntrysNewPolicyIsInForce(t *testing.T) {
	policy := fields.Policy{}
	policy.Validations = append(policy.Validations, compose.PolicyInForce())
	cluster := admit.New(t, policy)
	for status, refused := range map[string]bool{
		"{}": false,
		"{deletionPolicy: Delete, entryPolicies: {a: Retain}}":   false,
		"{deletionPolicy: Delete}":                               true,
		"{deletionPolicy: Changing, entryPolicies: {a: Retain}}": true,
	} {
		o := parsed(t, object("Workload", "deletionPolicy: Delete, resources: {a: {engine: s3, deletionPolicy: Retain}}")).Documents[0].Unstructured
		set(t, o, "status", status)
		assert.Equal(t, refused, cluster(t, "someone", o, o) != "", status)
	}
}
