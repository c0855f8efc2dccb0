package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s-lab.local/awslab/internal/lab/archive"
	"k8s-lab.local/awslab/internal/versions"
)

// machine decides where Crossplane and each function run, and starts them.
type machine struct {
	mu     sync.Mutex
	closed bool
	// dir holds sockets and unpacked packages.
	dir string
	// undo ends what was started, last first.
	undo []func()

	// loaded has the functions of the package files, by their names.
	loaded map[string]archive.Image
	// containers is nil until an engine is looked for, and has no command if there is none.
	containers *containers
	// crossplane is the command that reconciles, and inContainer is true if that starts a container.
	crossplane  []string
	inContainer bool
	failure     error
	started     map[Function]started
}

// started is the address of a function, or why it has none.
type started struct {
	address string
	err     error
}

// prepare returns the command that reconciles, and the address at which that finds each function.
func (m *machine) prepare(
	ctx context.Context, means Means, functions map[string]Function,
) (command []string, addresses map[string]string, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil, nil, context.Canceled
	}
	if m.started == nil {
		m.started = map[Function]started{}
		m.failure = m.open(ctx, means)
	}
	if m.failure != nil {
		return nil, nil, m.failure
	}
	addresses = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		f := functions[name]
		if _, tried := m.started[f]; !tried {
			address, err := m.start(ctx, means, f)
			m.started[f] = started{address, err}
		}
		if m.started[f].err != nil {
			return nil, nil, m.started[f].err
		}
		addresses[name] = m.started[f].address
	}
	// Crossplane comes last, so that nobody waits for its build only to hear that a function cannot run.
	if m.crossplane == nil {
		m.crossplane, m.failure = m.crossplaneCommand(ctx, means)
	}
	return m.crossplane, addresses, m.failure
}

// open reads the package files, and puts Crossplane in a container if that saves building it.
func (m *machine) open(ctx context.Context, means Means) (err error) {
	m.dir, err = os.MkdirTemp("", "awslab-")
	if err != nil {
		return err
	}
	m.undo = append(m.undo, func() { _ = os.RemoveAll(m.dir) })
	m.inContainer = !means.built(Crossplane) && m.hasEngine(ctx, means)
	m.loaded = map[string]archive.Image{}
	for _, file := range means.Files {
		images, err := archive.Read(file, m.dir, versions.Provider)
		if err != nil {
			return fmt.Errorf("--load: %w", err)
		}
		images = slices.DeleteFunc(images, func(image archive.Image) bool { return image.Kind != "Function" })
		if len(images) == 0 {
			return fmt.Errorf("--load: %s holds no function's package; make one with `crossplane xpkg build`", file)
		}
		for _, image := range images {
			m.loaded[image.Package] = image
		}
	}
	return nil
}

func (means Means) built(name string) bool { return means.Built == nil || means.Built(name) }

func (m *machine) hasEngine(ctx context.Context, means Means) bool {
	if m.containers == nil {
		m.containers = &containers{}
		if means.Containers != nil {
			m.containers.command = means.Containers(ctx)
		}
		m.undo = append(m.undo, m.containers.close)
	}
	return m.containers.command != ""
}

func (m *machine) crossplaneCommand(ctx context.Context, means Means) ([]string, error) {
	arguments := []string{"internal", "render", "--timeout=30s"}
	if m.inContainer {
		image := versions.Mirrored(means.Mirror, versions.CrossplaneImage+":v"+versions.Crossplane)
		command, err := m.containers.oneShot(ctx, image)
		return slices.Concat(command, arguments), err
	}
	program, err := means.Programs(ctx, Crossplane)
	return append([]string{program}, arguments...), err
}

// start takes the first way that there is to run a function, and returns its address.
func (m *machine) start(ctx context.Context, means Means, f Function) (string, error) {
	if f.Address != "" {
		return m.reach(ctx, f)
	}
	if image, ok := m.loaded[f.Name]; ok && m.hasEngine(ctx, means) {
		return m.containers.startLoaded(ctx, image.Content, m.dir, m.inContainer)
	} else if ok {
		return m.startUnpacked(ctx, f, image.Content)
	}
	pinned := ""
	if version := versions.Functions[f.Name]; version != "" {
		pinned = versions.PackageSource + f.Name + ":" + version
	}
	source := cmp.Or(f.Source, pinned)
	isPinned := pinned != "" && strings.HasSuffix(source, ":"+versions.Functions[f.Name])
	switch {
	case isPinned && means.built(f.Name) && !m.inContainer:
	case source != "" && m.hasEngine(ctx, means):
		return m.containers.start(ctx, versions.Mirrored(means.Mirror, source), m.inContainer)
	case source == "":
		return "", fmt.Errorf("no Function in these files or in the stack says what package %s is; add one to the "+
			"paths, or name its package file with --load", f.Name)
	case pinned == "":
		return "", fmt.Errorf("this machine has no way to run %s; start Docker, name its package file with --load, or run "+
			"it yourself and give its Function the annotation %s: Development", source, RuntimeAnnotation)
	case !isPinned && means.Say != nil:
		means.Say(fmt.Sprintf("! with no Docker, %s runs at %s in place of %s", f.Name, versions.Functions[f.Name], source))
	}
	program, err := means.Programs(ctx, f.Name)
	if err != nil {
		return "", err
	}
	return m.startProgram(ctx, f, program)
}

// The annotations by which a Function tells Crossplane's CLI that its user runs it, and where.
const (
	RuntimeAnnotation = "render.crossplane.io/runtime"
	targetAnnotation  = "render.crossplane.io/runtime-development-target"
)

// AddressIn returns the address that a Function's annotations give, or "".
func AddressIn(annotations map[string]string) string {
	if annotations[RuntimeAnnotation] != "Development" {
		return ""
	}
	return cmp.Or(annotations[targetAnnotation], "localhost:"+functionPort)
}

// reach checks that the user's own function listens, since Crossplane would wait for it in silence.
func (m *machine) reach(ctx context.Context, f Function) (string, error) {
	network, address := "tcp", strings.TrimPrefix(f.Address, "dns:///")
	if socket, isSocket := strings.CutPrefix(address, "unix://"); isSocket {
		network, address = "unix", socket
	}
	if err := dial(ctx, network, address); err != nil {
		return "", fmt.Errorf("the Function for %s has the annotation %s: Development, and nothing listens at %s; start "+
			"it there with --insecure, or remove the annotation", f.Name, RuntimeAnnotation, f.Address)
	}
	host, port, _ := net.SplitHostPort(address)
	if m.inContainer && (host == "localhost" || net.ParseIP(host).IsLoopback()) {
		return net.JoinHostPort(hostFromContainer, port), nil
	}
	return f.Address, nil
}

func dial(ctx context.Context, network, address string) error {
	connection, err := (&net.Dialer{Timeout: 3 * time.Second}).DialContext(ctx, network, address)
	if err != nil {
		return err
	}
	return connection.Close()
}

func (m *machine) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, undo := range slices.Backward(m.undo) {
		undo()
	}
	m.closed, m.undo = true, nil
}
