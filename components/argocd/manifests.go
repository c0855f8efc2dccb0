package argocd

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"
)

// unused matches the objects of single sign-on, notifications and ApplicationSets, which would only cost memory.
var unused = regexp.MustCompile(`-dex-|-notifications-controller|-applicationset-`)

func fetch(ctx context.Context, source string) ([]byte, error) {
	if !strings.HasPrefix(source, "https://") && !strings.HasPrefix(source, "http://") {
		return os.ReadFile(source)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: 2 * time.Minute}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %s", source, response.Status)
	}
	return io.ReadAll(response.Body)
}

// manifests reads Argo CD's objects, typed where client-go knows the kind.
func manifests(ctx context.Context, source string) ([]runtime.Object, error) {
	data, err := fetch(ctx, source)
	if err != nil {
		return nil, err
	}
	var objects []runtime.Object
	for reader := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(data))); ; {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		u := &unstructured.Unstructured{}
		if err := cmp.Or(err, utilyaml.Unmarshal(document, &u.Object)); err != nil {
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
