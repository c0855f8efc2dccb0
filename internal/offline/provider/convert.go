package provider

import (
	"encoding/json"
	"net/http"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/internal/offline/provider/table"
)

// converter is the conversion webhook. Versions differ only in whether a
// single block is a list.
type converter []*kind

func (c converter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review extv1.ConversionReview
	err := json.NewDecoder(r.Body).Decode(&review)
	if err != nil || review.Request == nil {
		http.Error(w, "not a ConversionReview", http.StatusBadRequest)
		return
	}
	request := review.Request
	review.Request = nil
	review.Response = &extv1.ConversionResponse{UID: request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	for _, item := range request.Objects {
		u := &unstructured.Unstructured{}
		if err := u.UnmarshalJSON(item.Raw); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		c.convert(u, request.DesiredAPIVersion)
		review.Response.ConvertedObjects = append(review.Response.ConvertedObjects, runtime.RawExtension{Object: u})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(review) //nolint:errchkjson // the API server retries a broken answer
}

func (c converter) convert(u *unstructured.Unstructured, apiVersion string) {
	for _, k := range c {
		if k.gvk.GroupKind() != u.GroupVersionKind().GroupKind() {
			continue
		}
		for _, path := range [][]string{{"spec", "forProvider"}, {"spec", "initProvider"}, {"status", "atProvider"}} {
			section, _, _ := unstructured.NestedFieldNoCopy(u.Object, path...)
			for _, object := range table.Blocks(section) {
				table.Convert(k.fields, object, apiVersion == k.gvk.GroupVersion().String())
			}
		}
	}
	u.SetAPIVersion(apiVersion)
}
