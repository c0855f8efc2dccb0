package argocd

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	networkingv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/networking/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/ingress"
	"k8s-lab.local/awslab/components/internal/inputs"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/defaults"
	"k8s-lab.local/awslab/internal/versions"
)

const serverName = "argocd-server"

// install applies Argo CD's manifests: first its settings and rights, then its workloads.
func install(
	ctx *pulumi.Context, self *cluster.Part, args Args,
) (configured, workloads pulumi.ResourceArrayInput, _ error) {
	objects, err := manifests(ctx.Context(), cmp.Or(args.Manifests, versions.ArgoCDManifests))
	if err != nil && !args.Cluster.PlanOnly {
		return nil, nil, arg.Errorf("cannot read Argo CD's manifests: %w; set %s to a copy that this machine can read",
			err, arg.Manifests)
	}
	if err != nil {
		args.Cluster.Warn("this preview lacks Argo CD's own objects: %s", err)
	}
	hasUI := slices.ContainsFunc(objects, func(o runtime.Object) bool { return nameOf(o) == serverName })
	var first, second []runtime.Object
	for _, object := range objects {
		object, isWorkload, err := adapt(self, object, args)
		switch {
		case err != nil:
			return nil, nil, err
		case isWorkload:
			second = append(second, object)
		case hasUI || nameOf(object) != "applicationsets.argoproj.io":
			// Only the API server needs that large definition.
			first = append(first, object)
		}
	}

	trusting, err := outbound(args).NewBundle(ctx, self, self.Namespace(args.Namespace))
	if err != nil {
		return nil, nil, err
	}
	configured, err = apply(self, first, trusting)
	if err != nil {
		return nil, nil, err
	}
	workloads, err = apply(self, second, configured)
	if err != nil || !hasUI || args.Host == "" {
		return configured, workloads, err
	}
	class := args.IngressOutput
	if class.OutputState == nil {
		class = ingress.Class{}.ToOutput()
	}
	route, err := networkingv1.NewIngress(ctx, self.Name(args.Namespace, serverName),
		class.RouteArgs(self, args.Namespace, serverName, pods.Strings(args.Host)), self.Child(configured))
	if err != nil {
		return nil, nil, err
	}
	return configured, cluster.Join(workloads, cluster.Created(route)), nil
}

// outbound is how the repo server reaches Git hosts.
func outbound(args Args) pods.Outbound {
	return pods.Outbound{Network: args.Cluster.Network, Namespace: args.Namespace, ConfigMap: "awslab-ca-argocd"}
}

func nameOf(object runtime.Object) string { return object.(metav1.Object).GetName() }

func apply(
	self *cluster.Part, objects []runtime.Object, after pulumi.ResourceArrayInput,
) (pulumi.ResourceArrayInput, error) {
	if len(objects) == 0 {
		return after, nil
	}
	var created []pulumi.Resource
	for _, object := range objects {
		r, err := self.Object(object, self.Child(after))
		if err != nil {
			return nil, err
		}
		created = append(created, r)
	}
	return cluster.Created(created...), nil
}

// adapt fits one object of the manifests to this installation.
func adapt(self *cluster.Part, object runtime.Object, args Args) (_ runtime.Object, isWorkload bool, err error) {
	meta, isObject := object.(metav1.Object)
	kind := object.GetObjectKind().GroupVersionKind().Kind
	if !isObject {
		return nil, false, arg.Errorf("%s: has a %s; write each object as a document of its own", arg.Manifests, kind)
	}
	if !strings.HasPrefix(kind, "Cluster") && kind != "CustomResourceDefinition" {
		meta.SetNamespace(args.Namespace)
	}
	switch o := object.(type) {
	case *appsv1.Deployment:
		adjust(&o.Spec.Template.Spec, args)
		isWorkload = true
	case *appsv1.StatefulSet:
		adjust(&o.Spec.Template.Spec, args)
		isWorkload = true
	case *rbacv1.ClusterRoleBinding:
		for i := range o.Subjects {
			o.Subjects[i].Namespace = args.Namespace
		}
	case *corev1.ConfigMap:
		err = complete(o, args)
	case *corev1.Secret:
		if o.Name == "argocd-secret" {
			object, err = withSigningKey(self, o)
		}
	}
	return object, isWorkload, err
}

// withSigningKey adds the key that Argo CD's API server would generate, since the core install has no API server.
func withSigningKey(self *cluster.Part, secret *corev1.Secret) (runtime.Object, error) {
	const key = "server.secretkey"
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(secret)
	if err != nil {
		return nil, err
	}
	fields["data"] = pulumi.StringMap{key: inputs.Base64(self.RandomValue(secret.Namespace, secret.Name, key))}
	return &unstructured.Unstructured{Object: fields}, nil
}

func complete(c *corev1.ConfigMap, args Args) error {
	if c.Data == nil {
		c.Data = map[string]string{}
	}
	switch c.Name {
	case settingsMap:
		return settings(c.Data, args)
	case "argocd-cmd-params-cm":
		// Without a timeout, a sync wave that never gets healthy blocks all later commits.
		c.Data["controller.sync.timeout.seconds"] = "1800"
		// Otherwise only the web UI would show why a resource is Degraded.
		c.Data["controller.resource.health.persist"] = "true"
		// By default, a commit that cannot be built leaves its Application Synced and Healthy for three minutes.
		c.Data["controller.repo.error.grace.period.seconds"] = "0"
		if args.Host != "" {
			c.Data["server.insecure"] = "true"
		}
	}
	return nil
}

func adjust(pod *corev1.PodSpec, args Args) {
	settings := args.Cluster.PodsOf(args.Pods)
	if pod.NodeSelector == nil {
		pod.NodeSelector = map[string]string{}
	}
	maps.Copy(pod.NodeSelector, settings.NodeSelector)
	pod.Tolerations = append(pod.Tolerations, settings.Tolerations...)
	pod.PriorityClassName = cmp.Or(settings.PriorityClassName, pod.PriorityClassName)
	for _, name := range settings.ImagePullSecrets {
		pod.ImagePullSecrets = append(pod.ImagePullSecrets, corev1.LocalObjectReference{Name: name})
	}
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			c := &containers[i]
			c.Image, c.ImagePullPolicy = args.Cluster.Image(c.Image), corev1.PullIfNotPresent
			c.Resources = pods.OrDefault(args.Resources, defaults.ArgoCD)
			c.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
			probe := c.ReadinessProbe
			if probe != nil {
				probe.InitialDelaySeconds, probe.PeriodSeconds, probe.TimeoutSeconds = 0, 2, 5
			}
			if c.Name == "argocd-repo-server" {
				outbound(args).AddTo(pod, c)
			}
			if c.Name == "argocd-application-controller" {
				// It watches every kind, and providers add many.
				c.Env = append(c.Env, corev1.EnvVar{Name: "ARGOCD_K8S_CLIENT_QPS", Value: "300"})
			}
		}
	}
}
