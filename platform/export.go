package platform

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"k8s-lab.local/awslab/platform/outputs"
	"k8s-lab.local/awslab/platform/provisioner"
)

// export publishes each field of outputs.Outputs, once the stack is usable.
func (s *stack) export() {
	out := s.describe()
	pending := []any{s.guard.Ready}
	set := func(field *string, value pulumi.StringOutput) {
		pending = append(pending, value.ApplyT(func(text string) bool {
			*field = text
			return true
		}))
	}

	set(&out.ClusterID, s.cluster.UID)
	set(&out.Namespaces.Crossplane, s.crossplane.Namespace)
	set(&out.AccountID, s.configs.AccountID)
	out.Versions.Crossplane, out.Versions.Provider = s.crossplane.Version, s.provider.Version
	out.Services, out.Poll = s.provider.Services, s.provider.Poll.String()
	out.ProviderConfigs, out.Region = s.configs.Names, s.configs.Region
	if l := s.localstack; l != nil {
		set(&out.Namespaces.LocalStack, l.Namespace)
		set(&out.Endpoints.InCluster, l.URL)
		out.Versions.LocalStackImage, out.Endpoints.IngressHost = l.Image, l.IngressHost
		out.Namespaces.Ingress, out.Endpoints.External = s.ingress.Class.Namespace, s.externalURL()
	}
	if c := s.catalog; c != nil {
		out.Engines, out.Versions.Function = append(out.Engines, c.Engines...), c.FunctionVersion
		// The output lists them in the order of the stack file.
		written := s.cfg.Catalog.Engines
		slices.SortFunc(out.Engines, func(a, b string) int { return slices.Index(written, a) - slices.Index(written, b) })
	}
	if a := s.argocd; a != nil {
		set(&out.Namespaces.ArgoCD, a.Namespace)
		out.Versions.ArgoCD = a.Version
	}

	all := pulumi.All(pending...).ApplyT(func([]any) (fields map[string]any, _ error) {
		data, err := json.Marshal(out)
		if err != nil {
			return nil, err
		}
		err = json.Unmarshal(data, &fields)
		return fields, err
	}).(pulumi.MapOutput)
	for field := range reflect.TypeFor[outputs.Outputs]().Fields() {
		name := field.Tag.Get("json")
		s.ctx.Export(name, all.MapIndex(pulumi.String(name)))
	}
}

// describe has the outputs that are about the stack as a whole, and that no component knows.
func (s *stack) describe() *outputs.Outputs {
	return &outputs.Outputs{
		Lab:          s.cfg.Lab(),
		Production:   s.cluster.Production,
		Kubeconfig:   s.cfg.Kubeconfig,
		KubeContext:  s.cluster.Context,
		NamePrefix:   s.cfg.NamePrefix,
		Engines:      []string{},
		StandIns:     append([]string{}, s.cfg.StandIns...),
		Capabilities: s.cfg.Outputs().Capabilities,
		Provisioner:  provisioner.Policies(s.cfg),
	}
}

// externalURL reaches LocalStack from outside the cluster.
func (s *stack) externalURL() string {
	if in := s.cfg.LocalStack.Ingress; s.ingress.Class.Namespace == "" {
		return cmp.Or(in.URL, "http://"+in.Host)
	}
	return s.cfg.Outputs().Endpoints.External
}
