package platform_test

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/platform"
)

// registered is one resource, as Pulumi got it.
type registered struct {
	urn, kind, name string
	inputs          resource.PropertyMap
	after           []string
	rpc             *pulumirpc.RegisterResourceRequest
}

type program struct {
	mu        sync.Mutex
	resources []registered
	outputs   map[string]any
	warnings  []string
}

func (*program) Waiting(string, string)     {}
func (*program) Done(string, time.Duration) {}
func (*program) Failed(string, error)       {}

func (p *program) Warn(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.warnings = append(p.warnings, message)
}

func (p *program) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) {
	return resource.PropertyMap{}, nil
}

func (p *program) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	rpc, parent := args.RegisterRPC, ""
	urn := resource.URN(rpc.Parent)
	if rpc.Parent != "" && urn.Type() != resource.RootStackType {
		parent = string(urn.QualifiedType()) + "$"
	}
	p.resources = append(p.resources, registered{
		parent + args.TypeToken + "::" + args.Name, args.TypeToken[strings.LastIndex(args.TypeToken, ":")+1:], args.Name, args.Inputs, rpc.Dependencies, rpc,
	})
	state := args.Inputs.Copy()
	if args.Name == "localstack/localstack" && strings.HasSuffix(args.TypeToken, ":Service") {
		state["spec"] = resource.NewPropertyValue(map[string]any{"clusterIP": "10.96.0.7"})
	}
	return args.Name, state, nil
}

// try runs the program with config entries, each "key: value".
func try(t *testing.T, stack string, entries ...string) (*program, error) {
	t.Helper()
	values := map[string]string{}
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry, ": ")
		if strings.IndexAny(value, "{[") == 0 {
			data, err := yaml.YAMLToJSON([]byte(value))
			require.NoError(t, err)
			value = string(data)
		}
		values["awslab:"+key] = value
	}
	data, err := json.Marshal(values)
	require.NoError(t, err)
	t.Setenv(pulumi.EnvConfig, string(data))
	p := &program{outputs: map[string]any{}}
	return p, pulumi.RunErr(func(ctx *pulumi.Context) error {
		err := platform.Program(platform.Options{Observer: p})(ctx)
		pulumi.Map(ctx.GetCurrentExportMap()).ToMapOutput().ApplyT(func(outputs map[string]any) bool {
			p.outputs = outputs
			return true
		})
		return err
	}, pulumi.WithMocks("awslab", stack, p))
}

func run(t *testing.T, stack string, entries ...string) *program {
	t.Helper()
	p, err := try(t, stack, append(entries, "kubeContext: test")...)
	require.NoError(t, err)
	return p
}

func (p *program) find(t *testing.T, kind, name string) registered {
	t.Helper()
	i := slices.IndexFunc(p.resources, func(r registered) bool { return r.kind == kind && r.name == name })
	require.GreaterOrEqual(t, i, 0, "there is no %s %s", kind, name)
	return p.resources[i]
}

// follows reports whether a depends on b, directly or not.
func (p *program) follows(a, b registered) bool {
	seen, queue := map[string]bool{}, slices.Clone(a.after)
	for ; len(queue) > 0; queue = queue[1:] {
		for _, r := range p.resources {
			if strings.HasSuffix(queue[0], "::"+r.urn) && !seen[r.urn] {
				seen[r.urn], queue = true, append(queue, r.after...)
			}
		}
	}
	return seen[b.urn]
}

// json is the inputs, with or without their secrets.
func (r registered) json(reveal bool) []byte {
	var replace func(resource.PropertyValue) (any, bool)
	replace = func(v resource.PropertyValue) (any, bool) {
		if v.IsSecret() && reveal {
			return v.SecretValue().Element.MapRepl(nil, replace), true
		}
		return "[secret]", v.IsSecret()
	}
	data, _ := json.Marshal(r.inputs.MapRepl(nil, replace))
	return data
}

// at returns the JSON at a path such as spec.containers.0.args.
func (r registered) at(path string) string {
	var value any
	_ = json.Unmarshal(r.json(false), &value)
	for key := range strings.SplitSeq(path, ".") {
		if list, ok := value.([]any); ok {
			value = list[key[0]-'0']
		} else {
			object, _ := value.(map[string]any)
			value = object[key]
		}
	}
	data, _ := json.Marshal(value)
	return string(data)
}
