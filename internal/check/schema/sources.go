package schema

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"k8s-lab.local/awslab/internal/kube"
)

var (
	documentBreak = regexp.MustCompile(`(?m)^---.*$`)
	groupField    = regexp.MustCompile(`"?group"?: ?"?([a-z0-9.]+\.upbound\.io)`)
)

// parse decodes the CRDs of one service. Those of the others are large, so they are told by a glance.
func parse(text, service string) ([]crd, error) {
	var all []crd
	for _, document := range documentBreak.Split(text, -1) {
		if m := groupField.FindStringSubmatch(document); m == nil || serviceOf(m[1]) != service {
			continue
		}
		var d crd
		if err := yaml.Unmarshal([]byte(document), &d); err != nil {
			return nil, err
		}
		if d.Kind == "CustomResourceDefinition" {
			all = append(all, d)
		}
	}
	return all, nil
}

// FromFolder reads the CRD files in a folder.
func FromFolder(dir string) (*Provider, error) {
	entries, err := os.ReadDir(dir)
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(e.Name()))
	})
	if err != nil || len(entries) == 0 {
		return nil, fmt.Errorf("--crds: %s is not a folder with YAML files; name package/crds of "+
			"crossplane-contrib/provider-upjet-aws", dir)
	}
	return &Provider{origin: dir, atHand: always, load: func(_ context.Context, service string) ([]crd, error) {
		var all []crd
		for _, entry := range entries {
			// The provider names each file after its group.
			if group, _, ok := strings.Cut(entry.Name(), "_"); ok && serviceOf(group) != "" && serviceOf(group) != service {
				continue
			}
			file := filepath.Join(dir, entry.Name())
			data, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			found, err := parse(string(data), service)
			if err != nil {
				return nil, fmt.Errorf("--crds: cannot read %s: %w", file, err)
			}
			all = append(all, found...)
		}
		return all, nil
	}}, nil
}

// FromCluster reads what a cluster serves. It asks for one CRD at a time, since all together are many megabytes.
func FromCluster(client *kube.Client) *Provider {
	s := &Provider{origin: "context " + client.Context, atHand: always}
	kinds := sync.OnceValues(client.Served)
	s.loadKind = func(ctx context.Context, gk schema.GroupKind) ([]crd, error) {
		served, err := kinds()
		if err != nil {
			return nil, err
		}
		var all []crd
		for _, r := range served {
			if r.Group != gk.Group {
				continue
			}
			var d crd
			d.Spec.Group, d.Spec.Names.Kind = r.Group, r.Kind
			if r.Kind == gk.Kind {
				live, err := client.Dynamic.Resource(kube.CRDs).Get(ctx, r.GroupResource().String(), metav1.GetOptions{})
				if err != nil {
					return nil, err
				}
				if err := runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &d); err != nil {
					return nil, err
				}
			}
			all = append(all, d)
		}
		return all, nil
	}
	return s
}
