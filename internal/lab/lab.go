// Package lab is the folder in which awslab keeps what it knows of one stack.
package lab

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gofrs/flock"
)

// HomeEnv names the variable that moves every lab's folder.
const HomeEnv = "AWSLAB_HOME"

// Format is the version of the folder's layout.
const Format = 1

// Record is the content of lab.json.
type Record struct {
	Format int `json:"format"`
	// Cluster is kind, embedded or existing. It is empty until the first `up`.
	Cluster string `json:"cluster"`
	// ClusterID is the UID of that cluster's kube-system namespace.
	ClusterID string `json:"clusterId,omitempty"`
	// GitOpsDir is the local repository that is served to the cluster.
	GitOpsDir string `json:"gitopsDir,omitempty"`
	// Runtime is the container runtime of a kind cluster, and Rootless whether it runs without root.
	Runtime  string `json:"engine,omitempty"`
	Rootless bool   `json:"rootless,omitempty"`
	// Loaded lists what `up --load` has put into the folder.
	Loaded []Image `json:"loaded,omitempty"`
	// OnlyServices is set while the lab has just these services and no catalog, because a test has made it.
	OnlyServices []string `json:"onlyServices,omitempty"`
	// Growing is true from when an update begins to install the rest of such a lab until one has succeeded.
	Growing bool `json:"growing,omitempty"`
}

// Serves reports whether the lab is whole, or has all of some services. Nil stands for the whole lab.
func (r Record) Serves(services []string) bool {
	if r.OnlyServices == nil {
		return !r.Growing
	}
	lacks := func(service string) bool { return !slices.Contains(r.OnlyServices, service) }
	return services != nil && !slices.ContainsFunc(services, lacks)
}

// Image is a loaded image or Crossplane package.
type Image struct {
	// Name is the name and tag that it is served under.
	Name   string `json:"name"`
	Digest string `json:"digest"`
	// Kind is Provider or Function for a package, and Package the name in its metadata.
	Kind    string `json:"kind,omitempty"`
	Package string `json:"package,omitempty"`
	// File is where it came from, for messages.
	File string `json:"file"`
}

// Lab is one stack's folder, which need not exist yet.
type Lab struct {
	Record
	Stack, Dir string
}

// Home is the folder of all labs.
func Home() (string, error) {
	home := os.Getenv(HomeEnv)
	if home != "" {
		return filepath.Abs(home)
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("cannot find a place for the lab: %w; set %s", err, HomeEnv)
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(user, ".local", "state")), "awslab"), nil
}

// CacheDir is the folder of what all labs share and can get again.
func CacheDir() string {
	cache, _ := os.UserCacheDir()
	return filepath.Join(cmp.Or(cache, os.TempDir()), "awslab")
}

var stackName = regexp.MustCompile(`^\w[\w.-]{0,99}$`)

// Open reads a stack's record, and changes nothing.
func Open(stack string) (*Lab, error) {
	if !stackName.MatchString(stack) {
		return nil, fmt.Errorf("--stack: %q is not a stack's name; "+
			"write letters, digits, dots, hyphens and underscores, such as lab", stack)
	}
	home, err := Home()
	if err != nil {
		return nil, err
	}
	l := &Lab{Stack: stack, Dir: filepath.Join(home, stack)}
	return l, l.read()
}

func (l *Lab) read() error {
	l.Record = Record{Format: Format}
	file := l.Path("lab.json")
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		// `down` removes this folder, so it must never be someone else's.
		entries, _ := os.ReadDir(l.Dir)
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != "lab.json.new" }) {
			return fmt.Errorf("%s is not empty and is not a lab; move it away, or set %s to another folder", l.Dir, HomeEnv)
		}
		return nil
	}
	if err == nil {
		err = json.Unmarshal(data, &l.Record)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w; it is left as it is, so repair or restore it", file, err)
	}
	if l.Format != Format {
		return fmt.Errorf("%s has format %d, and this awslab reads format %d; use a newer awslab", file, l.Format, Format)
	}
	return nil
}

// Exists reports whether `up` has begun to make the lab.
func (l *Lab) Exists() bool { return l.Cluster != "" }

// Path names a file in the folder.
func (l *Lab) Path(names ...string) string {
	return filepath.Join(append([]string{l.Dir}, names...)...)
}

// Kubeconfig is the path of the lab's kubeconfig.
func (l *Lab) Kubeconfig() string { return l.Path("kubeconfig") }

// ClusterFile is the path of the config values that describe a cluster of ours.
func (l *Lab) ClusterFile() string { return l.Path("cluster.yaml") }

// Images is the folder of the loaded images, an OCI layout.
func (l *Lab) Images() string { return l.Path("images") }

// Others lists the other labs of the same home.
func (l *Lab) Others() (others []*Lab) {
	entries, _ := os.ReadDir(filepath.Dir(l.Dir))
	for _, entry := range entries {
		other, err := Open(entry.Name())
		if err == nil && other.Exists() && other.Stack != l.Stack {
			others = append(others, other)
		}
	}
	return others
}

// Lock keeps other commands out until unlock is called or the process dies.
func (l *Lab) Lock() (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(l.Dir), 0o700); err != nil {
		return nil, err
	}
	// No stack's name starts with a dot.
	lock := flock.New(filepath.Join(filepath.Dir(l.Dir), "."+l.Stack+".lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fmt.Errorf("another awslab command is changing stack %s; wait for it to end, then try again", l.Stack)
	}
	unlock = func() { _ = lock.Unlock() }
	if err := l.read(); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// Save writes the record.
func (l *Lab) Save() error { return WriteJSON(l.Path("lab.json"), l.Record) }

// Remove deletes the folder, the record last, so that it can be tried again.
func (l *Lab) Remove() error {
	entries, _ := os.ReadDir(l.Dir)
	for _, entry := range entries {
		if entry.Name() == "lab.json" {
			continue
		}
		if err := os.RemoveAll(l.Path(entry.Name())); err != nil {
			return err
		}
	}
	return os.RemoveAll(l.Dir)
}

// WriteFile replaces a private file in one step.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// ReadJSON decodes a file of WriteJSON's.
func ReadJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// WriteJSON is WriteFile for a value.
func WriteJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return WriteFile(path, append(data, '\n'))
}
