// Package logs prints the logs of a stack's components, and of a lab's Lambda functions.
package logs

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/suggest"
)

// Options say which lines to print.
type Options struct {
	// Follow keeps printing new lines.
	Follow bool
	// Previous prints those from before a pod's last restart.
	Previous bool
	// Tail is how many old lines of each pod or function to print. A negative number prints all.
	Tail int64
}

type podsOf struct{ namespace, selector string }

func components(services []string, argoNamespace string) map[string]podsOf {
	named := func(w health.Workload) podsOf { return podsOf{w.Namespace, "app.kubernetes.io/name=" + w.Name} }
	all := map[string]podsOf{
		"crossplane":   {kube.CrossplaneNamespace, "app=crossplane"},
		"rbac-manager": {kube.CrossplaneNamespace, "app=crossplane-rbac-manager"},
		"family":       {kube.CrossplaneNamespace, kube.ProviderLabel + "=" + kube.FamilyProvider},
		"function":     {kube.CrossplaneNamespace, kube.FunctionLabel + "=" + kube.Function},
		"localstack":   named(health.LocalStack),
		"prober":       named(health.Prober),
		"ingress":      named(health.Traefik),
		"argocd":       {argoNamespace, "app.kubernetes.io/name in (argocd-application-controller, argocd-repo-server)"},
	}
	for _, service := range services {
		all[service] = podsOf{kube.CrossplaneNamespace, kube.ProviderLabel + "=" + kube.ProviderName(service)}
	}
	return all
}

// Components names all that has logs in a stack with these services.
func Components(services []string) []string {
	return slices.Sorted(maps.Keys(components(services, "")))
}

// Print writes the logs of a component, or of the function lambda/NAME.
func Print(ctx context.Context, s *live.Stack, to io.Writer, name string, o Options) error {
	kind, function, _ := strings.Cut(name, "/")
	if function != "" && (kind == "lambda" || kind == "function") {
		return printFunction(ctx, s, to, function, o)
	}
	out := s.Config.Outputs()
	where, known := components(out.Services, out.Namespaces.ArgoCD)[name]
	if !known {
		return fmt.Errorf("%q is not a component of this stack, and a function is written as lambda/NAME; %s",
			name, suggest.Hint(name, Components(out.Services)))
	}
	pods, err := s.Client.CoreV1().Pods(where.namespace).List(ctx, metav1.ListOptions{LabelSelector: where.selector})
	if err != nil {
		return err
	}
	if len(pods.Items) == 0 {
		return fmt.Errorf("%s has no pod; `%s` says why", name, lab.Command(s.Name, "status"))
	}
	var group errgroup.Group
	if !o.Follow {
		group.SetLimit(1)
	}
	for _, pod := range pods.Items {
		container := health.Holding(&pod)
		if container != pod.Spec.Containers[0].Name {
			s.Out.Say("%s has not started, so these are the logs of container %s, which it waits for", name, container)
		}
		group.Go(func() error { return printContainer(ctx, s.Client, to, &pod, container, o) })
	}
	return group.Wait()
}

func printContainer(
	ctx context.Context, client *kube.Client, to io.Writer, pod *corev1.Pod, container string, o Options,
) error {
	options := &corev1.PodLogOptions{Container: container, Follow: o.Follow, Previous: o.Previous}
	if o.Tail >= 0 {
		options.TailLines = &o.Tail
	}
	stream, err := client.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).Stream(ctx)
	if err != nil {
		return fmt.Errorf("cannot read the logs of pod %s: %w", pod.Name, err)
	}
	defer stream.Close()
	return copyLines(to, stream)
}

// copyLines writes whole lines, so that no character is split and the lines of two pods do not mix.
func copyLines(to io.Writer, from io.Reader) error {
	lines := bufio.NewReader(from)
	for {
		line, readErr := lines.ReadString('\n')
		if _, err := io.WriteString(to, line); err != nil {
			return err
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		}
		if readErr != nil {
			return readErr
		}
	}
}
