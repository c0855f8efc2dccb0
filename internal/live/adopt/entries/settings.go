package entries

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"k8s-lab.local/awslab/internal/live/adopt/tfstate"
)

// setting is a type of resource that belongs to an entry's resource, and that the catalog manages with it.
type setting struct {
	engine string
	// carry, if set, puts it into the entry. An error leaves it to its present owner.
	carry func(b *builder, e *Entry, r tfstate.Resource) error
}

var settings = map[string]setting{
	"aws_s3_bucket_lifecycle_configuration":              {engine: "s3", carry: (*builder).hasExpiry},
	"aws_s3_bucket_notification":                         {engine: "s3", carry: (*builder).notify},
	"aws_s3_bucket_policy":                               {engine: "s3"},
	"aws_s3_bucket_public_access_block":                  {engine: "s3"},
	"aws_s3_bucket_server_side_encryption_configuration": {engine: "s3"},
	"aws_s3_bucket_versioning":                           {engine: "s3"},
	"aws_sns_topic_policy":                               {engine: "sns"},
	"aws_sns_topic_subscription":                         {engine: "sns", carry: (*builder).subscribe},
	"aws_sqs_queue_policy":                               {engine: "sqs"},
}

// parentOf returns the draft that a setting belongs to, or nil.
func (b *builder) parentOf(r tfstate.Resource) *draft {
	// These are only compared, and never printed.
	r.Sensitive = nil
	a, _ := decode[struct{ Bucket, QueueURL, TopicARN, ARN, Region string }](r)
	for _, d := range b.drafts {
		if d.Engine != settings[r.Type].engine {
			continue
		}
		isQueue := a.QueueURL != "" && path.Base(a.QueueURL) == d.Existing && cmp.Or(a.Region, d.region) == d.region
		isTopic := d.arn != "" && cmp.Or(a.TopicARN, a.ARN) == d.arn
		if a.Bucket == d.Existing || isQueue || isTopic {
			return d
		}
	}
	return nil
}

// entryWith returns the name of the entry whose resource has an ARN, or "".
func (b *builder) entryWith(arn string) string {
	for _, d := range b.drafts {
		if arn != "" && d.arn == arn {
			return d.name
		}
	}
	return ""
}

func (b *builder) notify(e *Entry, r tfstate.Resource) error {
	type rule struct {
		QueueARN, TopicARN, FilterPrefix, FilterSuffix string
		Events                                         []string
	}
	a, err := decode[struct {
		Queue, Topic, LambdaFunction []rule
		EventBridge                  bool
	}](r)
	if err != nil {
		return err
	}
	errOther := errors.New("notify tells only the Workload's own queues and topics, about every new object")
	if a.EventBridge {
		return errOther
	}
	// S3 has one list for a bucket, so an entry takes all of it or none.
	for _, item := range slices.Concat(a.Queue, a.Topic, a.LambdaFunction) {
		to := b.entryWith(cmp.Or(item.QueueARN, item.TopicARN))
		if to == "" || !slices.Equal(item.Events, []string{"s3:ObjectCreated:*"}) {
			return errOther
		}
		e.Notify = append(e.Notify, Notify{To: to, Prefix: item.FilterPrefix, Suffix: item.FilterSuffix})
	}
	return nil
}

func (b *builder) subscribe(e *Entry, r tfstate.Resource) error {
	a, err := decode[struct {
		Endpoint, FilterPolicy, RedrivePolicy string
		RawMessageDelivery                    bool
	}](r)
	to := b.entryWith(a.Endpoint)
	if err != nil || to == "" || !a.RawMessageDelivery || a.FilterPolicy != "" || a.RedrivePolicy != "" {
		return errors.New("subscribers are the Workload's own queues, with raw delivery and no filter or redrive policy")
	}
	e.Subscribers = append(slices.Clone(e.Subscribers), to)
	return nil
}

// addSetting gives a setting to the entry of its resource, or says why not.
func (b *builder) addSetting(ctx context.Context, r tfstate.Resource) error {
	s, known := settings[r.Type]
	if !known {
		return errors.New("no engine takes their types")
	}
	d := b.parentOf(r)
	if d == nil {
		return errors.New("they are settings of a resource that has no entry")
	}
	if s.carry != nil {
		entry := d.Entry
		if err := s.carry(b, &entry, r); err != nil {
			return err
		}
		if err := b.set(ctx, d, entry); err != nil {
			return err
		}
	}
	b.Taken = append(b.Taken, r.Address)
	return nil
}
