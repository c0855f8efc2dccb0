package input

import "k8s.io/apimachinery/pkg/runtime/schema"

// The kinds of Crossplane and Kubernetes that a check looks for among the documents.
var (
	XRDKind         = schema.GroupKind{Group: "apiextensions.crossplane.io", Kind: "CompositeResourceDefinition"}
	CompositionKind = schema.GroupKind{Group: XRDKind.Group, Kind: "Composition"}
	EnvironmentKind = schema.GroupKind{Group: XRDKind.Group, Kind: "EnvironmentConfig"}
	FunctionKind    = schema.GroupKind{Group: "pkg.crossplane.io", Kind: "Function"}
	ProviderKind    = schema.GroupKind{Group: FunctionKind.Group, Kind: "Provider"}
	ConfigMapKind   = schema.GroupKind{Kind: "ConfigMap"}
	SecretKind      = schema.GroupKind{Kind: "Secret"}
)

// Is reports whether the document is of a kind, in any version.
func (d Document) Is(kind schema.GroupKind) bool { return d.GroupVersionKind().GroupKind() == kind }

// Is reports whether the object is of a kind, in any version.
func (o *Object) Is(kind schema.GroupKind) bool { return o.GroupVersionKind().GroupKind() == kind }
