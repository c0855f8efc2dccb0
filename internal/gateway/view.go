package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s-lab.local/awslab/internal/awsapi/calls"
	"k8s-lab.local/awslab/internal/iam"
	"k8s-lab.local/awslab/internal/lab/labaws"
)

// maxAge is how long a policy that has been read is trusted to allow a call. IAM takes some seconds too.
const maxAge = 2 * time.Second

// ownKey signs the gateway's own reads, which no gateway records.
const ownKey = "awslab-gateway"

// view is what the emulator has said since some time. It asks for each thing once.
type view struct {
	endpoint string
	made     time.Time
	known    sync.Map
}

// views has the latest view. A new one starts empty, so nothing piles up.
type views struct {
	endpoint string
	mu       sync.Mutex
	latest   *view
}

// since returns a view that knows nothing from before a time.
func (v *views) since(t time.Time) *view {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.latest == nil || v.latest.made.Before(t) {
		v.latest = &view{endpoint: v.endpoint, made: time.Now()}
	}
	return v.latest
}

// once returns what read gives, or gave to an earlier call with the same key.
func once[T any](v *view, key string, read func() (T, error)) (T, error) {
	known, found := v.known.Load(key)
	if !found {
		known, _ = v.known.LoadOrStore(key, sync.OnceValues(read))
	}
	return known.(func() (T, error))()
}

// reply is the pages of the emulator's answer. What does not exist has none.
type reply []any

// ask makes one call with the gateway's own key. The parameters are names, each followed by its value.
func (v *view) ask(region, service, action string, parameters ...string) (reply, error) {
	return v.askAs(ownKey, region, service, action, parameters...)
}

func (v *view) askAs(key, region, service, action string, parameters ...string) (reply, error) {
	// Other calls may be waiting for this answer, so it does not end with the call that asked.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	values := url.Values{}
	for i := 0; i < len(parameters); i += 2 {
		values.Set(parameters[i], parameters[i+1])
	}
	return calls.Pages(ctx, labaws.ConfigAs(key, v.endpoint, region), service, action, values)
}

// texts returns the texts at a path with dots.
func (r reply) texts(path string) (all []string) {
	for _, value := range calls.Descend([]any(r), path) {
		text, isText := value.(string)
		if isText && text != "" {
			all = append(all, text)
		}
	}
	return all
}

func (r reply) text(path string) string { return strings.Join(r.texts(path), "") }

// entry returns the item that has a key, of the list at a path.
func (r reply) entry(path, key string) reply {
	return slices.DeleteFunc(calls.Descend([]any(r), path), func(item any) bool { return reply{item}.text("key") != key })
}

// policies returns the policy at a path, if there is one. IAM gives its policies percent-encoded, and S3 as the body.
func (r reply) policies(path string) (all []iam.Policy, _ error) {
	for _, value := range calls.Descend([]any(r), path) {
		text, isText := value.(string)
		if !isText {
			data, err := json.Marshal(value)
			if err != nil {
				return nil, err
			}
			text = string(data)
		}
		if strings.HasPrefix(text, "%") {
			text, _ = url.PathUnescape(text)
		}
		if text == "" {
			continue
		}
		policy, err := iam.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("the emulator holds a policy that %w", err)
		}
		all = append(all, policy)
	}
	return all, nil
}

// tags returns the tags at a path, which are an object or a list of keys and values.
func (r reply) tags(path string) map[string]string {
	tags := map[string]string{}
	for _, item := range calls.Descend([]any(r), path) {
		pair := reply{item}
		key := pair.text("Key") + pair.text("TagKey")
		if key != "" && len(calls.Descend(item, "Value"))+len(calls.Descend(item, "TagValue")) > 0 {
			tags[key] = pair.text("Value") + pair.text("TagValue")
			continue
		}
		fields, _ := item.(map[string]any)
		for key, value := range fields {
			tags[key] = fmt.Sprint(value)
		}
	}
	return tags
}
