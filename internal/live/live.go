// Package live describes a running stack to the packages below it, which work on one.
package live

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/lab/driver"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/ui"
	"k8s-lab.local/awslab/platform/config"
	"k8s-lab.local/awslab/platform/outputs"
)

// Stack is a stack whose cluster has answered.
type Stack struct {
	Name   string
	Config *config.Config
	Lab    *lab.Lab
	Client *kube.Client
	// Out gets progress and warnings.
	Out *ui.Printer
	// Embedded tells whether another lab's embedded cluster runs, and so holds a port.
	Embedded driver.Driver
}

// Endpoint is the URL of a lab's LocalStack for this machine, as in the stack's outputs.
// It is never the port of another lab.
func (s *Stack) Endpoint(ctx context.Context) (string, error) {
	ingress := s.Config.LocalStack.Ingress
	ownTraefik, err := usesOwnTraefik(ctx, s)
	if err != nil {
		return "", err
	}
	if ingress.URL == "" && !ownTraefik {
		return "http://" + ingress.Host, nil
	}
	if ingress.URL == "" && !driver.Owns(s.Lab) {
		if err := refuseOthersPort(ctx, s, cmp.Or(ingress.Port, config.DefaultPort)); err != nil {
			return "", err
		}
	}
	return s.Config.Outputs().Endpoints.External, nil
}

// AWS leads the SDK to a lab's LocalStack, in the stack's region.
func (s *Stack) AWS(ctx context.Context) (aws.Config, error) {
	endpoint, err := s.Endpoint(ctx)
	if err != nil {
		return aws.Config{}, err
	}
	return labaws.Config(endpoint, s.Config.Region), nil
}

// usesOwnTraefik is false if the lab's Ingress has a class that the cluster had.
func usesOwnTraefik(ctx context.Context, s *Stack) (bool, error) {
	name := s.Config.LocalStack.Ingress.ClassName
	if name == "" {
		return true, nil
	}
	class, err := s.Client.NetworkingV1().IngressClasses().Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return true, kube.IgnoreNotFound(err)
	}
	return class.Labels[kube.PartLabel] != "", nil
}

// refuseOthersPort fails if a port leads to another lab's cluster. awslab opens none for a cluster of the user's.
func refuseOthersPort(ctx context.Context, s *Stack, port int) error {
	for _, other := range s.Lab.Others() {
		if !driver.Owns(other) || other.ClusterID == s.Lab.ClusterID || driver.PortOf(other) != port {
			continue
		}
		if driver.Of(other.Cluster, s.Embedded).Running(ctx, other) {
			return fmt.Errorf("localhost:%d leads to lab %s, not to stack %s; forward another port, and set "+
				"awslab:localstack.ingress.port or .url", port, other.Stack, s.Name)
		}
	}
	return nil
}

// Expected is what the stack's cluster should have: its own Traefik unless it uses the cluster's class,
// and an endpoint only where one is known.
func (s *Stack) Expected(ctx context.Context) (health.Expected, error) {
	want := Expect(s.Config.Outputs())
	for _, p := range s.Config.ExtraPackages() {
		want.Packages = append(want.Packages, p.Name)
	}
	if !s.Config.Lab() {
		return want, nil
	}
	ownTraefik, err := usesOwnTraefik(ctx, s)
	if err != nil {
		return want, err
	}
	// If the lab's port is another's, its Stages get no URL.
	want.Endpoint, _ = s.Endpoint(ctx)
	if !ownTraefik {
		want.IngressNamespace = ""
	}
	portIsOpen := driver.Owns(s.Lab) && ownTraefik
	if s.Config.LocalStack.Ingress.URL == "" && !portIsOpen {
		want.URL = ""
	}
	return want, nil
}

// Expect lists what the cluster of a stack with these outputs should have.
func Expect(out outputs.Outputs) health.Expected {
	return health.Expected{
		Services:            out.Services,
		Catalog:             out.Versions.Function != "",
		Configs:             out.ProviderConfigs,
		LocalStackNamespace: out.Namespaces.LocalStack,
		IngressNamespace:    out.Namespaces.Ingress,
		ArgoCDNamespace:     out.Namespaces.ArgoCD,
		URL:                 out.Endpoints.External,
		MissingKinds:        out.Capabilities.MissingKinds,
	}
}

// SayStandIns names the components that are not the real ones, since a verdict holds only for what ran.
func (s *Stack) SayStandIns() {
	if len(s.Config.StandIns) > 0 {
		s.Out.Say("stand-ins: %s", strings.Join(s.Config.StandIns, ", "))
	}
}
