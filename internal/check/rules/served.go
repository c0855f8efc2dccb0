package rules

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/versions"
	"k8s-lab.local/awslab/platform/config"
)

// checkServed warns of a managed resource whose kind this stack does not serve. It installs some services.
func checkServed(o resource, stack *config.Config, services []string) {
	activates := func(pattern string) bool {
		ok, _ := path.Match(pattern, o.Schema.Resource)
		return ok
	}
	_, listed := awsapi.FindKind(o.Service, o.GetKind())
	switch {
	case !slices.Contains(services, o.Service):
		o.Warn("apiVersion", "the stack does not install %s; %s", o.Service,
			awsapi.HowToServe(o.GroupVersionKind().GroupKind()))
	case !listed && !o.OfCatalog &&
		!slices.ContainsFunc(slices.Concat(stack.Provider.Activate, awsapi.Activations(o.Service)), activates):
		o.Warn("kind", "the stack does not serve this kind; add %s to awslab:provider.activate", o.Schema.Resource)
	case stack.Lab() && slices.Contains(stack.LocalStack.Capabilities.MissingKinds, o.Kind()):
		o.Warn("kind", "this lab's LocalStack cannot make a %s", o.GetKind())
	}
}

// checkFunctions warns of each step of a Composition whose function neither the stack nor the documents install.
func checkFunctions(objects []*schema.Object, stack *config.Config) {
	installed := stack.FunctionNames()
	for _, o := range objects {
		if o.Is(input.FunctionKind) && o.Text("spec.package") != "" {
			installed = append(installed, o.GetName())
		}
	}
	for _, o := range objects {
		for i, step := range o.Steps {
			if !slices.Contains(installed, step.FunctionRef.Name) {
				o.Warn(fmt.Sprintf("spec.pipeline[%d].functionRef.name", i),
					"the stack does not install %q; add it to awslab:functions", step.FunctionRef.Name)
			}
		}
	}
}

// silentOnReadiness are the functions that call no part Ready, unless a template's annotation does.
var silentOnReadiness = []string{versions.FunctionName, versions.EnvironmentConfigsName, versions.ExtraResourcesName}

// checkReadiness warns of a pipeline in which no step says that a part is Ready.
func checkReadiness(objects []*schema.Object) {
	for _, o := range objects {
		composes, reports := false, false
		for _, step := range o.Steps {
			function := versions.KnownFunction(step.FunctionRef.Name)
			composes = composes || function == versions.FunctionName
			reports = reports || !slices.Contains(silentOnReadiness, function) ||
				(step.Input != nil && bytes.Contains(step.Input.Raw, []byte("gotemplating.fn.crossplane.io/ready")))
		}
		if composes && !reports {
			o.Warn("spec.pipeline", "no step reports readiness, so a composite with parts is never Ready; add a last step "+
				"that calls %s", versions.AutoReadyName)
		}
	}
}
