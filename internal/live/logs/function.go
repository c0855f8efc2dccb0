package logs

import (
	"cmp"
	"context"
	"fmt"
	"io"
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
	"k8s-lab.local/awslab/internal/live"
	"k8s-lab.local/awslab/internal/live/adopt"
	"k8s-lab.local/awslab/internal/suggest"
)

// printFunction prints what CloudWatch Logs has of a function, which is named as in AWS or as its object.
func printFunction(ctx context.Context, s *live.Stack, to io.Writer, name string, o Options) error {
	if !s.Config.Lab() {
		return fmt.Errorf("stack %s uses real AWS; run `aws logs tail /aws/lambda/%s` with your own credentials",
			s.Name, name)
	}
	cfg, err := s.AWS(ctx)
	if err != nil {
		return err
	}
	inAWS, region, err := findFunction(ctx, s.Client, cfg, name)
	if err != nil {
		return err
	}
	cfg.Region = region
	// Each call returns the last event of the call before it again.
	var since int64
	seen := map[string]bool{}
	for first := true; ; first = false {
		events, err := logEvents(ctx, cfg, "/aws/lambda/"+inAWS, since)
		if err != nil {
			return err
		}
		if first && len(events) == 0 {
			s.Out.Say("function %s has logged nothing yet", name)
		}
		for i, e := range events {
			beforeTail := first && o.Tail >= 0 && int64(len(events)-i) > o.Tail
			if !seen[e.id] && !beforeTail {
				fmt.Fprintln(to, time.UnixMilli(e.time).Format(time.TimeOnly), strings.TrimRight(e.message, "\n"))
			}
			seen[e.id] = true
			since = e.time
		}
		if !o.Follow {
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
	}
}

// findFunction looks for a function among the cluster's objects, and then in the region of cfg.
func findFunction(
	ctx context.Context, client *kube.Client, cfg aws.Config, name string,
) (inAWS, region string, _ error) {
	kind, _ := awsapi.FindKind("lambda", "Function")
	var names []string
	for _, namespaced := range []bool{true, false} {
		objects, err := kube.List[health.Object](ctx, client, kind.GVR(namespaced), "")
		if err != nil {
			return "", "", err
		}
		for _, o := range objects {
			inAWS := cmp.Or(o.Annotations[awsapi.ExternalName], o.Name)
			if name == o.Name || name == inAWS {
				return inAWS, cmp.Or(o.Argument("region"), cfg.Region), nil
			}
			names = append(names, o.Name)
		}
	}
	functions, _, err := adopt.List(ctx, cfg, kind)
	if err != nil {
		return "", "", err
	}
	for _, f := range functions {
		if f.Name == name {
			return name, cfg.Region, nil
		}
		names = append(names, f.Name)
	}
	if len(names) == 0 {
		return "", "", fmt.Errorf("the lab has no function %q, nor any other", name)
	}
	slices.Sort(names)
	return "", "", fmt.Errorf("the lab has no function %q; %s", name, suggest.Hint(name, slices.Compact(names)))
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
