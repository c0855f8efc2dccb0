package config

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"k8s-lab.local/awslab/internal/suggest"
)

// Pods says where pods run, and how they pull their images. The stack and each
// component embed it, and a component's key replaces the stack's.
type Pods struct {
	NodeSelector      map[string]string `key:"nodeSelector" doc:"Labels of the nodes that pods may run on."`
	Tolerations       []Toleration      `key:"tolerations"`
	PriorityClassName string            `key:"priorityClassName" doc:"The PriorityClass of pods."`
	ImagePullSecrets  []string          `key:"imagePullSecrets" doc:"Secrets in each pod's namespace, for image pulls."`
}

// Toleration lets pods run on nodes with a taint.
type Toleration struct {
	Key               string `key:"key" doc:"The taint's key. Unset: every key, with operator Exists."`
	Operator          string `key:"operator" doc:"Equal or Exists. Unset: Equal."`
	Value             string `key:"value" doc:"The taint's value, with operator Equal."`
	Effect            string `key:"effect" doc:"NoSchedule, PreferNoSchedule or NoExecute. Unset: all three."`
	TolerationSeconds *int   `key:"tolerationSeconds" doc:"How long a pod stays on the node, with effect NoExecute."`
}

func (c *Config) validatePods(r *report) {
	r.pods("", c.Pods)
	r.pods("crossplane", c.Crossplane.Pods)
	r.pods("provider", c.Provider.Pods)
	r.pods("catalog", c.Catalog.Pods)
	if c.LocalStack != nil {
		r.pods("localstack", c.LocalStack.Pods)
		r.pods("localstack.ingress", c.LocalStack.Ingress.Pods)
	}
	if c.GitOps != nil {
		r.pods("gitops", c.GitOps.Pods)
	}
	r.secretNames("packagePullSecrets", c.PackagePullSecrets)
	if r.isSet("provider.packagePullSecrets") {
		r.secretNames("provider.packagePullSecrets", c.Provider.PackagePullSecrets)
	}
	if r.isSet("catalog.packagePullSecrets") {
		r.secretNames("catalog.packagePullSecrets", c.Catalog.PackagePullSecrets)
	}
}

func (r *report) pods(component string, p Pods) {
	for _, name := range slices.Sorted(maps.Keys(p.NodeSelector)) {
		key := childKey(childKey(component, "nodeSelector"), name)
		r.labelKey(key, name)
		r.labelValue(key, p.NodeSelector[name])
	}
	for i, t := range p.Tolerations {
		r.toleration(indexKey(childKey(component, "tolerations"), i), t)
	}
	r.objectName(childKey(component, "priorityClassName"), p.PriorityClassName)
	r.secretNames(childKey(component, "imagePullSecrets"), p.ImagePullSecrets)
}

func (r *report) toleration(key string, t Toleration) {
	oneOf := func(field, value, what string, valid ...string) {
		if value != "" && !slices.Contains(valid, value) {
			r.add(key+"."+field, "%q is not %s; %s", value, what, suggest.Hint(value, valid))
		}
	}
	oneOf("operator", t.Operator, "an operator", "Equal", "Exists")
	oneOf("effect", t.Effect, "an effect", "NoSchedule", "PreferNoSchedule", "NoExecute")
	if t.Key != "" {
		r.labelKey(key+".key", t.Key)
	}
	r.labelValue(key+".value", t.Value)
	switch {
	case t.Key == "" && t.Operator != "Exists":
		r.add(key+".key", "is missing; name the taint, or write operator: Exists to tolerate every taint")
	case t.Operator == "Exists" && t.Value != "":
		r.add(key+".value", "cannot be set with operator Exists; remove it, or write operator: Equal")
	case t.TolerationSeconds != nil && t.Effect != "NoExecute":
		r.add(key+".tolerationSeconds", "works only with effect NoExecute; set that, or remove it")
	}
}

func (r *report) labelKey(key, name string) {
	if len(validation.IsQualifiedName(name)) > 0 {
		r.add(key, "%q is not a label key; write one such as pool or example.com/pool", name)
	}
}

func (r *report) labelValue(key, value string) {
	if len(validation.IsValidLabelValue(value)) > 0 {
		r.add(key, "%q is not a label value; write up to 63 letters, digits, dots, hyphens and underscores", value)
	}
}

func (r *report) secretNames(key string, names []string) {
	for i, name := range names {
		if name == "" {
			r.add(indexKey(key, i), "is empty; write the name of a Secret, or remove it")
		}
		r.objectName(indexKey(key, i), name)
	}
}
