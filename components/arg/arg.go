// Package arg has the error by which a component names its arguments. A program that takes
// those from settings of its own can put the settings' names in their place.
package arg

import "fmt"

// Name is that of a component's argument.
type Name string

// The arguments that errors and warnings name.
const (
	Kubeconfig      Name = "cluster.Args.Kubeconfig"
	Context         Name = "cluster.Args.Context"
	Confirm         Name = "cluster.Args.Confirm"
	StackID         Name = "cluster.Args.StackID"
	PlanOnly        Name = "cluster.Args.PlanOnly"
	Timeout         Name = "cluster.Args.Timeout"
	Chart           Name = "crossplane.Args.Chart"
	Workers         Name = "crossplane.Args.Workers"
	Services        Name = "awsprovider.Args.Services"
	Activate        Name = "awsprovider.Args.Activate"
	Size            Name = "localstack.Args.Size"
	StorageClass    Name = "localstack.Args.StorageClass"
	ClassName       Name = "ingress.Args.ClassName"
	AWS             Name = "providerconfig.Args.AWS"
	Catalog         Name = "catalog.Args.Catalog"
	Engines         Name = "catalog.Args.Catalog.Unavailable"
	Teams           Name = "catalog.Args.Catalog.Teams"
	ExistingArgoCD  Name = "argocd.Args.Existing"
	ArgoCDNamespace Name = "argocd.Args.Namespace"
	Manifests       Name = "argocd.Args.Manifests"
)

// Error is an error whose message is formatted late, so that the Names in it can be replaced.
type Error struct {
	format string
	values []any
}

// Errorf is fmt.Errorf for a message that has Names among its values, or that wraps an Error.
func Errorf(format string, values ...any) error { return &Error{format, values} }

func (e *Error) Error() string { return e.Unwrap().Error() }

// Unwrap returns the formatted error, which wraps what the format says.
func (e *Error) Unwrap() error { return fmt.Errorf(e.format, e.values...) }

// Rename returns an Error with other names for its arguments. Any other error stays as it is.
func Rename(err error, names map[Name]string) error {
	e, ok := err.(*Error) //nolint:errorlint // another error around it has formatted its message already
	if !ok {
		return err
	}
	renamed := &Error{format: e.format}
	for _, value := range e.values {
		switch v := value.(type) {
		case Name:
			if names[v] != "" {
				value = names[v]
			}
		case *Error:
			value = Rename(v, names)
		}
		renamed.values = append(renamed.values, value)
	}
	return renamed
}
