package components_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/require"

	"k8s-lab.local/awslab/components/argocd"
	"k8s-lab.local/awslab/components/awsprovider"
	"k8s-lab.local/awslab/components/catalog"
	"k8s-lab.local/awslab/components/catalog/compose"
	"k8s-lab.local/awslab/components/catalog/engine"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/crossplane"
	"k8s-lab.local/awslab/components/guard"
	"k8s-lab.local/awslab/components/ingress"
	"k8s-lab.local/awslab/components/localstack"
	"k8s-lab.local/awslab/components/providerconfig"
	"k8s-lab.local/awslab/components/replacement"
)

// pulumiMocks records resources in the order in which Pulumi gets them.
type pulumiMocks struct {
	mu        sync.Mutex
	resources []pulumi.MockResourceArgs
	// state is the stack's state before the update: outputs by "[<parent's type>$]<type>::<name>".
	state   map[string]map[string]any
	preview bool
}

func (m *pulumiMocks) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) {
	stored := map[string]any{}
	for key, outputs := range m.state {
		token, _, _ := strings.Cut(key, "::")
		token = token[strings.LastIndex(token, "$")+1:]
		stored["urn:pulumi:dev::app::"+key] = map[string]any{"type": token, "outputs": outputs}
	}
	return resource.NewPropertyMapFromMap(map[string]any{"outputs": stored}), nil
}

func (m *pulumiMocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.resources = append(m.resources, args)
	return args.Name, args.Inputs, nil
}

func (m *pulumiMocks) run(program pulumi.RunFunc) error {
	return pulumi.RunErr(program, pulumi.WithMocks("app", "dev", m), func(info *pulumi.RunInfo) { info.DryRun = m.preview })
}

// objects are the resources of the Kubernetes provider.
func (m *pulumiMocks) objects() []pulumi.MockResourceArgs {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.resources), func(r pulumi.MockResourceArgs) bool {
		return !strings.HasPrefix(r.TypeToken, "kubernetes:")
	})
}

func ref(r pulumi.MockResourceArgs) string {
	return r.TypeToken[strings.LastIndex(r.TypeToken, ":")+1:] + " " + r.Name
}

// refs lists every resource as "<Kind> <name>".
func (m *pulumiMocks) refs() (all []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.resources {
		all = append(all, ref(r))
	}
	return all
}

func (m *pulumiMocks) find(t *testing.T, wanted string) pulumi.MockResourceArgs {
	t.Helper()
	require.Contains(t, m.refs(), wanted)
	return m.resources[slices.Index(m.refs(), wanted)]
}

// inputs is the JSON of a resource's inputs, with or without its secrets.
func inputs(r pulumi.MockResourceArgs, reveal bool) string {
	var replace func(resource.PropertyValue) (any, bool)
	replace = func(v resource.PropertyValue) (any, bool) {
		if v.IsSecret() && reveal {
			return v.SecretValue().Element.MapRepl(nil, replace), true
		}
		return "[secret]", v.IsSecret()
	}
	data, _ := json.Marshal(r.Inputs.MapRepl(nil, replace))
	return string(data)
}

// unknown is a value that a preview does not know.
func unknown() pulumi.StringOutput {
	return pulumi.UnsafeUnknownOutput(nil).ApplyT(func(any) string { return "" }).(pulumi.StringOutput)
}

// later returns an Output that resolves only when resolve is called.
func later(ctx *pulumi.Context) (_ pulumi.StringOutput, resolve func(any)) {
	output, resolve, _ := ctx.NewOutput()
	return output.ApplyT(func(value any) string { return value.(string) }).(pulumi.StringOutput), resolve
}

// apiServer is a fake cluster. It is empty apart from kube-system and what a test puts there.
type apiServer struct {
	kubeconfig string

	mu       sync.Mutex
	answers  map[string]string
	requests []string
}

var collection = regexp.MustCompile(`^/(api|apis/[^/]+)/v\w+(/namespaces/[^/]+)?/[a-z]+$`)

func newAPIServer(t *testing.T, id string) *apiServer {
	s := &apiServer{answers: map[string]string{"/api/v1/namespaces/kube-system": `{"metadata": {"uid": "` + id + `"}}`}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, r.Method+" "+r.URL.Path)
		w.Header().Set("Content-Type", "application/json")
		if answer, ok := s.answers[r.URL.Path]; ok {
			// The typed clients know which kind to expect, but the metadata client has to be told.
			if strings.Contains(r.Header.Get("Accept"), "as=PartialObjectMetadata;") {
				answer = `{"apiVersion": "meta.k8s.io/v1", "kind": "PartialObjectMetadata", ` + answer[1:]
			}
			fmt.Fprint(w, answer)
		} else if collection.MatchString(r.URL.Path) {
			fmt.Fprint(w, `{"items": []}`)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.kubeconfig = fmt.Sprintf(`{"apiVersion": "v1", "kind": "Config", "current-context": "fake",
		"contexts": [{"name": "fake", "context": {"cluster": "fake"}}],
		"clusters": [{"name": "fake", "cluster": {"server": %q}}]}`, server.URL)
	return s
}

func (s *apiServer) put(path, answer string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers[path] = answer
}

func (s *apiServer) seen() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *apiServer) file(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(path, []byte(s.kubeconfig), 0o600))
	return path
}

// args name the server by the content of its kubeconfig.
func (s *apiServer) args() cluster.Args {
	return cluster.Args{KubeconfigContent: pulumi.String(s.kubeconfig), ConnectUnderMocks: true}
}

func smallCatalog() compose.Catalog {
	return compose.Catalog{AccountID: "012345678901", NamePrefix: "dev", Region: "us-east-1", Engines: engine.All()}
}

// constructor installs one component, with the arguments that give it the most children.
type constructor func(*pulumi.Context, string, *cluster.Cluster, ...pulumi.ResourceOption) (pulumi.Resource, error)

func constructors() map[string]constructor {
	type opt = pulumi.ResourceOption
	type ctx = *pulumi.Context
	return map[string]constructor{
		"crossplane": func(ctx ctx, name string, c *cluster.Cluster, opts ...opt) (pulumi.Resource, error) {
			return crossplane.New(ctx, name, crossplane.Args{Cluster: c, Replicas: 2}, opts...)
		},
		"awsprovider": func(ctx ctx, name string, c *cluster.Cluster, opts ...opt) (pulumi.Resource, error) {
			emulator := &awsprovider.Emulator{Host: "aws", URL: "http://aws", IP: pulumi.String("10.0.0.1"), Isolate: true}
			return awsprovider.New(ctx, name,
				awsprovider.Args{Cluster: c, Services: []string{"s3"}, Emulator: emulator}, opts...)
		},
		"localstack": func(ctx ctx, name string, c *cluster.Cluster, opts ...opt) (pulumi.Resource, error) {
			nginx := &ingress.Ingress{Class: ingress.Class{Name: "nginx"}}
			args := localstack.Args{Cluster: c, AuthTokenInput: pulumi.String("token"), Ingress: nginx}
			return localstack.New(ctx, name, args, opts...)
		},
		"providerconfig": func(ctx ctx, name string, c *cluster.Cluster, opts ...opt) (pulumi.Resource, error) {
			emulator := &providerconfig.Emulator{URL: "http://aws", Image: "emulator:1"}
			args := providerconfig.Args{Cluster: c, Services: []string{"s3"}, Emulator: emulator}
			return providerconfig.New(ctx, name, args, opts...)
		},
		"ingress": func(ctx ctx, name string, c *cluster.Cluster, opts ...opt) (pulumi.Resource, error) {
			return ingress.New(ctx, name, ingress.Args{Cluster: c}, opts...)
		},
		"catalog": func(ctx ctx, name string, c *cluster.Cluster, opts ...opt) (pulumi.Resource, error) {
			return catalog.New(ctx, name, catalog.Args{Cluster: c, Catalog: smallCatalog(), Replicas: 2}, opts...)
		},
		"argocd": func(ctx ctx, name string, c *cluster.Cluster, opts ...opt) (pulumi.Resource, error) {
			args := argocd.Args{Cluster: c, Manifests: "testdata/argocd.yaml", NodePath: "/repo", Host: "cd.example.com"}
			return argocd.New(ctx, name, args, opts...)
		},
		"replacement": func(ctx ctx, name string, c *cluster.Cluster, opts ...opt) (pulumi.Resource, error) {
			return replacement.New(ctx, name, replacement.Args{Cluster: c}, opts...)
		},
		"guard": func(ctx ctx, name string, c *cluster.Cluster, opts ...opt) (pulumi.Resource, error) {
			return guard.New(ctx, name, guard.Args{Cluster: c}, opts...)
		},
	}
}

// installAll installs every component, each under its package's name and suffix.
func installAll(ctx *pulumi.Context, suffix string, c *cluster.Cluster, opts ...pulumi.ResourceOption) error {
	for name, install := range constructors() {
		if _, err := install(ctx, name+suffix, c, opts...); err != nil {
			return err
		}
	}
	return nil
}

// onCluster is a program that calls body with one cluster.
func onCluster(args cluster.Args, body func(*pulumi.Context, *cluster.Cluster) error) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		c, err := cluster.New(ctx, "cluster", args)
		if err != nil {
			return err
		}
		return body(ctx, c)
	}
}

func errOf[T any](_ T, err error) error { return err }
