package prove

import (
	"bytes"
	"slices"

	"k8s.io/client-go/kubernetes/scheme"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/check/input"
)

// servicesOf lists the services that some manifests use, if they would fare the same in a lab that has only those and
// no catalog. That holds for plain managed resources beside Kubernetes' own kinds. For anything else it returns nil.
func servicesOf(in *input.Input) []string {
	if len(in.Expectations) > 0 {
		return nil
	}
	var services []string
	for _, d := range in.Documents {
		gvk := d.GroupVersionKind()
		if scheme.Scheme.Recognizes(gvk) {
			continue
		}
		service, _ := awsapi.ServiceOf(gvk.Group)
		if !slices.Contains(awsapi.DefaultServices(), service) || hasOptionalReference(d) {
			return nil
		}
		services = append(services, service)
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// hasOptionalReference is true if an object may refer to one that does not exist. Its kind must be served all the same.
func hasOptionalReference(d input.Document) bool {
	text, err := d.MarshalJSON()
	return err != nil || bytes.Contains(text, []byte(`"resolution":"Optional"`))
}
