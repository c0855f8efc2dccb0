package provider

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/sync/singleflight"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"k8s-lab.local/awslab/internal/offline/provider/terraform"
)

// process is a *terraform.Process.
type process interface {
	Read(ctx context.Context, resourceType string, state cty.Value) (cty.Value, error)
	Diff(
		ctx context.Context, resourceType string, schema *configschema.Block, prior, config cty.Value,
	) (terraform.Change, error)
	Apply(ctx context.Context, change terraform.Change) (cty.Value, error)
	Exited() bool
	Close()
}

// pool starts a process for each distinct configuration when it is needed, and stops one that is idle.
// A process holds over 100 MB, and takes a second to start.
type pool struct {
	start    func(ctx context.Context, settings map[string]any) (process, error)
	idle     time.Duration
	starting singleflight.Group

	mu      sync.Mutex
	running map[string]*leased
}

func newPool(poll time.Duration, start func(context.Context, map[string]any) (process, error)) *pool {
	idle := 10 * time.Second
	if poll < time.Minute {
		// Starting it for every poll would cost more than keeping it.
		idle = max(idle, 2*poll)
	}
	return &pool{start: start, idle: idle, running: map[string]*leased{}}
}

// leased is a process with a count of its users. Its fields are guarded by the owner's mu.
type leased struct {
	process
	owner    *pool
	key      string
	settings map[string]any
	users    int
	stop     *time.Timer
	// written is when its last create, update or delete began.
	written time.Time
}

// lease returns a process, which runs at least until it is released.
func (p *pool) lease(ctx context.Context, settings map[string]any) (*leased, error) {
	data, err := json.Marshal(settings)
	if err != nil {
		return nil, err
	}
	key := string(data)
	found := p.find(key)
	if found != nil {
		return found, nil
	}
	_, err, _ = p.starting.Do(key, func() (any, error) { return nil, p.add(ctx, key, settings) })
	if err != nil {
		return nil, err
	}
	found = p.find(key)
	if found == nil {
		return nil, errors.New("the Terraform process exited right after it started")
	}
	return found, nil
}

// find leases the running process of a configuration, if there is one.
func (p *pool) find(key string) *leased {
	p.mu.Lock()
	defer p.mu.Unlock()
	found := p.running[key]
	if found == nil || found.Exited() {
		return nil
	}
	found.users++
	return found
}

func (p *pool) add(ctx context.Context, key string, settings map[string]any) error {
	// Another caller may have started one since this one looked.
	found := p.find(key)
	if found != nil {
		found.release()
		return nil
	}
	started, err := p.start(ctx, settings)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	l := &leased{process: started, owner: p, key: key, settings: settings}
	l.stop, p.running[key] = time.AfterFunc(p.idle, l.closeIfIdle), l
	return nil
}

// afterWrite is how long a process stays after a write has begun, since more of them tend to follow.
const afterWrite = 30 * time.Second

// hold adds a user to a process that the caller has leased, for a write. It needs a release of its own.
func (l *leased) hold() {
	l.owner.mu.Lock()
	defer l.owner.mu.Unlock()
	l.users++
	l.written = time.Now()
}

// retry runs a call that only reads. If the process dies during it, the call runs once more on a new process.
// The lease that retry returns takes the place of l.
func (l *leased) retry(ctx context.Context, call func(*leased) error) (*leased, error) {
	err := call(l)
	if status.Code(err) != codes.Unavailable {
		return l, err
	}
	slog.Error("the Terraform process has died; starting another", "error", err)
	// Until its end has been noticed, it would be leased again.
	l.Close()
	next, err := l.owner.lease(ctx, l.settings)
	if err != nil {
		return l, err
	}
	l.release()
	return next, call(next)
}

func (l *leased) release() {
	l.owner.mu.Lock()
	defer l.owner.mu.Unlock()
	l.users--
	l.stop.Reset(max(l.owner.idle, afterWrite-time.Since(l.written)))
}

func (l *leased) closeIfIdle() {
	l.owner.mu.Lock()
	idle := l.users == 0
	if idle && l.owner.running[l.key] == l {
		delete(l.owner.running, l.key)
	}
	l.owner.mu.Unlock()
	if idle {
		l.Close()
	}
}
