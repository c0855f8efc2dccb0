package awsprovider

import (
	"context"
	"fmt"
	"net/netip"

	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	networkingv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/networking/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	discoveryv1 "k8s.io/api/discovery/v1"
	k8smetav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/kube"
)

// isolation lets the provider's pods reach only DNS, LocalStack and the API server.
func isolation(self *cluster.Part) networkingv1.NetworkPolicySpecArgs {
	return networkingv1.NetworkPolicySpecArgs{
		PodSelector: metav1.LabelSelectorArgs{MatchLabels: providerPods},
		PolicyTypes: pods.Strings("Egress"),
		Egress:      cluster.Read(self, egress).(networkingv1.NetworkPolicyEgressRuleArrayOutput),
	}
}

func egress(ctx context.Context, client *cluster.Client) (networkingv1.NetworkPolicyEgressRuleArrayOutput, error) {
	rules := networkingv1.NetworkPolicyEgressRuleArray{
		toPods("kube-system", pulumi.StringMap{"k8s-app": pulumi.String("kube-dns")}, port("UDP", 53), port("TCP", 53)),
		toPods(kube.LocalStackNamespace, pods.Labels(kube.LocalStackService),
			port("TCP", kube.LocalStackPort), port("TCP", kube.GatewayPort)),
	}
	api, err := toAPIServer(ctx, client)
	return append(rules, api...).ToNetworkPolicyEgressRuleArrayOutput(), err
}

func port(protocol string, number int) networkingv1.NetworkPolicyPortArgs {
	return networkingv1.NetworkPolicyPortArgs{Protocol: pulumi.String(protocol), Port: pulumi.Int(number)}
}

func toPods(
	namespace string, labels pulumi.StringMap, ports ...networkingv1.NetworkPolicyPortInput,
) networkingv1.NetworkPolicyEgressRuleArgs {
	named := pulumi.StringMap{"kubernetes.io/metadata.name": pulumi.String(namespace)}
	return networkingv1.NetworkPolicyEgressRuleArgs{
		Ports: networkingv1.NetworkPolicyPortArray(ports),
		To: networkingv1.NetworkPolicyPeerArray{networkingv1.NetworkPolicyPeerArgs{
			NamespaceSelector: metav1.LabelSelectorArgs{MatchLabels: named},
			PodSelector:       metav1.LabelSelectorArgs{MatchLabels: labels},
		}},
	}
}

// toAPIServer names the API server by its endpoints, because policies apply
// after a Service's address has been translated.
func toAPIServer(
	ctx context.Context, client *cluster.Client,
) (rules networkingv1.NetworkPolicyEgressRuleArray, _ error) {
	if client == nil {
		return nil, nil
	}
	selector := k8smetav1.ListOptions{LabelSelector: discoveryv1.LabelServiceName + "=kubernetes"}
	list, err := client.DiscoveryV1().EndpointSlices(k8smetav1.NamespaceDefault).List(ctx, selector)
	if err != nil {
		return nil, fmt.Errorf("cannot find the API server's endpoints: %w", err)
	}
	for _, slice := range list.Items {
		var ports networkingv1.NetworkPolicyPortArray
		for _, p := range slice.Ports {
			ports = append(ports, port("TCP", int(*p.Port)))
		}
		var peers networkingv1.NetworkPolicyPeerArray
		for _, endpoint := range slice.Endpoints {
			for _, address := range endpoint.Addresses {
				ip, err := netip.ParseAddr(address)
				if err == nil {
					block := networkingv1.IPBlockArgs{Cidr: pulumi.String(netip.PrefixFrom(ip, ip.BitLen()).String())}
					peers = append(peers, networkingv1.NetworkPolicyPeerArgs{IpBlock: block})
				}
			}
		}
		// A rule with no peer would allow every address.
		if len(peers) > 0 {
			rules = append(rules, networkingv1.NetworkPolicyEgressRuleArgs{Ports: ports, To: peers})
		}
	}
	return rules, nil
}
