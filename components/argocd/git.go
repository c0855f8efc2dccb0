package argocd

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/packages"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/versions"
)

// serveGit serves a repository of the node, read-only, and returns its URL.
func serveGit(b *cluster.Builder, args Args) string {
	const name, port = "awslab-git", 9418
	// The repository is its owner's alone to read, and nobody knows who that is.
	security := pods.Restricted(0)
	security.RunAsNonRoot, security.Capabilities.Add = nil, []corev1.Capability{"DAC_OVERRIDE"}
	d := pods.Deployment(args.Namespace, name, corev1.PodSpec{
		AutomountServiceAccountToken: new(false), TerminationGracePeriodSeconds: new(int64(1)),
		Volumes: []corev1.Volume{{Name: "repository", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: args.NodePath + "/.git"}}}},
		Containers: []corev1.Container{{
			Name: "git", Image: args.Cluster.Image(versions.ArgoCDImage),
			Command:        []string{"git", "-c", "safe.directory=*", "daemon", "--reuseaddr", "--export-all", "--log-destination=none", "--base-path=/srv"},
			VolumeMounts:   []corev1.VolumeMount{{Name: "repository", MountPath: "/srv/local.git", ReadOnly: true}},
			ReadinessProbe: packages.Listening(port), SecurityContext: security, Resources: pods.Resources("5m", "16Mi", "1", "512Mi"),
		}},
	})
	d.Labels = map[string]string{"app.kubernetes.io/part-of": "argocd"}
	b.Object(d)
	b.Object(&corev1.Service{ObjectMeta: pods.Meta(args.Namespace, name), Spec: corev1.ServiceSpec{
		Selector: pods.Labels(name), Ports: []corev1.ServicePort{{Name: "git", Port: port, TargetPort: intstr.FromInt32(port)}},
	}})
	b.Object(&networkingv1.NetworkPolicy{ObjectMeta: pods.Meta(args.Namespace, name), Spec: networkingv1.NetworkPolicySpec{
		PodSelector: metav1.LabelSelector{MatchLabels: pods.Labels(name)},
		Ingress:     []networkingv1.NetworkPolicyIngressRule{{From: []networkingv1.NetworkPolicyPeer{{PodSelector: &metav1.LabelSelector{}}}}},
	}})
	return "git://" + name + "." + args.Namespace + ".svc.cluster.local/local.git"
}
