package trial

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"k8s-lab.local/awslab/internal/awsapi"
)

// Queues are looked up in SQS itself. CreateQueue succeeds for a queue that exists, so the provider
// cannot tell that it has taken one over, and it waits 20 seconds before it calls one absent.

type queue struct{ region, name string }

// queueOf names a member's queue, if it is one in the lab's own account.
func (t *Trial) queueOf(m member) (queue, bool) {
	name := cmp.Or(m.Annotations[awsapi.ExternalName], m.Argument("name"))
	isQueue := m.service() == "sqs" && m.Kind == "Queue" && name != "" && t.ownConfig(m)
	return queue{m.Argument("region"), path.Base(name)}, isQueue
}

func (t *Trial) listQueues(ctx context.Context, region string, into map[queue]bool) error {
	client := sqs.NewFromConfig(t.AWS, func(o *sqs.Options) { o.Region = region })
	pages := sqs.NewListQueuesPaginator(client, &sqs.ListQueuesInput{MaxResults: new(int32(1000))})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return fmt.Errorf("cannot list the lab's queues: %w", err)
		}
		for _, url := range page.QueueUrls {
			into[queue{region, path.Base(url)}] = true
		}
	}
	return nil
}

// noteQueues remembers the queues that exist before the trial, in the stack's region and in those of its objects.
func (t *Trial) noteQueues(ctx context.Context, all []foreseen) error {
	if !slices.Contains(t.Stack.Services, "sqs") {
		return nil
	}
	regions := map[string]bool{t.AWS.Region: true}
	for _, p := range all {
		q, ok := t.queueOf(p.member)
		if ok && q.region != "" {
			regions[q.region] = true
		}
	}
	for region := range regions {
		if err := t.listQueues(ctx, region, t.queues); err != nil {
			return err
		}
	}
	return nil
}
