package health

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// Expected is what the stack should have. An empty field is a component that is off.
type Expected struct {
	Services []string `json:"services"`
	// Packages are providers and functions besides the stack's own.
	Packages            []string `json:"packages,omitempty"`
	Catalog             bool     `json:"catalog"`
	Configs             []string `json:"configs"`
	LocalStackNamespace string   `json:"localstackNamespace"`
	IngressNamespace    string   `json:"ingressNamespace"`
	ArgoCDNamespace     string   `json:"argocdNamespace"`
	// URL reaches LocalStack from outside the cluster.
	URL string `json:"url"`
	// Endpoint is the URL that the lab's user calls, even if URL is empty because it cannot be checked.
	Endpoint string `json:"endpoint,omitempty"`
	// MissingKinds, such as dynamodb/GlobalTable, are those that the emulator lacks.
	MissingKinds []string `json:"missingKinds"`
}

// Report is the diagnosis of a whole stack.
type Report struct {
	Healthy      bool   `json:"healthy"`
	Platform     []Item `json:"platform"`
	Applications []Item `json:"applications"`
	Resources    []Item `json:"resources"`
}

// The platform's own workloads.
var (
	CrossplaneCore = Workload{
		Component: "crossplane", Namespace: kube.CrossplaneNamespace, Name: "crossplane", Key: "crossplane",
	}
	RBACManager = Workload{
		Component: "rbac-manager", Namespace: kube.CrossplaneNamespace, Name: "crossplane-rbac-manager", Key: "crossplane",
	}
	LocalStack = Workload{
		Component: "localstack", Namespace: kube.LocalStackNamespace, Name: kube.LocalStackService, Key: "localstack",
	}
	Prober = Workload{
		Component: "prober", Namespace: kube.CrossplaneNamespace, Name: "awslab-prober", Key: "localstack",
	}
	Traefik = Workload{
		Component: "ingress", Namespace: kube.IngressNamespace, Name: "traefik", Key: "localstack.ingress",
	}
)

// ArgoCD diagnoses Argo CD's workloads in a namespace as one component.
func (s *Snapshot) ArgoCD(namespace string) Item {
	var items []Item
	add := func(m metav1.ObjectMeta) {
		if m.Namespace == namespace && m.Labels["app.kubernetes.io/part-of"] == "argocd" {
			items = append(items, s.Workload(Workload{
				Component: "argocd", Namespace: namespace, Name: m.Name, Key: "gitops",
			}))
		}
	}
	for _, d := range s.Deployments {
		add(d.ObjectMeta)
	}
	for _, set := range s.StatefulSets {
		add(set.ObjectMeta)
	}
	if len(items) == 0 {
		return failed("argocd", CodeMissing, "namespace "+namespace+" has no Argo CD",
			"check awslab:gitops.namespace and awslab:gitops.install, then run `awslab up --refresh`").hopeless()
	}
	return Worst(items...)
}

// Diagnose names the root cause of each fault, and marks what merely follows
// from one as blocked.
func Diagnose(s *Snapshot, want Expected) Report {
	shown := *s
	shown.Resources = slices.DeleteFunc(slices.Clone(s.Resources), func(o Object) bool { return o.Observer() })
	s = &shown
	r := Report{Applications: []Item{}, Resources: []Item{}}
	add := func(item Item) Item {
		r.Platform = append(r.Platform, item)
		return item
	}
	crossplane := add(s.Workload(CrossplaneCore))
	add(s.Workload(RBACManager))
	packages := map[string]Item{}
	names := []string{kube.FamilyProvider}
	for _, service := range want.Services {
		names = append(names, kube.ProviderName(service))
	}
	if want.Catalog {
		names = append(names, kube.Function)
	}
	for _, name := range names {
		item := s.Package(name)
		if item.State == Progressing || item.Code == CodeMissing {
			item = item.blockedBy(crossplane)
		}
		packages[name] = add(item)
	}

	for _, name := range want.Packages {
		add(s.ExtraPackage(name))
	}

	backend := Item{State: Healthy}
	if want.LocalStackNamespace != "" {
		backend = add(s.Workload(LocalStack))
		add(s.Workload(Prober))
		add(s.ingress(want, backend))
	}
	configs := map[string]Item{}
	for _, name := range want.Configs {
		item := s.Config(name, want.LocalStackNamespace != "").blockedBy(backend)
		if item.Code == CodeMissing {
			item = item.blockedBy(Worst(crossplane, packages[kube.FamilyProvider]))
		}
		configs[name] = add(item)
	}

	r.Resources = s.resources(want.Configs, func(o *Object, item Item) Item {
		service, managed := awsapi.ServiceOf(o.GroupVersionKind().Group)
		if o.Catalog() {
			return item.blockedBy(crossplane).blockedBy(orHealthy(packages[kube.Function]))
		}
		if !managed {
			return item.blockedBy(crossplane)
		}
		provider := orHealthy(packages[kube.ProviderName(service)])
		if provider.State != Healthy && !provider.Code.Rule().KeepsServing {
			return item.blockedBy(provider)
		}
		config, ours := configs[o.Spec.ProviderConfigRef.Name]
		if ours && o.Spec.ProviderConfigRef.Kind != awsapi.ConfigKind {
			item = item.blockedBy(config).blockedBy(backend)
		}
		if item.State == Healthy && want.Endpoint != "" && service+"/"+o.Kind == "apigateway/Stage" {
			item.URL = fmt.Sprintf("%s/_aws/execute-api/%s/%s/", want.Endpoint, o.Argument("restApiId"),
				o.Argument("stageName"))
			item.Detail = item.URL
		}
		if item.State == Failed && slices.Contains(want.MissingKinds, service+"/"+o.Kind) {
			return failed(item.Name, CodeNotEmulated, "this lab's LocalStack cannot serve "+o.Kind+": "+item.Cause,
				"use an image that serves it, or remove the object")
		}
		return item
	})
	for _, name := range slices.Sorted(maps.Keys(s.Unreadable)) {
		_, group, _ := strings.Cut(name, ".")
		service, _ := awsapi.ServiceOf(group)
		r.Resources = append(r.Resources, failed(name, CodeUnreadable, s.Unreadable[name],
			"kubectl get "+name+" -A").blockedBy(orHealthy(packages[kube.ProviderName(service)])))
	}

	if want.ArgoCDNamespace != "" {
		argo := add(s.ArgoCD(want.ArgoCDNamespace))
		for i := range s.Applications {
			item := application(&s.Applications[i]).blockedBy(argo)
			root := Worst(r.Resources...)
			if item.Code == CodeDegraded && root.State != Progressing {
				item = item.blockedBy(root)
			}
			r.Applications = append(r.Applications, item)
		}
	}
	r.Healthy = Worst(slices.Concat(r.Platform, r.Applications, r.Resources)...).State == Healthy
	return r
}

func orHealthy(item Item) Item {
	if item.State == "" {
		item.State = Healthy
	}
	return item
}

// Config diagnoses the configs of one name, in both API scopes.
func (s *Snapshot) Config(name string, probed bool) Item {
	var items []Item
	for i := range s.Configs {
		if s.Configs[i].Name == name {
			items = append(items, Config(&s.Configs[i], probed))
		}
	}
	if len(items) < 2 {
		items = append(items, failed("", CodeMissing, "it does not exist in both API scopes", "awslab up --refresh"))
	}
	item := Worst(items...)
	item.Name = "providerconfig/" + name
	return item
}

func (s *Snapshot) ingress(want Expected, backend Item) Item {
	item := Item{Name: Traefik.Component, State: Healthy}
	if want.IngressNamespace != "" {
		item = s.Workload(Traefik)
	}
	if item.State != Healthy || s.Endpoint == nil {
		return item
	}
	if s.Endpoint.Error != "" {
		return failed(item.Name, CodeIngressUnreachable, s.Endpoint.URL+" does not reach LocalStack: "+s.Endpoint.Error,
			"awslab up --refresh; or go around the Ingress with "+
				"`kubectl port-forward -n localstack service/localstack 4566`").blockedBy(backend)
	}
	item.Detail = s.Endpoint.URL
	return item
}
