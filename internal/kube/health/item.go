package health

import (
	"fmt"
	"strings"
	"time"

	"k8s-lab.local/awslab/internal/ui"
)

// State is how a component or resource is doing.
type State string

// The states.
const (
	Healthy     State = "healthy"
	Progressing State = "progressing"
	Failed      State = "failed"
	// Blocked means that another item's fault is the cause.
	Blocked State = "blocked"
)

// Item is the diagnosis of one component or resource.
type Item struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Detail string `json:"detail,omitempty"`
	// URL is where a Stage answers in a lab.
	URL   string `json:"url,omitempty"`
	Code  Code   `json:"code,omitempty"`
	Cause string `json:"cause,omitempty"`
	// Next is the command or step to take.
	Next     string `json:"next,omitempty"`
	Children []Item `json:"children,omitempty"`
	// Hopeless is how long the fault may last before it is taken as one that
	// cannot heal. Zero means that it always may.
	Hopeless time.Duration `json:"-"`
	// ReadyPeers counts the healthy items among those that Worst picked this one from.
	ReadyPeers int `json:"-"`

	// root is what a blocked item waits for in the end.
	root *Item
	// idle is true for a package to which Crossplane has given no pod.
	idle bool
}

// Waiting is an item on its way.
func Waiting(name, format string, args ...any) Item {
	return Item{Name: name, State: Progressing, Cause: fmt.Sprintf(format, args...)}
}

func failed(name string, code Code, cause, next string) Item {
	return Item{Name: name, State: Failed, Code: code, Cause: strings.Join(strings.Fields(cause), " "), Next: next}
}

// hopeless marks a fault as one that does not heal by itself.
func (i Item) hopeless() Item {
	i.Hopeless = i.Code.Rule().Grace
	return i
}

func (i Item) blockedBy(root Item) Item {
	if i.State == Healthy || root.State == Healthy {
		return i
	}
	cause := root.RootCause()
	return Item{Name: i.Name, State: Blocked, Detail: i.Detail, Cause: "waits for " + root.Name, root: &cause}
}

// RootCause is the item that a blocked one waits for in the end. Any other item is its own.
func (i Item) RootCause() Item {
	if i.root == nil {
		return i
	}
	return *i.root
}

// Err is nil for a healthy item, and the item otherwise.
func (i Item) Err() error {
	if i.State == Healthy {
		return nil
	}
	return &Fault{i}
}

// Fault is an unhealthy item as an error.
type Fault struct{ Item }

func (f *Fault) Error() string {
	message := ui.Line(f.Name + ": " + f.Cause)
	if f.Next != "" {
		message += "\n  next: " + ui.Line(f.Next)
	}
	return message
}

// Worst returns the item that most needs attention.
func Worst(items ...Item) Item {
	rank := func(i Item) int {
		if i.Hopeless > 0 {
			return 4
		}
		return map[State]int{Blocked: 1, Progressing: 2, Failed: 3}[i.State]
	}
	worst, ready := Item{State: Healthy}, 0
	for n, item := range items {
		if n == 0 || rank(item) > rank(worst) {
			worst = item
		}
		if item.State == Healthy {
			ready++
		}
	}
	worst.ReadyPeers = ready
	return worst
}
