package rules

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"k8s-lab.local/awslab/internal/check/input"
	"k8s-lab.local/awslab/internal/check/render"
	"k8s-lab.local/awslab/internal/check/schema"
	"k8s-lab.local/awslab/internal/suggest"
)

// podSources has the kind that a pod names under each pair of keys.
var podSources = map[[2]string]string{
	{"configMapRef", "name"}: "ConfigMap", {"configMapKeyRef", "name"}: "ConfigMap", {"configMap", "name"}: "ConfigMap",
	{"secretRef", "name"}: "Secret", {"secretKeyRef", "name"}: "Secret", {"secret", "secretName"}: "Secret",
}

var podKinds = []string{"Pod", "Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Rollout"}

// shelf is the ConfigMaps or the Secrets of a namespace.
type shelf struct{ kind, namespace string }

func shelfOf(kind string, u *unstructured.Unstructured) shelf {
	return shelf{kind, cmp.Or(u.GetNamespace(), "default")}
}

// checkPods warns of a pod that names a ConfigMap or Secret almost as some object here makes one.
func checkPods(trees []render.Tree) {
	made, exists := madeForPods(trees)
	hints := 0
	for _, tree := range trees {
		if tree.Class != schema.Other || !slices.Contains(podKinds, tree.GetKind()) {
			continue
		}
		for _, field := range input.Fields("", tree.Unstructured.Object) {
			name, _ := field.Value.(string)
			if name == "" || len(field.Keys) < 2 {
				continue
			}
			at := shelfOf(podSources[[2]string(field.Keys[len(field.Keys)-2:])], tree.Unstructured)
			if len(made[at]) == 0 || exists[at][name] || hints >= maxHints {
				continue
			}
			hints++
			if nearest := suggest.Nearest(name, made[at]); nearest != "" {
				tree.Warn(field.Path, "nothing in these files makes a %s %q; did you mean %q?", at.kind, name, nearest)
			}
		}
	}
}

// madeForPods returns the names that parts and connection details give, and those with the documents' own.
func madeForPods(trees []render.Tree) (made map[shelf][]string, exists map[shelf]map[string]bool) {
	made, exists = map[shelf][]string{}, map[shelf]map[string]bool{}
	note := func(at shelf, name string) {
		if exists[at] == nil {
			exists[at] = map[string]bool{}
		}
		exists[at][name] = true
	}
	for _, tree := range trees {
		note(shelfOf(tree.GetKind(), tree.Unstructured), tree.GetName())
		for _, part := range tree.Objects() {
			at, name := shelfOf(part.GetKind(), part), part.GetName()
			if secret, ok, _ := unstructured.NestedString(part.Object, "spec", "writeConnectionSecretToRef", "name"); ok {
				at.kind, name = "Secret", secret
			}
			note(at, name)
			made[at] = append(made[at], name)
		}
	}
	return made, exists
}
