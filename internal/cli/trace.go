package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"k8s-lab.local/awslab/internal/gateway/trace"
	"k8s-lab.local/awslab/internal/live/tracing"
	"k8s-lab.local/awslab/internal/stack"
	"k8s-lab.local/awslab/internal/ui"
)

func (a *app) trace() *cobra.Command {
	var filter tracing.Filter
	cmd := &cobra.Command{
		Use: "trace [WORKLOAD]", Short: "Print the calls that have reached the lab's AWS, with their verdicts",
		Example: "  awslab trace --follow\n  awslab trace orders --denied\n  awslab trace orders --policy",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVarP(&filter.Namespace, "namespace", "n", "", "the Workload's namespace, if several have its name")
	cmd.Flags().BoolVar(&filter.Denied, "denied", false, "print only the calls that a policy said no to")
	cmd.Flags().BoolVar(&filter.Provider, "provider", false, "print the provider's calls too")
	follow := cmd.Flags().BoolP("follow", "f", false, "keep printing new calls")
	asJSON := cmd.Flags().Bool("json", false, "print each call as a line of JSON")
	policy := cmd.Flags().Bool("policy", false, "print the smallest policy that allows the calls, and the grants not used")
	cmd.MarkFlagsMutuallyExclusive("policy", "follow")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		if len(args) > 0 {
			filter.Workload = args[0]
		} else if filter.Namespace != "" {
			return errors.New("--namespace is that of a Workload; name one, as in `awslab trace orders -n shop`")
		}
		running, err := stack.ReachLab(ctx, a.options(), "its calls are in CloudTrail; name a lab with --stack")
		if err != nil {
			return err
		}
		t, err := tracing.Open(ctx, running, filter)
		if err != nil {
			return err
		}
		show := func(calls []trace.Call) error { return a.printCalls(t, calls, *asJSON) }
		if *follow {
			return t.Follow(ctx, show)
		}
		if *policy {
			return a.printPolicy(ctx, t)
		}
		calls, err := t.Next(ctx)
		if err != nil {
			return err
		}
		if len(calls) == 0 {
			a.ui.Say("No such call has been seen.")
		}
		return show(calls)
	}
	return cmd
}

func (a *app) printCalls(t *tracing.Trace, calls []trace.Call, asJSON bool) error {
	for _, call := range calls {
		var err error
		if asJSON {
			err = json.NewEncoder(a.Out).Encode(call)
		} else {
			_, err = fmt.Fprint(a.Out, callLines(t, call))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// callLines has a line for each thing that a call needs, and one of advice for a denial.
func callLines(t *tracing.Trace, call trace.Call) string {
	var text strings.Builder
	line := func(words ...string) {
		words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
		text.WriteString(ui.Line(strings.Join(words, "  ")) + "\n")
	}
	when, who, failure := call.Time.Local().Format("15:04:05.000"), t.CallerName(call.Caller), ""
	if call.Status >= http.StatusBadRequest {
		failure = cmp.Or(call.Error, http.StatusText(call.Status))
	}
	if len(call.Checks) == 0 {
		line(when, who, call.Service+":"+call.Operation, failure)
	}
	for _, check := range call.Checks {
		if !check.Denied() {
			line(when, who, check.String(), string(check.Verdict), failure)
			continue
		}
		line(when, who, check.String(), "denied", failure)
		text.WriteString("  ")
		line(string(check.Verdict) + "; " + t.Advice(call, check))
	}
	return text.String()
}

func (a *app) printPolicy(ctx context.Context, t *tracing.Trace) error {
	calls, err := t.Next(ctx)
	if err != nil {
		return err
	}
	policy, unused, err := t.Policy(calls)
	if err != nil {
		return err
	}
	for _, grant := range unused {
		a.ui.Say("never used on %s: %s", grant.Resource, strings.Join(grant.Actions, ", "))
	}
	return a.printJSON(policy)
}
