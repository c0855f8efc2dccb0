package health

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
)

// Updates counts the provider's updates of one resource, by the event that it records for each.
type Updates struct {
	Count int       `json:"count"`
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
}

// After EventBurst events about one object, client-go sends only one in each eventPause. It still counts them all.
const (
	EventBurst = 20
	eventPause = 5 * time.Minute
)

// listUpdates returns the updates of the last hour or so, by object.
func listUpdates(ctx context.Context, c kubernetes.Interface) (map[types.UID]Updates, error) {
	events, err := c.CoreV1().Events("").List(ctx, metav1.ListOptions{FieldSelector: "reason=UpdatedExternalResource"})
	if err != nil {
		return nil, err
	}
	// A provider that restarts starts a new event, so the latest one counts.
	slices.SortFunc(events.Items, func(a, b corev1.Event) int { return a.LastTimestamp.Compare(b.LastTimestamp.Time) })
	all := map[types.UID]Updates{}
	for _, e := range events.Items {
		all[e.InvolvedObject.UID] = Updates{int(e.Count), e.FirstTimestamp.Time, e.LastTimestamp.Time}
	}
	return all, nil
}

// interval is the mean time between two updates.
func (u Updates) interval() time.Duration {
	return u.Last.Sub(u.First) / time.Duration(max(u.Count-1, 1))
}

// looping reports whether the provider is still updating a resource, and more often than edits and drift explain.
func (u Updates) looping(o *Object, now time.Time) bool {
	interval := u.interval()
	fresh := 3*interval + 10*time.Second
	if u.Count >= EventBurst {
		fresh += eventPause
	}
	return int64(u.Count) >= max(4, o.Generation+2) && interval <= 2*time.Minute &&
		u.Last.Sub(o.Changed.Time) > 2*interval+2*time.Second && now.Sub(u.Last) <= fresh
}

func (n *neighbours) loop(o *Object, item Item) Item {
	u := n.Updates[o.UID]
	if u.looping(o, n.now) {
		return loop(o, u)
	}
	return item
}

// fightEdits is how many edits of a part's spec show a fight, if they came faster than people make them.
const fightEdits = 20

// fought reports whether a composite and the provider keep undoing each other's edits of a part's spec.
func fought(o *Object, now time.Time) bool {
	// Each write of the catalog's edits such a part several times.
	if o.guarded() {
		return false
	}
	return metav1.GetControllerOf(o) != nil && o.Generation >= fightEdits && now.Sub(o.Changed.Time) < 2*time.Minute &&
		now.Sub(o.CreationTimestamp.Time) < time.Duration(o.Generation)*time.Minute
}

// Fight is the fault of a part whose spec does not come to rest.
func Fight(o *Object) Item {
	return failed(o.Ref(), CodeUpdateLoop,
		fmt.Sprintf("its spec is rewritten without end: %d edits, as its composite undoes what the provider fills in",
			o.Generation),
		"in the Composition, write each list out in full, with patches in place of the references and selectors inside it")
}

func loop(o *Object, u Updates) Item {
	cause := fmt.Sprintf("the provider rewrites it without end: %d updates, one every %s",
		u.Count, max(u.interval().Round(100*time.Millisecond), 100*time.Millisecond))
	next := "set awslab:provider.debug, and look for \"Diff detected\" in the provider's logs"
	fields := differences("spec.forProvider", o.Spec.ForProvider, o.Status.AtProvider.All, false)
	if fields != nil {
		cause += "; AWS does not report what the spec has in " + strings.Join(fields, ", ")
		next = "write there what status.atProvider shows, or stop what else changes it in AWS: kubectl edit " + editable(o)
	} else if field, normal := respelledPolicy(o); field != "" {
		cause += "; the provider compares spec.forProvider." + field + " as text, and LocalStack returns it as written"
		next = "write it with sorted keys and no spaces, as " + normal + ": kubectl edit " + editable(o)
	}
	return failed(o.Ref(), CodeUpdateLoop, cause, next)
}

// respelledPolicy finds a policy of a Queue that is not spelled as the provider expects to read it back.
func respelledPolicy(o *Object) (field, normal string) {
	if o.Kind != "Queue" {
		return "", ""
	}
	for _, field := range []string{"redrivePolicy", "redriveAllowPolicy"} {
		written := o.Argument(field)
		document, isJSON := parsed(written).(map[string]any)
		normal, err := json.Marshal(document)
		if isJSON && err == nil && string(normal) != written {
			return field, string(normal)
		}
	}
	return "", ""
}

// differences lists the paths at which what AWS reports differs from the spec. Inside a list's
// item, a field that only AWS has counts too, because the provider compares such items whole.
func differences(path string, spec, seen any, inItem bool) (paths []string) {
	switch spec := spec.(type) {
	case map[string]any:
		seen, _ := seen.(map[string]any)
		for _, field := range slices.Sorted(maps.Keys(seen)) {
			if value, set := spec[field]; set {
				paths = append(paths, differences(path+"."+field, value, seen[field], inItem)...)
			} else if (inItem || strings.HasSuffix(path, ".tags")) && !isZero(seen[field]) {
				paths = append(paths, path+"."+field)
			}
		}
		for _, field := range slices.Sorted(maps.Keys(spec)) {
			// AWS reports nothing of some arguments, such as references, but it does report every tag.
			_, reported := seen[field]
			if !reported && strings.HasSuffix(path, ".tags") {
				paths = append(paths, path+"."+field)
			}
		}
	case []any:
		seen, _ := seen.([]any)
		if len(spec) != len(seen) {
			return []string{path}
		}
		for i, item := range spec {
			if !slices.ContainsFunc(seen, func(other any) bool { return differences("", item, other, true) == nil }) {
				paths = append(paths, differences(fmt.Sprintf("%s[%d]", path, i), item, seen[i], true)...)
			}
		}
	default:
		if seen != nil && !reflect.DeepEqual(parsed(spec), parsed(seen)) {
			return []string{path}
		}
	}
	return paths
}

// parsed reads a string that holds JSON, such as a policy, whose layout means nothing.
func parsed(value any) any {
	var document map[string]any
	text, _ := value.(string)
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		return value
	}
	return document
}

func isZero(value any) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.IsZero() || ((v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0)
}
