package argocd

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"

	"k8s-lab.local/awslab/components/internal/download"
	"k8s-lab.local/awslab/internal/versions"
)

// pinnedManifests is a variable so that a test can serve them.
var pinnedManifests = versions.ArgoCDManifests

// unused matches the objects of single sign-on, notifications and ApplicationSets, which would only cost memory.
var unused = regexp.MustCompile(`-dex-|-notifications-controller|-applicationset-`)

// manifests reads Argo CD's objects, typed where client-go knows the kind.
func manifests(ctx context.Context, source string) ([]runtime.Object, error) {
	var data []byte
	var err error
	if source == pinnedManifests {
		data, err = download.Pinned(ctx, source, versions.ArgoCDManifestsSum)
	} else {
		data, err = download.Read(ctx, source)
	}
	if err != nil {
		return nil, err
	}
	var objects []runtime.Object
	reader := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(data)))
	for {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err != nil {
			return nil, err
		}
		u := &unstructured.Unstructured{}
		if err := utilyaml.Unmarshal(document, &u.Object); err != nil {
			return nil, err
		}
		if len(u.Object) == 0 || unused.MatchString(u.GetName()) {
			continue
		}
		typed, unknown := scheme.Scheme.New(u.GroupVersionKind())
		if unknown != nil {
			objects = append(objects, u)
			continue
		}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, typed); err != nil {
			return nil, err
		}
		objects = append(objects, typed)
	}
}
