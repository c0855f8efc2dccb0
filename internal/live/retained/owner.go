package retained

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"k8s-lab.local/awslab/internal/awsapi"
	"k8s-lab.local/awslab/internal/awsapi/calls"
	"k8s-lab.local/awslab/internal/kube"
)

// stackID reads the ID of the stack that is installed in a cluster.
func stackID(ctx context.Context, client *kube.Client) (string, error) {
	config, err := client.Dynamic.Resource(kube.ProviderConfigs).Get(ctx, awsapi.DefaultConfig, metav1.GetOptions{})
	if err != nil {
		return "", fmt.Errorf("cannot read the stack's ID: %w; update the stack first", err)
	}
	id := config.GetAnnotations()[kube.StackIDAnnotation]
	if id == "" {
		return "", errors.New("the cluster does not have the stack's ID yet; update the stack first")
	}
	return id, nil
}

func (f *finder) lab() bool { return f.catalog.Endpoint != "" }

// addIfOurs lists a resource if it can be shown to be this stack's.
func (f *finder) addIfOurs(ctx context.Context, c candidate) error {
	var tags map[string]string
	var err error
	if c.Kind == "s3/Bucket" {
		c.Region, err = f.regionOfBucket(ctx, c)
	}
	if err == nil {
		tags, err = f.tags(ctx, c)
	}
	refusal, refused := errors.AsType[calls.Refusal](err)
	if err != nil && !refused {
		return err
	}
	owner := tags[kube.StackTag]
	c.namespace = tags["namespace"]
	f.lock.Lock()
	defer f.lock.Unlock()
	switch {
	case owner != "" && owner != f.catalog.StackID && !slices.Contains(f.earlierStacks, owner):
		// It is another stack's.
	case owner != "" || (f.lab() && c.hasOwnName()):
		// A lab's emulator serves no other stack.
		f.result.Retained = append(f.result.Retained, f.advise(c))
	case refused:
		f.unproven(c, refusal.Error())
	case c.hasOwnName():
		f.unproven(c, "it has no tag "+kube.StackTag)
	}
	return nil
}

// unproven notes a resource of which nothing shows whose it is.
func (f *finder) unproven(c candidate, why string) {
	line := fmt.Sprintf("%s %s: %s", c.Kind, c.Name, why)
	if c.hasOwnName() {
		f.result.Unproven = append(f.result.Unproven, line)
	} else {
		f.result.Unread = append(f.result.Unread, line)
	}
}

// regionOfBucket asks where a bucket is, since only that region tells its tags.
func (f *finder) regionOfBucket(ctx context.Context, c candidate) (string, error) {
	pages, err := calls.Pages(ctx, f.in(c.Region), "s3", "/"+c.Name, url.Values{"location": {""}})
	if err != nil {
		return c.Region, err
	}
	location := textAt(pages, "")
	switch location {
	case "":
		return "us-east-1", nil
	case "EU":
		return "eu-west-1", nil
	default:
		return location, nil
	}
}
