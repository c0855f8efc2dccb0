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
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"

	"k8s-lab.local/awslab/components/cluster"
	"k8s-lab.local/awslab/components/internal/pods"
	"k8s-lab.local/awslab/internal/versions"
)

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
		// Single sign-on, notifications and ApplicationSets would only cost memory.
		if len(u.Object) == 0 || slices.ContainsFunc([]string{"-dex-", "-notifications-controller", "-applicationset-"}, func(part string) bool { return strings.Contains(u.GetName(), part) }) {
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

func install(ctx context.Context, b *cluster.Builder, args Args) {
	objects, err := manifests(ctx, cmp.Or(args.Manifests, versions.ArgoCDManifests))
	if err != nil && !args.Cluster.PlanOnly {
		b.Fail(fmt.Errorf("cannot read Argo CD's manifests: %w; set awslab:gitops.manifests to a copy that this machine can read", err))
	} else if err != nil {
		args.Cluster.Warn("this plan lacks Argo CD's own objects: %s", err)
	}
	name := func(object runtime.Object) string {
		name, _ := meta.NewAccessor().Name(object)
		return name
	}
	hasUI := slices.ContainsFunc(objects, func(o runtime.Object) bool { return name(o) == "argocd-server" })
	b.Namespace(args.Namespace)
	b.Then()

	var workloads []runtime.Object
	for _, object := range objects {
		if kind := object.GetObjectKind().GroupVersionKind().Kind; !strings.HasPrefix(kind, "Cluster") && kind != "CustomResourceDefinition" {
			b.Fail(meta.NewAccessor().SetNamespace(object, args.Namespace))
		}
		switch o := object.(type) {
		case *appsv1.Deployment:
			adjust(&o.Spec.Template.Spec, args)
			workloads = append(workloads, o)
			continue
		case *appsv1.StatefulSet:
			adjust(&o.Spec.Template.Spec, args)
			workloads = append(workloads, o)
			continue
		case *rbacv1.ClusterRoleBinding:
			for i := range o.Subjects {
				o.Subjects[i].Namespace = args.Namespace
			}
		case *corev1.ConfigMap:
			b.Fail(complete(o, args))
		case *corev1.Secret:
			if o.Name == "argocd-secret" {
				// Only the API server would make this key, and the core install has none.
				o.Data = b.RandomSecret(args.Namespace, o.Name, "server.secretkey").Data
			}
		}
		// Only the API server needs this large definition.
		if hasUI || name(object) != "applicationsets.argoproj.io" {
			b.Object(object)
		}
	}
	b.Then()
	for _, workload := range workloads {
		b.Object(workload)
	}
	if hasUI && args.Host != "" {
		b.Object(args.Ingress.Route(args.Namespace, "argocd-server", args.Host))
	}
}

func complete(c *corev1.ConfigMap, args Args) error {
	if c.Data == nil {
		c.Data = map[string]string{}
	}
	switch c.Name {
	case settingsMap:
		return settings(c.Data, args)
	case "argocd-cmd-params-cm":
		// A wave that never gets healthy must not hold later commits back for good.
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
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			c := &containers[i]
			c.Image, c.ImagePullPolicy = args.Cluster.Image(c.Image), corev1.PullIfNotPresent
			c.Resources = pods.OrDefault(args.Resources, pods.Resources("10m", "64Mi", "1", "1Gi"))
			c.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
			if c.ReadinessProbe != nil {
				c.ReadinessProbe.InitialDelaySeconds, c.ReadinessProbe.PeriodSeconds, c.ReadinessProbe.TimeoutSeconds = 0, 2, 5
			}
			if c.Name == "argocd-application-controller" {
				// It watches every kind, and providers add many.
				c.Env = append(c.Env, corev1.EnvVar{Name: "ARGOCD_K8S_CLIENT_QPS", Value: "300"})
			}
		}
	}
}
