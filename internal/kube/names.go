package kube

import (
	"slices"

	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-lab.local/awslab/internal/awsapi"
)

// How awslab marks its objects.
const (
	FieldManager = "awslab"
	// PartLabel names the component that made an object.
	PartLabel = "k8s-lab.local/part"
	// StackAnnotation names the stack that owns an object.
	StackAnnotation = "k8s-lab.local/stack"
	// StackIDAnnotation tells that stack from others of its name.
	StackIDAnnotation = "k8s-lab.local/stack-id"
	// StackTag is the tag in AWS that has the ID of the stack whose catalog made a resource. A name proves nothing:
	// another cluster may have the same prefix, or one that starts with it.
	StackTag = "awslab-stack"
	// OwnerType is the Pulumi resource that keeps that ID, in its output OwnerOutput.
	OwnerType   = "awslab:index:Owner"
	OwnerOutput = "stackId"
	// PausedByReset marks an Application that `awslab reset` or `down` paused. It is Unfinished until they end.
	PausedByReset = "k8s-lab.local/paused-by-reset"
	Unfinished    = "unfinished"
	// WrittenAnnotation marks a part of a catalog object that has the policy Update only while the catalog writes to it.
	WrittenAnnotation = "platform.io/written"
	// RetryAnnotation gets a new value to end a controller's backoff.
	RetryAnnotation = "k8s-lab.local/retry"
	// TestAnnotation names the run of `awslab test` that made an object.
	TestAnnotation = "k8s-lab.local/test"
	// ResetEpoch is on LocalStack's pod, which empties its volume once for each new value.
	ResetEpoch = "k8s-lab.local/reset-epoch"
	// SkipReconcile makes Argo CD leave an Application alone.
	SkipReconcile = "argocd.argoproj.io/skip-reconcile"
)

// The API groups of the catalog's kinds.
const (
	PlatformGroup = "platform.io"
	StorageGroup  = "storage.platform.io"
	ExampleGroup  = "platform.example.com"
)

// CatalogGroups lists those groups.
var CatalogGroups = []string{PlatformGroup, StorageGroup, ExampleGroup}

// Names in the cluster that the program and the command share.
const (
	CrossplaneNamespace = "crossplane-system"
	LocalStackNamespace = "localstack"
	IngressNamespace    = "awslab-ingress"
	FamilyProvider      = "crossplane-contrib-provider-family-aws"
	Function            = "function-go-templating"
	// ProviderAccount is the service account of every provider pod.
	ProviderAccount = "provider-aws"
	// Guard is the ConfigMap that cannot be deleted while resources are alive.
	Guard = "awslab-guard"
	// ResetMarker is the ConfigMap that holds the ResetEpoch in a lab whose LocalStack still reads it there.
	ResetMarker = "localstack-reset"
	// Probe is the short-lived resource that proves a ProviderConfig.
	Probe = "awslab-probe"
	// ObserverPrefix is the generateName of the objects with which `awslab test` looks into AWS.
	ObserverPrefix = "awslab-test-"
)

// Where pods find LocalStack. Queue URLs contain the host, so it must never change.
const (
	LocalStackService = "localstack"
	LocalStackHost    = LocalStackService + "." + LocalStackNamespace + ".svc.cluster.local"
	LocalStackPort    = 4566
	LocalStackURL     = "http://" + LocalStackHost + ":4566"
	LocalStackHealth  = "/_localstack/health"
	// GatewayPort is where the Service leads in a pod that has the gateway, the container GatewayContainer.
	GatewayPort      = 4567
	GatewayContainer = "gateway"
)

// ConfigNames lists the provider configs that a stack has in each API scope.
func ConfigNames(lab bool, more ...string) []string {
	names := []string{awsapi.DefaultConfig}
	if lab {
		names = append(names, "localstack")
	}
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// IsStackObject reports whether a Pulumi URN is that of a Kubernetes object in one of awslab's components.
func IsStackObject(urn string) bool {
	return strings.Contains(urn, "awslab:index:") && strings.Contains(urn, "$kubernetes:")
}

// ProviderName is the Provider object of a service.
func ProviderName(service string) string { return "provider-aws-" + service }

func gvr(group, version, resource string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: group, Version: version, Resource: resource}
}

// Labels that Crossplane sets to the name of a package: on its pods, and on its revisions.
const (
	ProviderLabel = "pkg.crossplane.io/provider"
	FunctionLabel = "pkg.crossplane.io/function"
	PackageLabel  = "pkg.crossplane.io/package"
)

// The custom resources that awslab reads.
var (
	Providers              = gvr("pkg.crossplane.io", "v1", "providers")
	ProviderRevisions      = gvr("pkg.crossplane.io", "v1", "providerrevisions")
	Functions              = gvr("pkg.crossplane.io", "v1", "functions")
	FunctionRevisions      = gvr("pkg.crossplane.io", "v1", "functionrevisions")
	RuntimeConfigs         = gvr("pkg.crossplane.io", "v1beta1", "deploymentruntimeconfigs")
	XRDs                   = gvr("apiextensions.crossplane.io", "v2", "compositeresourcedefinitions")
	Compositions           = gvr("apiextensions.crossplane.io", "v1", "compositions")
	EnvironmentConfigs     = gvr("apiextensions.crossplane.io", "v1beta1", "environmentconfigs")
	CRDs                   = gvr("apiextensions.k8s.io", "v1", "customresourcedefinitions")
	ProviderConfigs        = gvr(awsapi.ClusterGroup, awsapi.ConfigVersion, "providerconfigs")
	ClusterProviderConfigs = gvr(awsapi.NamespacedGroup, awsapi.ConfigVersion, "clusterproviderconfigs")
	NamespacedConfigs      = gvr(awsapi.NamespacedGroup, awsapi.ConfigVersion, "providerconfigs")
	ConfigUsages           = gvr(awsapi.ClusterGroup, awsapi.ConfigVersion, "providerconfigusages")
	NamespacedConfigUsages = gvr(awsapi.NamespacedGroup, awsapi.ConfigVersion, "providerconfigusages")
	Usages                 = gvr("protection.crossplane.io", "v1beta1", "usages")
	ClusterUsages          = gvr("protection.crossplane.io", "v1beta1", "clusterusages")
	Workloads              = gvr(PlatformGroup, "v1alpha1", "workloads")
	Applications           = gvr("argoproj.io", "v1alpha1", "applications")
)
