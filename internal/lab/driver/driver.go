// Package driver makes and removes the clusters that awslab owns.
package driver

import (
	"context"
	"fmt"
	"net"
	"os"
	"strconv"

	"go.yaml.in/yaml/v3"

	"k8s-lab.local/awslab/internal/kube/network"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/ui"
)

// The ways to get a cluster.
const (
	Auto     = "auto"
	Kind     = "kind"
	Embedded = "embedded"
	Existing = "existing"
)

// Sorts lists the values of --cluster.
func Sorts() []string { return []string{Auto, Kind, Embedded, Existing} }

// Of returns the driver of a sort of cluster, or nil if awslab does not make that sort.
func Of(cluster string, embedded Driver) Driver {
	switch cluster {
	case Kind:
		return kindDriver{}
	case Embedded:
		return embedded
	}
	return nil
}

// Owns reports whether awslab made a lab's cluster.
func Owns(l *lab.Lab) bool { return l.Cluster == Kind || l.Cluster == Embedded }

// NodePort is where a cluster of ours publishes Traefik.
const NodePort = 30566

// GitOpsDir is where its node has the local Git repository.
const GitOpsDir = "/var/lib/awslab-gitops"

// Needs are what a stack asks of its cluster.
type Needs struct {
	// Port is the loopback port that leads to the Ingress.
	Port int
	// Services each have a provider package, at ProviderVersion.
	Services        []string
	ProviderVersion string
	// Packages are the functions and providers besides the catalog's and those for AWS.
	Packages []string
	// Servers are the images of the databases and caches that the catalog offers.
	Servers         []string
	LocalStackImage string
	ArgoCD          bool
	// RegistryMirror and Network are how the cluster reaches its images.
	RegistryMirror string
	Network        network.Settings
	// HasPulumi is true if this machine has a Pulumi of its own.
	HasPulumi bool
	// NoGitOpsDir is true if the lab's GitOpsDir is no longer a Git repository.
	NoGitOpsDir bool
}

// Driver runs one sort of cluster.
type Driver interface {
	// Check lists every prerequisite that is missing.
	Check(context.Context, *lab.Lab, Needs) error
	// Values describe the cluster to the program. They need no cluster. Apart from the port and the packages among
	// the stand-ins, they may depend on no need but LocalStackImage, since the config is loaded with them.
	Values(*lab.Lab, Needs) Values
	// Start makes or resumes the cluster, and writes the lab's kubeconfig.
	Start(context.Context, *ui.Printer, *lab.Lab, Needs) error
	Running(context.Context, *lab.Lab) bool
	Stop(context.Context, *lab.Lab) error
	Delete(context.Context, *lab.Lab) error
}

// Values are the content of the cluster file: ordinary config values.
type Values struct {
	Kubeconfig     string    `yaml:"awslab:kubeconfig,omitempty"`
	KubeContext    string    `yaml:"awslab:kubeContext,omitempty"`
	PlanOnly       bool      `yaml:"awslab:planOnly,omitempty"`
	RegistryMirror string    `yaml:"awslab:registryMirror,omitempty"`
	StandIns       []string  `yaml:"awslab:standIns,omitempty"`
	LoadedPackages []Package `yaml:"awslab:loadedPackages,omitempty"`
	LoadedImages   []string  `yaml:"awslab:loadedImages,omitempty"`
	Services       []string  `yaml:"awslab:services,omitempty"`
	Catalog        struct {
		Enabled *bool `yaml:"enabled,omitempty"`
	} `yaml:"awslab:catalog,omitempty"`
	Crossplane struct {
		Chart string `yaml:"chart,omitempty"`
	} `yaml:"awslab:crossplane,omitempty"`
	LocalStack struct {
		DockerSidecar bool   `yaml:"dockerSidecar,omitempty"`
		GatewayImage  string `yaml:"gatewayImage,omitempty"`
		Capabilities  struct {
			Services         []string `yaml:"services,omitempty"`
			Persisted        []string `yaml:"persisted,omitempty"`
			LambdaInvocation bool     `yaml:"lambdaInvocation,omitempty"`
			MissingKinds     []string `yaml:"missingKinds,omitempty"`
		} `yaml:"capabilities,omitempty"`
		Ingress struct {
			Port     int `yaml:"port,omitempty"`
			NodePort int `yaml:"nodePort,omitempty"`
		} `yaml:"ingress,omitempty"`
	} `yaml:"awslab:localstack,omitempty"`
	GitOps struct {
		Manifests string `yaml:"manifests,omitempty"`
		NodePath  string `yaml:"nodePath,omitempty"`
	} `yaml:"awslab:gitops,omitempty"`
}

// Package is a loaded Crossplane package.
type Package struct{ Kind, Name, Source string }

// Common are the values that every cluster of ours has.
func Common(l *lab.Lab, kubeContext string, port int) Values {
	v := Values{Kubeconfig: l.Kubeconfig(), KubeContext: kubeContext}
	v.LocalStack.Ingress.Port, v.LocalStack.Ingress.NodePort = port, NodePort
	if l.OnlyServices != nil {
		v.Services, v.Catalog.Enabled = l.OnlyServices, new(false)
	}
	if l.GitOpsDir != "" {
		v.GitOps.NodePath = GitOpsDir
	}
	for _, image := range l.Loaded {
		if image.Package == "" {
			v.LoadedImages = append(v.LoadedImages, image.Name)
			continue
		}
		// Crossplane fetches a tag only once, so the digest is what makes it notice new content.
		v.LoadedPackages = append(v.LoadedPackages, Package{image.Kind, image.Package, image.Name + "@" + image.Digest})
	}
	return v
}

// File is the text of the cluster file.
func (v Values) File() ([]byte, error) {
	data, err := yaml.Marshal(struct{ Config Values }{v})
	return append([]byte("# Written by `awslab up`. The stack file overrides these values.\n"), data...), err
}

// Write saves the values as a cluster file.
func (v Values) Write(path string) error {
	data, err := v.File()
	if err != nil {
		return err
	}
	return lab.WriteFile(path, data)
}

// PortOf returns the port that a lab's cluster was last started with.
func PortOf(l *lab.Lab) int {
	var file struct{ Config Values }
	data, _ := os.ReadFile(l.ClusterFile())
	_ = yaml.Unmarshal(data, &file)
	return file.Config.LocalStack.Ingress.Port
}

// Listen opens a loopback port, or says how to choose another.
func Listen(ctx context.Context, port int) (*net.TCPListener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("cannot open port %d: %w; stop what uses it, "+
			"or set awslab:localstack.ingress.port in the stack file", port, err)
	}
	return listener.(*net.TCPListener), nil
}

// CheckPort fails if Listen would.
func CheckPort(ctx context.Context, port int) error {
	listener, err := Listen(ctx, port)
	if err != nil {
		return err
	}
	return listener.Close()
}

// CheckMemory refuses a machine with less than a lab needs, in MiB.
func CheckMemory(where string, have, need int64) error {
	if have < need {
		return fmt.Errorf("%s has %d MiB of memory, and this lab needs %d MiB; give it more, "+
			"or list fewer awslab:services", where, have, need)
	}
	return nil
}
