package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/calls"
	"k8s-lab.local/awslab/internal/kube"
	"k8s-lab.local/awslab/internal/kube/health"
	"k8s-lab.local/awslab/internal/lab/labaws"
	"k8s-lab.local/awslab/internal/live/adopt"
	"k8s-lab.local/awslab/internal/suggest"
)

// printFunctionLogs prints what CloudWatch Logs has of a function, which is named as in AWS or as its object.
func (t *target) printFunctionLogs(ctx context.Context, client *kube.Client, name string, follow bool, tail int64) error {
	if !t.cfg.Lab() {
		return fmt.Errorf("stack %s uses real AWS; run `aws logs tail /aws/lambda/%s` with your own credentials", t.stack, name)
	}
	endpoint, err := t.endpoint(ctx, client)
	if err != nil {
		return err
	}
	cfg := labaws.Config(endpoint, t.cfg.Region)
	group, err := logGroupOf(ctx, client, &cfg, name)
	if err != nil {
		return err
	}
	var since int64
	printed := map[string]bool{}
	for first := true; ; first = false {
		events, err := logEvents(ctx, cfg, group, since)
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if first && len(events) == 0 {
			t.ui.Say("function %s has logged nothing yet", name)
		}
		for i, e := range events {
			if !printed[e.id] && (!first || tail < 0 || int64(len(events)-i) <= tail) {
				fmt.Fprintln(t.Out, time.UnixMilli(e.time).Format(time.TimeOnly), strings.TrimRight(e.message, "\n"))
			}
			printed[e.id], since = true, e.time
		}
		if !follow {
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
}

// logGroupOf finds a function, and sets cfg to its region.
func logGroupOf(ctx context.Context, client *kube.Client, cfg *aws.Config, name string) (string, error) {
	kind, _ := awsapi.FindKind("lambda", "Function")
	var names []string
	for _, namespaced := range []bool{true, false} {
		objects, err := kube.List[health.Object](ctx, client, kind.GVR(namespaced), "")
		if err != nil {
			return "", err
		}
		for _, o := range objects {
			inAWS := cmp.Or(o.Annotations[awsapi.ExternalName], o.Name)
			if names = append(names, o.Name); name == o.Name || name == inAWS {
				cfg.Region = cmp.Or(o.Argument("region"), cfg.Region)
				return "/aws/lambda/" + inAWS, nil
			}
		}
	}
	functions, _, err := adopt.List(ctx, *cfg, "lambda/Function")
	for _, f := range functions {
		names = append(names, f.Name)
	}
	switch {
	case err != nil || slices.Contains(names, name):
		return "/aws/lambda/" + name, err
	case len(names) == 0:
		return "", fmt.Errorf("the lab has no function %q, nor any other", name)
	}
	return "", fmt.Errorf("the lab has no function %q; %s", name, suggest.Hint(name, slices.Compact(slices.Sorted(slices.Values(names)))))
}

type logEvent struct {
	id, message string
	time        int64
}

// logEvents returns a group's events from a time on, oldest first. A group that does not exist has none.
func logEvents(ctx context.Context, cfg aws.Config, group string, since int64) (events []logEvent, _ error) {
	pages, err := calls.Pages(ctx, cfg, "cloudwatchlogs", "FilterLogEvents",
		url.Values{"logGroupName": {group}, "startTime": {strconv.FormatInt(since, 10)}})
	for _, value := range calls.Descend(pages, "events") {
		fields, _ := value.(map[string]any)
		message, _ := fields["message"].(string)
		at, _ := fields["timestamp"].(float64)
		events = append(events, logEvent{fmt.Sprint(fields["logStreamName"], fields["eventId"], at), message, int64(at)})
	}
	slices.SortStableFunc(events, func(a, b logEvent) int { return cmp.Compare(a.time, b.time) })
	return events, err
}
