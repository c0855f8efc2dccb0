package components_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/awsprovider"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/internal/kube/health"
)

type state = map[string]map[string]any

const (
	storedNamespace = "awslab:index:LocalStack$kubernetes:core/v1:Namespace::localstack"
	storedOwner     = "awslab:index:Owner::cluster"
	storedProvider  = "pulumi:providers:kubernetes::cluster"
)

func providerOf(id string) map[string]any {
	return map[string]any{"clusterIdentifier": id, "upsertExistingObjects": "true", "enableSecretMutable": "true"}
}

// preview declares components on a fake cluster, whose kubeconfig is a file.
func preview(t *testing.T, s *apiServer, stored state, args cluster.Args, names ...string) (*pulumiMocks, error) {
	m := &pulumiMocks{state: stored, preview: true}
	args.Kubeconfig, args.Context, args.ConnectUnderMocks = s.file(t), "fake", true
	return m, m.run(onCluster(args, func(ctx *pulumi.Context, c *cluster.Cluster) error {
		return c.Together(func() (err error) {
			for i := 0; i < len(names) && err == nil; i++ {
				_, err = constructors()[names[i]](ctx, names[i], c)
				// A component that is not held back registers its first objects in this time.
				time.Sleep(50 * time.Millisecond)
			}
			return err
		})
	}))
}

func TestWhoseANamespaceIs(t *testing.T) {
	const old, twin = `"k8s-lab.local/stack": "app/dev"`, `"k8s-lab.local/stack": "app/dev", "k8s-lab.local/stack-id": "theirs"`
	mine := map[string]any{"stackId": "mine"}
	elsewhere := state{"awslab:index:Guard$kubernetes:core/v1:ConfigMap::x": nil}
	for name, c := range map[string]struct {
		annotations string
		state       state
		args        cluster.Args
		// want is "kept" if the program registers it, "used" if not, and else the refusal.
		want string
	}{
		"it has lost its annotations":       {"", state{storedNamespace: nil}, cluster.Args{}, "kept"},
		"it was there before":               {"", nil, cluster.Args{}, "used"},
		"it has our ID":                     {`"k8s-lab.local/stack-id": "mine"`, state{storedOwner: mine}, cluster.Args{}, "kept"},
		"the first release made it":         {old, elsewhere, cluster.Args{}, "kept"},
		"someone else's first release did":  {old, state{storedOwner: mine}, cluster.Args{}, "another stack that is also called app/dev"},
		"a stack of our name has it":        {twin, nil, cluster.Args{}, "set cluster.Args.StackID to theirs"},
		"that stack has marked it first":    {twin, state{storedNamespace: nil, storedOwner: mine}, cluster.Args{}, "another stack"},
		"the state is lost, and the ID set": {twin, nil, cluster.Args{StackID: "theirs"}, "kept"},
		"the state is of another cluster": {
			"", state{storedNamespace: nil, storedProvider: providerOf("before")}, cluster.Args{Confirm: "one"}, "used",
		},
	} {
		s := newAPIServer(t, "one")
		s.put("/api/v1/namespaces/localstack", `{"metadata": {"name": "localstack", "annotations": {`+c.annotations+`}}}`)
		m, err := preview(t, s, c.state, c.args, "localstack")
		got := map[bool]string{true: "kept", false: "used"}[strings.Contains(fmt.Sprint(m.refs()), "Namespace localstack")]
		if err != nil {
			got = err.Error()
		}
		assert.Contains(t, got, c.want, name)
	}
}

func TestAStackKeepsItsIDAndTwoNewOnesDiffer(t *testing.T) {
	idOf := func(stored state) any {
		m, err := preview(t, newAPIServer(t, "one"), stored, cluster.Args{}, "localstack")
		require.NoError(t, err)
		annotations := m.find(t, "Namespace localstack").Inputs["metadata"].ObjectValue()["annotations"]
		return annotations.ObjectValue().Mappable()["k8s-lab.local/stack-id"]
	}
	assert.Equal(t, "mine", idOf(state{storedOwner: {"stackId": "mine"}}))
	assert.NotEqual(t, idOf(nil), idOf(nil))
}

func TestARefusalByALaterComponentLeavesAnEarlierOneUnwritten(t *testing.T) {
	s := newAPIServer(t, "one")
	s.put("/api/v1/namespaces/crossplane-system/configmaps/awslab-guard", `{"metadata": {"name": "theirs"}}`)
	m, err := preview(t, s, nil, cluster.Args{}, "crossplane", "localstack", "guard")
	require.ErrorContains(t, err, "awslab-guard already exists")
	assert.Empty(t, m.objects())
}

func helmRecord(t *testing.T, values string) string {
	var packed bytes.Buffer
	archive := gzip.NewWriter(&packed)
	fmt.Fprintf(archive, `{"config": %s}`, values)
	require.NoError(t, archive.Close())
	data, err := json.Marshal([]byte(base64.StdEncoding.EncodeToString(packed.Bytes())))
	require.NoError(t, err)
	return `{"items": [{"metadata": {"name": "v1", "labels": {"status": "pending-install"}}, "data": {"release": ` + string(data) + `}}]}`
}

func TestOnlyTheStacksOwnHelmRecordIsCleared(t *testing.T) {
	const records = "/api/v1/namespaces/crossplane-system/secrets"
	for values, refusal := range map[string]string{
		`{"replicas": 0}`: "does not belong to this stack",
		`{"awslabOwner": {"k8s-lab.local/stack": "app/dev", "k8s-lab.local/stack-id": "theirs"}}`: "another stack",
		`{"awslabOwner": {"k8s-lab.local/stack": "app/dev", "k8s-lab.local/stack-id": "mine"}}`:   "",
	} {
		s := newAPIServer(t, "one")
		s.put(records, helmRecord(t, values))
		args := s.args()
		args.StackID, args.Timeout = "mine", 300*time.Millisecond
		err := new(pulumiMocks).run(onCluster(args, func(ctx *pulumi.Context, c *cluster.Cluster) error {
			return errOf(constructors()["crossplane"](ctx, "crossplane", c))
		}))
		assert.ErrorContains(t, err, cmp.Or(refusal, "not ready after"), values)
		assert.Equal(t, refusal == "", strings.Contains(fmt.Sprint(s.seen()), "DELETE "+records+"/v1"), values)
	}
}

func TestTheSeedComesFromTheClusterElseTheStateAndIsNeverReplaced(t *testing.T) {
	const secret = "awslab:index:Catalog$kubernetes:core/v1:Secret::crossplane-system/awslab-catalog-seed"
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	inSecret := map[string]any{"data": map[string]any{"seed": encoded("stored")}}
	inComponent := map[string]any{"kept": map[string]any{"crossplane-system/awslab-catalog-seed/seed": "stored"}}
	for name, c := range map[string]struct {
		live  string
		state state
		want  string
	}{
		"the cluster has it":       {"live", state{secret: inSecret}, encoded("live")},
		"it was deleted":           {"", state{secret: inSecret}, encoded("stored")},
		"a refresh has dropped it": {"", state{"awslab:index:Catalog::catalog": inComponent}, encoded("stored")},
		"the stack has moved":      {"", state{secret: inSecret, storedProvider: providerOf("before")}, encoded("stored")},
		"nothing has it":           {"", nil, "restore it from a backup"},
	} {
		s := newAPIServer(t, "one")
		s.put("/apis/apiextensions.crossplane.io/v2/compositeresourcedefinitions",
			`{"items": [{"metadata": {"annotations": {"k8s-lab.local/stack-id": "mine"}}}]}`)
		if c.live != "" {
			s.put("/api/v1/namespaces/crossplane-system/secrets/awslab-catalog-seed",
				`{"metadata": {}, "data": {"seed": "`+encoded(c.live)+`"}}`)
		}
		m, err := preview(t, s, c.state, cluster.Args{StackID: "mine", Confirm: "one"}, "catalog")
		if err != nil {
			assert.ErrorContains(t, err, c.want, name)
			continue
		}
		assert.Contains(t, inputs(m.find(t, "Secret crossplane-system/awslab-catalog-seed"), true), c.want, name)
	}
}

func TestANewRoleChangesThePodsAndComesAfterTheServiceAccount(t *testing.T) {
	runtime := func(role string, podIdentity bool) (string, *pulumiMocks) {
		m := &pulumiMocks{}
		require.NoError(t, m.run(onCluster(cluster.Args{Context: "any", StackID: "mine"},
			func(ctx *pulumi.Context, c *cluster.Cluster) error {
				args := awsprovider.Args{Cluster: c, Services: []string{"s3"}, PodIdentity: podIdentity}
				args.RoleARNInput = pulumi.String(role)
				return errOf(awsprovider.New(ctx, "provider", args))
			})))
		config := m.find(t, "DeploymentRuntimeConfig provider-aws")
		assert.Contains(t, fmt.Sprint(config.RegisterRPC.Dependencies), "ServiceAccount")
		return inputs(config, true), m
	}
	for _, podIdentity := range []bool{false, true} {
		first, m := runtime("arn:aws:iam::012345678901:role/a", podIdentity)
		second, _ := runtime("arn:aws:iam::012345678901:role/b", podIdentity)
		assert.NotEqual(t, first, second)
		account := inputs(m.find(t, "ServiceAccount crossplane-system/provider-aws"), true)
		assert.Equal(t, !podIdentity, strings.Contains(account, "role/a"))
	}
}

func TestNoProviderStartsBeforeItsPodIdentityAndPodsWithoutOneAreReplaced(t *testing.T) {
	const pods = "/api/v1/namespaces/crossplane-system/pods"
	for env, associated := range map[string]bool{"": false, `{"name": "AWS_CONTAINER_CREDENTIALS_FULL_URI"}`: true} {
		s, m := newAPIServer(t, "one"), &pulumiMocks{}
		// The same answer serves the trial pod and the list.
		s.put(pods, `{"spec": {"containers": [{"env": [`+env+`]}]},
			"items": [{"metadata": {"name": "early"}, "spec": {"containers": [{}]}}]}`)
		args := s.args()
		args.Timeout = 300 * time.Millisecond
		err := m.run(onCluster(args, func(ctx *pulumi.Context, c *cluster.Cluster) error {
			return errOf(awsprovider.New(ctx, "p", awsprovider.Args{Cluster: c, Services: []string{"s3"}, PodIdentity: true}))
		}))
		require.Error(t, err)
		assert.Equal(t, !associated, strings.Contains(err.Error(), "aws eks create-pod-identity-association"), err)
		assert.Equal(t, associated, strings.Contains(fmt.Sprint(m.refs()), "Provider provider-aws-s3"))
		assert.Equal(t, associated, strings.Contains(fmt.Sprint(s.seen()), "DELETE "+pods+"/early"))
	}
}

func TestAWaitOutlastsItsTimeoutOnlyWhileMorePodsGetReady(t *testing.T) {
	for stuckAt, succeeds := range map[int]bool{2: false, 99: true} {
		args := newAPIServer(t, "one").args()
		args.Timeout = 500 * time.Millisecond
		// The items get ready one at a time, each as a check outlasts the timeout.
		ready, waited := 1, false
		err := withComponent(args, func(self *cluster.Part) pulumi.ResourceArrayOutput {
			return self.Wait("pods", func(ctx context.Context, _ *cluster.Client) error {
				items := []health.Item{health.Waiting("a", "pulling"), health.Waiting("b", "pulling"), health.Waiting("c", "pulling")}
				for i := range ready {
					items[i].State = health.Healthy
				}
				waited = !waited
				if !waited {
					<-ctx.Done()
					ready = min(ready+1, stuckAt)
				}
				return health.Worst(items...).Err()
			})
		})
		assert.Equal(t, succeeds, err == nil, err)
	}
}
