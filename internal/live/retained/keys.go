package retained

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/calls"
	"k8s-lab.local/awslab/internal/kube/health"
)

// forTopic and the topic's name are the description of a topic's key. AWS gives a key no name.
const forTopic = "For topic "

// addKeys lists the keys that were retained with topics. The topics must have been listed.
func (f *finder) addKeys(ctx context.Context) error {
	var keys []candidate
	for _, region := range f.regions {
		some, err := f.keysOfTopics(ctx, region)
		if err != nil {
			return err
		}
		keys = append(keys, some...)
	}
	kind, _ := awsapi.FindKind("kms", "Key")
	objects, err := f.objects(ctx, kind)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if slices.ContainsFunc(objects, key.isOwnedBy) {
			continue
		}
		if err := f.addKey(ctx, key); err != nil {
			return err
		}
	}
	return nil
}

// keysOfTopics returns a region's keys that were made for a topic of the catalog, and are not being deleted.
func (f *finder) keysOfTopics(ctx context.Context, region string) (all []candidate, _ error) {
	pages, err := calls.Pages(ctx, f.in(region), "kms", "ListKeys", url.Values{})
	if err != nil {
		return nil, err
	}
	for _, listed := range calls.Descend(pages, "Keys") {
		id := textAt(listed, "KeyId")
		key := candidate{Resource: Resource{Engine: "sns", Kind: "kms/Key", Name: id, Region: region}, id: id}
		details, err := calls.Pages(ctx, f.in(region), "kms", "DescribeKey", url.Values{"KeyId": {id}})
		if refusal, refused := errors.AsType[calls.Refusal](err); refused {
			f.unproven(key, refusal.Error())
			continue
		}
		if err != nil {
			return nil, err
		}
		topic, isForTopic := strings.CutPrefix(textAt(details, "KeyMetadata.Description"), forTopic)
		readable, hash, _ := f.catalog.SplitName(topic)
		if isForTopic && textAt(details, "KeyMetadata.KeyState") != "PendingDeletion" {
			key.topic, key.readable, key.hash = topic, readable, hash
			all = append(all, key)
		}
	}
	return all, nil
}

func (c candidate) isOwnedBy(o health.Object) bool {
	name := o.Annotations[awsapi.ExternalName]
	// An object learns its key's ID a moment after the key is made.
	return strings.HasSuffix(name, c.id) || (name == "" && o.Argument("description") == forTopic+c.topic)
}

// addKey lists a key, unless a topic that is not retained needs it.
func (f *finder) addKey(ctx context.Context, key candidate) error {
	arn := []string{"arn", awsapi.Partition(key.Region), "sns", key.Region, f.catalog.AccountID, key.topic}
	pages, err := calls.Pages(ctx, f.in(key.Region), "sns", "GetTopicAttributes",
		url.Values{"TopicArn": {strings.Join(arn, ":")}})
	if refusal, refused := errors.AsType[calls.Refusal](err); refused {
		f.unproven(key, refusal.Error())
		return nil
	}
	if err != nil {
		return err
	}
	inUse := strings.HasSuffix(pairs(calls.Descend(pages, "Attributes.entry"))["KmsMasterKeyId"], key.id)
	topicIsRetained := slices.ContainsFunc(f.result.Retained, func(r Resource) bool {
		return r.Kind == "sns/Topic" && r.Name == key.topic
	})
	if inUse && !topicIsRetained {
		return nil
	}
	if !inUse {
		key.topic = ""
	}
	return f.addIfOurs(ctx, key)
}
