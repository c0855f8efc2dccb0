package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/suggest"
)

type podsOf struct{ namespace, selector string }

func parts(services []string, argoNamespace string) map[string]podsOf {
	named := func(w health.Workload) podsOf { return podsOf{w.Namespace, "app.kubernetes.io/name=" + w.Name} }
	all := map[string]podsOf{
		"crossplane":   {kube.CrossplaneNamespace, "app=crossplane"},
		"rbac-manager": {kube.CrossplaneNamespace, "app=crossplane-rbac-manager"},
		"family":       {kube.CrossplaneNamespace, kube.ProviderLabel + "=" + kube.FamilyProvider},
		"function":     {kube.CrossplaneNamespace, kube.FunctionLabel + "=" + kube.Function},
		"localstack":   named(health.LocalStack), "prober": named(health.Prober), "ingress": named(health.Traefik),
		"argocd": {argoNamespace, "app.kubernetes.io/name in (argocd-application-controller, argocd-repo-server)"},
	}
	for _, service := range services {
		all[service] = podsOf{kube.CrossplaneNamespace, kube.ProviderLabel + "=" + kube.ProviderName(service)}
	}
	return all
}

func (a *app) logs() *cobra.Command {
	var options corev1.PodLogOptions
	var tail int64
	cmd := &cobra.Command{
		Use: "logs PART", Short: "Print the logs of crossplane, localstack, a provider such as s3, another part, or lambda/NAME",
		Example: "  awslab logs s3\n  awslab logs localstack --follow\n  awslab logs lambda/my-function",
		Args:    cobra.ExactArgs(1), ValidArgs: slices.Sorted(maps.Keys(parts(awsapi.DefaultServices(), ""))),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, client, err := a.reach(cmd.Context())
			if err != nil {
				return err
			}
			if kind, name, _ := strings.Cut(args[0], "/"); name != "" && (kind == "lambda" || kind == "function") {
				return t.printFunctionLogs(cmd.Context(), client, name, options.Follow, tail)
			}
			out := t.cfg.Outputs()
			known := parts(out.Services, out.Namespaces.ArgoCD)
			part, ok := known[args[0]]
			if !ok {
				return fmt.Errorf("%q is not a part of this stack, and a function is written as lambda/NAME; %s",
					args[0], suggest.Hint(args[0], slices.Collect(maps.Keys(known))))
			}
			if tail >= 0 {
				options.TailLines = &tail
			}
			return a.printLogs(cmd.Context(), client, args[0], part, options)
		},
	}
	cmd.Flags().BoolVarP(&options.Follow, "follow", "f", false, "keep printing new lines")
	cmd.Flags().BoolVarP(&options.Previous, "previous", "p", false, "print the logs from before the last restart")
	cmd.Flags().Int64Var(&tail, "tail", -1, "print only this many lines of each pod")
	return cmd
}

func (a *app) printLogs(ctx context.Context, client *kube.Client, name string, part podsOf, options corev1.PodLogOptions) error {
	pods, err := client.CoreV1().Pods(part.namespace).List(ctx, metav1.ListOptions{LabelSelector: part.selector})
	if err != nil {
		return err
	}
	if len(pods.Items) == 0 {
		return fmt.Errorf("%s has no pod; `%s` says why", name, a.command("status"))
	}
	var group errgroup.Group
	if !options.Follow {
		group.SetLimit(1)
	}
	for _, pod := range pods.Items {
		own := options
		if own.Container = health.Holding(&pod); own.Container != pod.Spec.Containers[0].Name {
			a.ui.Say("%s has not started, so these are the logs of container %s, which it waits for", name, own.Container)
		}
		group.Go(func() error {
			stream, err := client.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &own).Stream(ctx)
			if err != nil {
				return fmt.Errorf("cannot read the logs of pod %s: %w", pod.Name, err)
			}
			defer stream.Close()
			return copyLines(a.Out, stream)
		})
	}
	return group.Wait()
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
