package awsprovider

import (
	"context"
	"fmt"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
)

func isolate(ctx context.Context, b *cluster.Builder, c *cluster.Cluster) {
	var api []discoveryv1.EndpointSlice
	if c.Client() != nil {
		list, err := c.Client().DiscoveryV1().EndpointSlices(metav1.NamespaceDefault).List(ctx, metav1.ListOptions{LabelSelector: discoveryv1.LabelServiceName + "=kubernetes"})
		if err != nil {
			b.Fail(fmt.Errorf("cannot find the API server's endpoints: %w", err))
			return
		}
		api = list.Items
	}
	b.Object(egressPolicy(api))
}

// egressPolicy names the API server by its endpoints, because policies apply
// after a Service's address has been translated.
func egressPolicy(api []discoveryv1.EndpointSlice) *networkingv1.NetworkPolicy {
	port := func(protocol corev1.Protocol, number int32) networkingv1.NetworkPolicyPort {
		return networkingv1.NetworkPolicyPort{Protocol: &protocol, Port: new(intstr.FromInt32(number))}
	}
	in := func(namespace string, labels map[string]string) []networkingv1.NetworkPolicyPeer {
		return []networkingv1.NetworkPolicyPeer{{
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
			PodSelector:       &metav1.LabelSelector{MatchLabels: labels},
		}}
	}
	rules := []networkingv1.NetworkPolicyEgressRule{
		{To: in(metav1.NamespaceSystem, map[string]string{"k8s-app": "kube-dns"}), Ports: []networkingv1.NetworkPolicyPort{port(corev1.ProtocolUDP, 53), port(corev1.ProtocolTCP, 53)}},
		{To: in(kube.LocalStackNamespace, pods.Labels("localstack")), Ports: []networkingv1.NetworkPolicyPort{port(corev1.ProtocolTCP, 4566)}},
	}
	for _, slice := range api {
		var rule networkingv1.NetworkPolicyEgressRule
		for _, p := range slice.Ports {
			rule.Ports = append(rule.Ports, port(corev1.ProtocolTCP, *p.Port))
		}
		for _, endpoint := range slice.Endpoints {
			for _, address := range endpoint.Addresses {
				if ip, err := netip.ParseAddr(address); err == nil {
					rule.To = append(rule.To, networkingv1.NetworkPolicyPeer{IPBlock: &networkingv1.IPBlock{CIDR: netip.PrefixFrom(ip, ip.BitLen()).String()}})
				}
			}
		}
		// A rule with no peer would allow every address.
		if len(rule.To) > 0 {
			rules = append(rules, rule)
		}
	}
	return &networkingv1.NetworkPolicy{ObjectMeta: pods.Meta(kube.CrossplaneNamespace, ServiceAccount), Spec: networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: providerPods},
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeEgress},
		Egress:      rules,
	}}
}
