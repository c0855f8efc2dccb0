package fakecluster

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

func namespaced(kind string, categories ...string) metav1.APIResource {
	return metav1.APIResource{Name: strings.ToLower(kind) + "s", Kind: kind, Namespaced: true, Categories: categories}
}

func clusterWide(kind string) metav1.APIResource {
	return metav1.APIResource{Name: strings.ToLower(kind) + "s", Kind: kind}
}

// served has the kinds by their apiVersion. The list of any other kind is empty.
var served = map[string][]metav1.APIResource{
	"v1": {
		clusterWide("Namespace"), namespaced("ConfigMap"), namespaced("Event"), namespaced("Pod"),
		namespaced("PersistentVolumeClaim"), namespaced("Secret"),
	},
	"apps/v1":                          {namespaced("Deployment")},
	"argoproj.io/v1alpha1":             {namespaced("Application")},
	"aws.upbound.io/v1beta1":           {clusterWide("ProviderConfig")},
	"catalog.k8s-lab.local/v1alpha1":   {clusterWide("TableKeeper")},
	"example.org/v1":                   {namespaced("Store", "composite"), namespaced("StoreClaim", "claim")},
	"protection.crossplane.io/v1beta1": {namespaced("Usage")},
	"s3.aws.m.upbound.io/v1beta1":      {namespaced("Bucket", "managed")},
}

// RoundTrip answers a client's request.
func (c *Cluster) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.settle()
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "application/json")
	answer := c.answer(r)
	if failure, ok := answer.(*apierrors.StatusError); ok {
		failure.ErrStatus.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
		w.WriteHeader(int(failure.ErrStatus.Code))
		answer = failure.ErrStatus
	}
	err := json.NewEncoder(w).Encode(answer)
	return w.Result(), err
}

var apiPath = regexp.MustCompile(`^/(?:api|apis/([^/]+))/([^/]+)(?:/namespaces/([^/]+))??(?:/([^/]+))?(?:/([^/]+))?` +
	`(?:/status)?$`)

func (c *Cluster) answer(r *http.Request) any {
	switch r.URL.Path {
	case "/api":
		return metav1.APIVersions{Versions: []string{"v1"}}
	case "/apis":
		return groups()
	}
	m := apiPath.FindStringSubmatch(r.URL.Path)
	apiVersion, namespace, plural, name := path.Join(m[1], m[2]), m[3], m[4], m[5]
	if plural == "" {
		return metav1.APIResourceList{GroupVersion: apiVersion, APIResources: served[apiVersion]}
	}
	selector, err := labels.Parse(r.URL.Query().Get("labelSelector"))
	if err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	found := slices.DeleteFunc(slices.Clone(c.objects), func(o *Object) bool {
		return o.GetAPIVersion() != apiVersion || strings.ToLower(o.GetKind())+"s" != plural ||
			(namespace != "" && o.GetNamespace() != namespace) || (name != "" && o.GetName() != name) ||
			!selector.Matches(labels.Set(o.GetLabels()))
	})
	switch {
	case r.Method == http.MethodPost:
		return c.create(r, namespace, found)
	case name == "":
		return listOf(apiVersion, plural, found)
	case len(found) == 0:
		return apierrors.NewNotFound(schema.GroupResource{Resource: plural}, name)
	case r.Method == http.MethodPatch:
		return c.patch(r, found[0])
	case r.Method == http.MethodDelete && found[0].GetDeletionTimestamp() == nil:
		c.note("delete", found[0])
		Delete(found[0])
	}
	return found[0]
}

// listOf names the list's kind, as the dynamic client needs.
func listOf(apiVersion, plural string, items []*Object) map[string]any {
	list := map[string]any{"items": items}
	for _, r := range served[apiVersion] {
		if r.Name == plural {
			list["apiVersion"], list["kind"] = apiVersion, r.Kind+"List"
		}
	}
	return list
}

func groups() (list metav1.APIGroupList) {
	for apiVersion := range served {
		if group, version, ok := strings.Cut(apiVersion, "/"); ok {
			only := metav1.GroupVersionForDiscovery{GroupVersion: apiVersion, Version: version}
			list.Groups = append(list.Groups,
				metav1.APIGroup{Name: group, Versions: []metav1.GroupVersionForDiscovery{only}, PreferredVersion: only})
		}
	}
	return list
}

func (c *Cluster) note(verb string, o *Object) {
	c.Writes = append(c.Writes, verb+" "+o.GetKind()+" "+o.GetName())
}

func (c *Cluster) create(r *http.Request, namespace string, others []*Object) any {
	o := &Object{}
	if err := json.NewDecoder(r.Body).Decode(o); err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	if slices.ContainsFunc(others, func(other *Object) bool { return other.GetName() == o.GetName() }) {
		return apierrors.NewAlreadyExists(schema.GroupResource{Resource: o.GetKind()}, o.GetName())
	}
	o.SetNamespace(namespace)
	c.store(o)
	c.note("create", o)
	return o
}

func (c *Cluster) patch(r *http.Request, o *Object) any {
	data, err := patched(r, o)
	if err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	if err := o.UnmarshalJSON(data); err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	c.note("patch", o)
	return o
}

func patched(r *http.Request, o *Object) ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	data, err := o.MarshalJSON()
	if err != nil {
		return nil, err
	}
	if r.Header.Get("Content-Type") != string(types.JSONPatchType) {
		return jsonpatch.MergePatch(data, body)
	}
	steps, err := jsonpatch.DecodePatch(body)
	if err != nil {
		return nil, err
	}
	return steps.Apply(data)
}
