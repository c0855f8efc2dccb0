package argocd

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/kube/health"
)

// Each object has generation 2.
const (
	bucket   = "apiVersion: s3.aws.upbound.io/v1beta2, kind: Bucket"
	workload = "apiVersion: platform.io/v1alpha1, kind: Workload"
	provider = "apiVersion: pkg.crossplane.io/v1, kind: Provider"
	config   = "apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig"

	ready     = "{type: Ready, status: 'True'}, "
	synced    = "{type: Synced, status: 'True', observedGeneration: 2}, "
	parts     = "{type: PartsSynced, status: 'True'}, "
	installed = "{type: Installed, status: 'True'}, "
	deleted   = "deletionTimestamp: '2027-01-01T00:00:00Z'"
)

func failing(condition, message string) string {
	return fmt.Sprintf("{type: %s, status: 'False', message: %q}, ", condition, message)
}

// healthCase is an object, and what Argo CD's script says of it.
type healthCase struct {
	object, metadata, status, conditions string
	want                                 string
	// inGo is set where the diagnosis of `awslab status` differs from the script's verdict.
	inGo health.State
}

var healthCases = map[string]healthCase{
	"no status": {object: bucket, want: "Progressing: not reconciled yet"},
	"being created": {
		object: bucket, conditions: synced + "{type: Ready, status: 'False', reason: Creating}",
		want: "Progressing: Creating",
	},
	"both hold": {object: bucket, conditions: ready + synced, want: "Healthy: "},
	"a stale success": {
		object: bucket, conditions: ready + "{type: Synced, status: 'True', observedGeneration: 1}",
		want: "Progressing: not reconciled yet",
	},
	"a stale failure": {
		object: bucket, conditions: ready + "{type: Synced, status: 'False', observedGeneration: 1}",
		want: "Progressing: not reconciled yet",
	},
	"Ready does not hide Synced": {
		object: bucket, conditions: ready + failing("Synced", "refused"), want: "Degraded: refused",
	},
	"a failure in the background": {
		object: bucket, conditions: ready + synced + failing("LastAsyncOperation", "denied"), want: "Degraded: denied",
	},
	"being deleted": {object: bucket, metadata: deleted, conditions: ready + synced, want: "Progressing: being deleted"},
	"a deletion fails": {
		object: bucket, metadata: deleted, conditions: failing("Synced", "not empty"), want: "Degraded: not empty",
	},
	"paused": {
		object: bucket, metadata: "annotations: {crossplane.io/paused: 'true'}",
		conditions: ready + failing("Synced", "paused"), want: "Degraded: paused",
	},
	"a sound composite": {object: workload, conditions: ready + synced + parts, want: "Healthy: "},
	"a part fails": {
		object: workload, conditions: ready + synced + failing("PartsSynced", "outage"), want: "Degraded: outage",
	},
	"an edit during a reconcile": {
		object: workload, status: "observedGeneration: 1", conditions: ready + synced + parts,
		want: "Progressing: not reconciled yet",
	},
	"a part failed before the edit": {
		object: workload, status: "observedGeneration: 1", conditions: ready + synced + failing("PartsSynced", "outage"),
		want: "Progressing: not reconciled yet",
	},
	"the edit is composed": {
		object: workload, status: "observedGeneration: 2", conditions: ready + synced + parts, want: "Healthy: ",
	},
	"the edit cannot be composed": {
		object: workload, status: "observedGeneration: 1", conditions: parts + failing("Synced", "fatal"),
		want: "Degraded: fatal",
	},
	"a new package": {object: provider, want: "Progressing: installing"},
	"a package starts": {
		object: provider, conditions: installed + failing("Healthy", "unavailable"), want: "Progressing: unavailable",
	},
	"a package cannot be pulled": {
		object: provider, conditions: "{type: Healthy, status: 'True'}, " + failing("Installed", "cannot unpack: denied"),
		want: "Degraded: cannot unpack: denied",
	},
	"a package runs":          {object: provider, conditions: installed + "{type: Healthy, status: 'True'}", want: "Healthy: "},
	"a config with no status": {object: config, want: "Healthy: "},
	"a config cannot connect": {object: config, conditions: failing("Ready", "down"), want: "Degraded: down"},

	// The script knows less than the diagnosis in these.
	"a package runs while its registry is out of reach": {
		object: provider, conditions: failing("Installed", "cannot unpack: no such host"),
		want: "Degraded: cannot unpack: no such host", inGo: health.Healthy,
	},
	"it waits for an object that it refers to": {
		object: bucket, conditions: failing("Synced", "referenced field was empty"),
		want: "Degraded: referenced field was empty", inGo: health.Progressing,
	},
	"a create that was cut short has made it": {
		object:     bucket,
		conditions: ready + synced + "{type: LastAsyncOperation, status: 'False', reason: AsyncCreateFailure}",
		want:       "Degraded: AsyncCreateFailure", inGo: health.Healthy,
	},
	"a new deletion policy is not in force yet": {
		object: workload + ", spec: {deletionPolicy: Delete}", status: "observedGeneration: 2, deletionPolicy: Changing",
		conditions: ready + synced + parts, want: "Healthy: ", inGo: health.Progressing,
	},
	"a config is being deleted": {object: config, metadata: deleted, want: "Healthy: ", inGo: health.Failed},
}

func TestTheScriptAndTheDiagnosisAgreeOnHealth(t *testing.T) {
	states := map[string]health.State{"Healthy": health.Healthy, "Progressing": health.Progressing, "Degraded": health.Failed}
	for name, c := range healthCases {
		t.Run(name, func(t *testing.T) {
			text := fmt.Sprintf("{%s, metadata: {name: a, generation: 2, %s}", c.object, c.metadata)
			if c.conditions != "" {
				text += fmt.Sprintf(", status: {conditions: [%s], %s}", c.conditions, c.status)
			}
			data, err := yaml.YAMLToJSON([]byte(text + "}"))
			require.NoError(t, err)
			verdict, message := runScript(t, data)
			assert.Equal(t, c.want, verdict+": "+message)
			want := states[verdict]
			if c.inGo != "" {
				want = c.inGo
			}
			assert.Equal(t, want, diagnose(t, data).State)
		})
	}
}

func runScript(t *testing.T, data []byte) (verdict, message string) {
	var object any
	require.NoError(t, json.Unmarshal(data, &object))
	// Argo CD opens no more than this for a script from its settings.
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, object))
	require.NoError(t, state.DoString(healthScript))
	result := state.Get(-1).(*lua.LTable)
	return result.RawGetString("status").String(), result.RawGetString("message").String()
}

func diagnose(t *testing.T, data []byte) health.Item {
	var o health.Object
	require.NoError(t, json.Unmarshal(data, &o))
	switch o.Kind {
	case "ClusterProviderConfig":
		return health.Config(&o, false)
	case "Provider":
		// The diagnosis also looks at a package's revision and pod, which are sound here.
		const meta = "metadata: {name: a-1, namespace: crossplane-system, labels: {pkg.crossplane.io/package: a}}"
		s := health.Snapshot{
			Revisions: make([]health.Object, 1), Deployments: make([]appsv1.Deployment, 1), Pods: make([]corev1.Pod, 1),
		}
		for into, fields := range map[any]string{
			&s.Revisions[0]:   "spec: {desiredState: Active}",
			&s.Deployments[0]: "spec: {replicas: 1, selector: {}}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1}",
			&s.Pods[0]:        "status: {conditions: [" + ready + "]}",
		} {
			require.NoError(t, yaml.Unmarshal([]byte("{"+meta+", "+fields+"}"), into))
		}
		o.Status.CurrentRevision = "a-1"
		s.Packages = []health.Object{o}
		return s.Package("a")
	}
	return health.Resource(&o)
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch v := value.(type) {
	case string:
		return lua.LString(v)
	case float64:
		return lua.LNumber(v)
	case []any:
		for _, item := range v {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, item := range v {
			table.RawSetString(key, toLua(state, item))
		}
	}
	return table
}
