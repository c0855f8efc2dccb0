package retained

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/calls"
	"k8s-lab.local/awslab/internal/kube"
)

// filler fills in the texts of awsapi.Retained, with each value through quote.
func (f *finder) filler(c candidate, quote func(string) string) *strings.Replacer {
	arn := strings.Join([]string{"arn", awsapi.Partition(c.Region), c.service(), c.Region, f.catalog.AccountID}, ":")
	return strings.NewReplacer("NAME", quote(c.Name), "ID", quote(c.id), "ARN", quote(arn))
}

// tags returns a resource's tags.
func (f *finder) tags(ctx context.Context, c candidate) (map[string]string, error) {
	how := c.record().Retained
	if how.TagCall == "" {
		return f.tagsOfAnyKind(ctx, c)
	}
	fill := f.filler(c, func(text string) string { return text })
	words, parameters := strings.Fields(how.TagCall), url.Values{}
	for _, word := range words[1:] {
		name, value, _ := strings.Cut(word, "=")
		parameters.Set(name, fill.Replace(value))
	}
	pages, err := calls.Pages(ctx, f.in(c.Region), c.service(), fill.Replace(words[0]), parameters)
	return pairs(calls.Descend(pages, how.TagItems)), err
}

// tagsOfAnyKind serves the user's own engines, from an index that knows most kinds but may lag behind them.
func (f *finder) tagsOfAnyKind(ctx context.Context, c candidate) (map[string]string, error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	if _, read := f.tagged[c.Region]; !read {
		pages, err := calls.Pages(ctx, f.in(c.Region), "resourcegroupstaggingapi", "GetResources",
			url.Values{"TagFilters": {`[{"Key": "` + kube.StackTag + `"}]`}})
		if err != nil {
			return nil, err
		}
		f.tagged[c.Region] = calls.Descend(pages, "ResourceTagMappingList")
	}
	tags := map[string]string{}
	for _, resource := range f.tagged[c.Region] {
		start, endsSo := strings.CutSuffix(textAt(resource, "ResourceARN"), strings.TrimPrefix(c.Name, "/"))
		if endsSo && (strings.HasSuffix(start, ":") || strings.HasSuffix(start, "/")) {
			tags = pairs(calls.Descend(resource, "Tags"))
		}
	}
	return tags, nil
}

// pairs reads a list of keys and values, in each of the spellings that AWS has. SQS has a map instead.
func pairs(items []any) map[string]string {
	all := map[string]string{}
	for _, item := range items {
		fields, _ := item.(map[string]any)
		for name, value := range fields {
			if valueName, isKey := valueNames[name]; isKey {
				all[textAt(value, "")] = textAt(item, valueName)
			} else {
				all[name] = textAt(value, "")
			}
		}
	}
	return all
}

var valueNames = map[string]string{"Key": "Value", "TagKey": "TagValue", "key": "value"}

// textAt is the first value at a path, or "".
func textAt(value any, fieldPath string) string {
	found := calls.Descend(value, fieldPath)
	if len(found) > 0 {
		return fmt.Sprint(found[0])
	}
	return ""
}

func (f *finder) in(region string) aws.Config {
	cfg := f.aws.Copy()
	cfg.Region = region
	return cfg
}
