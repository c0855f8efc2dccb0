package providerconfig

import (
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"k8s-lab.local/awslab/components/internal/admission"
	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
)

// refuseRealAWS keeps a lab from holding a config that sends the calls of some service to real AWS.
func refuseRealAWS(services []string) admission.Policy {
	const advice = "; remove the config from what you apply to the lab, and list its name in awslab:providerConfigs"
	keys := awsapi.EndpointKeys(services)
	return admission.Policy{
		Name:       "awslab-no-real-aws",
		Operations: []string{"CREATE", "UPDATE"},
		Groups:     []string{awsapi.ClusterGroup, awsapi.NamespacedGroup},
		Resources:  []string{kube.ProviderConfigs.Resource, kube.ClusterProviderConfigs.Resource},
		// A config that the lab already has can still lose its finalizer.
		Conditions: []admissionv1.MatchCondition{{Name: "changed", Expression: "oldObject == null || object.spec != oldObject.spec"}},
		Validations: []admissionv1.Validation{{
			Expression: "object.spec.?endpoint.?url.?type.orValue('') == 'Static' && " +
				"!object.spec.endpoint.url.?static.orValue('').matches('" + kube.RealEndpoint + "')",
			Message: "this is a lab, and a config with no endpoint of type Static outside AWS leads to real AWS" + advice,
		}, {
			// An update that removes a service writes the stack's configs while the old policy may still be in force.
			Expression: "request.?options.?fieldManager.orValue('').startsWith('pulumi-kubernetes') || " +
				"['" + strings.Join(keys, "', '") + "'].all(key, key in object.spec.?endpoint.?services.orValue([]))",
			Message: "this is a lab, and a service that endpoint.services lacks goes to real AWS; it needs " +
				strings.Join(keys, ", ") + advice,
		}},
	}
}
