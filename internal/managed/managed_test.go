package managed_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	reconciler "github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/managed"
)

func resource(t *testing.T, text string) managed.Resource {
	u := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(text), u))
	return managed.Of(u)
}

func TestPoliciesAllowWhatCrossplanesReconcilerDoes(t *testing.T) {
	actions := append(slices.Clone(managed.Actions), managed.All)
	for bits := range 1 << len(actions) {
		listed, theirs := []string{}, xpv2.ManagementPolicies{}
		for i, action := range actions {
			if bits&(1<<i) != 0 {
				listed, theirs = append(listed, action), append(theirs, xpv2.ManagementAction(action))
			}
		}
		for _, deletion := range []string{"", "Delete", "Orphan"} {
			ours := managed.Policies{Management: listed, Deletion: deletion}
			//nolint:staticcheck // only this resolver reads the deletionPolicy of cluster-scoped kinds
			crossplane := reconciler.NewLegacyManagementPoliciesResolver(true, theirs, xpv2.DeletionPolicy(cmp.Or(deletion, "Delete")))
			assert.Equal(t,
				[]bool{crossplane.ShouldCreate(), crossplane.ShouldUpdate(), crossplane.ShouldDelete(), crossplane.ShouldLateInitialize(),
					crossplane.ShouldOnlyObserve(), crossplane.IsPaused()},
				[]bool{ours.May(managed.Create), ours.May(managed.Update), ours.May(managed.Delete), ours.May(managed.LateInitialize),
					ours.OnlyObserves(), ours.Paused()}, "%+v", ours)
		}
	}
}

func TestAnObjectWithNoPoliciesMayDoAllAndOneWithAnEmptyListNothing(t *testing.T) {
	const bucket = "{apiVersion: s3.aws.upbound.io/v1beta2, kind: Bucket, spec: "
	assert.True(t, resource(t, bucket+"{}}").Policies().May(managed.Delete))
	assert.False(t, resource(t, bucket+"{deletionPolicy: Orphan}}").Policies().May(managed.Delete))
	assert.True(t, resource(t, bucket+"{managementPolicies: []}}").Policies().Paused())
	assert.False(t, resource(t, bucket+"{managementPolicies: []}}").Policies().Manages())
}

func TestANameComesFromTheSpecTheAnnotationOrTheObject(t *testing.T) {
	const annotated = "annotations: {crossplane.io/external-name: outer}"
	for text, want := range map[string]string{
		"sqs.aws.m.upbound.io/v1beta1, kind: Queue, metadata: {name: a}, spec: {forProvider: {name: jobs}}":  "jobs",
		"sqs.aws.m.upbound.io/v1beta1, kind: Queue, metadata: {name: a}, spec: {initProvider: {name: jobs}}": "jobs",
		"sqs.aws.m.upbound.io/v1beta1, kind: Queue, metadata: {name: a}":                                     "",
		"s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {name: a, " + annotated + "}":                  "outer",
		"rds.aws.m.upbound.io/v1beta1, kind: SubnetGroup, metadata: {name: a}":                               "a",
		"ec2.aws.m.upbound.io/v1beta1, kind: VPC, metadata: {name: a}":                                       "",
	} {
		name, _ := resource(t, "{apiVersion: "+text+"}").Name()
		assert.Equal(t, want, name, text)
	}
}

func TestWhichFactsAreOneResource(t *testing.T) {
	type arguments = map[string]string
	facts := func(service, kind, account, name string, given arguments) managed.Facts {
		return managed.Facts{Service: service, Kind: kind, Account: account, Name: name,
			Argument: func(field string) string { return given[field] }}
	}
	east, west := arguments{"region": "us-east-1"}, arguments{"region": "us-west-2"}
	withARN := func(f managed.Facts) managed.Facts {
		f.ARN = "arn:aws:sqs:us-east-1:000000000000:q"
		return f
	}
	for name, c := range map[string]struct {
		a, b managed.Facts
		same bool
	}{
		"one queue":                {facts("sqs", "Queue", "", "q", east), facts("sqs", "Queue", "", "q", east), true},
		"two regions":              {facts("sqs", "Queue", "", "q", east), facts("sqs", "Queue", "", "q", west), false},
		"two accounts":             {facts("sqs", "Queue", "", "q", east), facts("sqs", "Queue", "other", "q", east), false},
		"two configs, one ARN":     {withARN(facts("sqs", "Queue", "", "q", east)), withARN(facts("sqs", "Queue", "other", "q", east)), true},
		"a bucket is global":       {facts("s3", "Bucket", "", "b", east), facts("s3", "Bucket", "other", "b", west), true},
		"a setting by name or not": {facts("s3", "BucketPolicy", "", "b", nil), facts("s3", "BucketPolicy", "", "", arguments{"bucket": "b"}), true},
		"the default bus":          {facts("cloudwatchevents", "Rule", "", "r", east), facts("cloudwatchevents", "Rule", "", "r", east), true},
		"two roles":                {facts("iam", "RolePolicy", "", "p", arguments{"role": "a"}), facts("iam", "RolePolicy", "", "p", arguments{"role": "b"}), false},
		"two versions of a function": {facts("lambda", "Permission", "", "p", arguments{"functionName": "f"}),
			facts("lambda", "Permission", "", "p", arguments{"functionName": "f", "qualifier": "live"}), false},
	} {
		a, knowsA := c.a.Identity()
		b, knowsB := c.b.Identity()
		assert.True(t, knowsA && knowsB, name)
		assert.Equal(t, c.same, a == b, name)
	}
	for _, unknown := range []managed.Facts{
		facts("sqs", "Queue", "", "", east), facts("s3", "Bucket", "", "a-"+managed.Unknown, east),
		facts("iam", "RolePolicy", "", "p", arguments{"role": managed.Unknown}),
	} {
		_, known := unknown.Identity()
		assert.False(t, known, unknown.Kind)
	}
}

func TestOnlyTheStacksOwnConfigsAreKnownToShareAnAccount(t *testing.T) {
	own := []string{"default", "localstack"}
	for ref, want := range map[managed.ConfigRef]string{
		{}: "", {Name: "default"}: "", {Kind: "ClusterProviderConfig", Name: "localstack"}: "",
		{Name: "other"}: "other", {Kind: "ProviderConfig", Name: "default"}: "shop/default",
	} {
		assert.Equal(t, want, ref.Account("shop", own), ref)
	}
}

func TestWhatAReferenceFindsDoesNotDependOnTheOrder(t *testing.T) {
	bucket := func(name, metadata, set string, controller any) managed.Resource {
		r := resource(t, "{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {name: "+name+", "+metadata+"}}")
		r.Set, r.Controller = set, controller
		return r
	}
	all := []managed.Resource{
		bucket("a", "labels: {app: x}", "prod", nil), bucket("b", "labels: {app: x, tier: web}", "lab", nil),
		bucket("c", "labels: {app: x}", "lab", 1), bucket("c", "labels: {app: x}", "lab", 1),
		bucket("d", "namespace: shop", "lab", nil), bucket("e", "", "lab", 2),
	}
	written, part := bucket("from", "", "lab", nil), bucket("from", "", "lab", 1)
	cases := []struct {
		from managed.Resource
		ref  managed.Reference
		want []string
	}{
		{written, managed.Reference{Labels: map[string]string{"app": "x"}}, []string{"b", "c"}},
		{written, managed.Reference{Labels: map[string]string{"app": "x", "tier": "web"}}, []string{"b"}},
		{written, managed.Reference{Name: "a"}, []string{"a"}},
		{written, managed.Reference{Name: "d"}, nil},
		{written, managed.Reference{Name: "d", Namespace: "shop"}, []string{"d"}},
		{written, managed.Reference{SameComposite: true}, nil},
		{part, managed.Reference{SameComposite: true}, []string{"c"}},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		index := managed.NewIndex(all)
		for _, c := range cases {
			var names []string
			for _, found := range index.Find(c.from, "s3/Bucket", c.ref, math.MaxInt) {
				names = append(names, found.GetName())
			}
			assert.Equal(t, c.want, names, "%+v", c.ref)
		}
	}
}
