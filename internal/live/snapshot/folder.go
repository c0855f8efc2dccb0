package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/internal/suggest"
)

const extension = ".zip"

// Some file systems ignore case, so a name has none.
var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,99}$`)

// Folder has the named snapshots. It is beside the labs' folders, so they outlive a lab, and serve any.
func Folder() (string, error) {
	home, err := lab.Home()
	// No stack's name starts with a dot.
	return filepath.Join(home, ".snapshots"), err
}

func lockPath(clusterID string) (string, error) {
	folder, err := Folder()
	if err != nil {
		return "", err
	}
	return filepath.Join(folder, "."+clusterID+".lock"), os.MkdirAll(folder, 0o700)
}

// Path is the archive of a named snapshot, which need not exist.
func Path(name string) (string, error) {
	if !validName.MatchString(name) {
		return "", fmt.Errorf("%q is not a snapshot's name; write up to 100 small letters, digits, dots, hyphens and "+
			"underscores, such as seeded, or name an archive with --file", name)
	}
	folder, err := Folder()
	return filepath.Join(folder, name+extension), err
}

// Find is Path for a snapshot that must exist.
func Find(name string) (string, error) {
	path, err := Path(name)
	if err != nil {
		return "", err
	}
	_, err = os.Stat(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return path, err
	}
	known, err := Names()
	if err != nil {
		return "", err
	}
	if len(known) == 0 {
		return "", fmt.Errorf("there is no snapshot %q; make it with `awslab snapshot save %[1]s`", name)
	}
	return "", fmt.Errorf("there is no snapshot %q; %s", name, suggest.Hint(name, known))
}

// Names lists the named snapshots, in order.
func Names() (names []string, _ error) {
	folder, err := Folder()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		name, isArchive := strings.CutSuffix(entry.Name(), extension)
		if isArchive && validName.MatchString(name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// Summary describes a named snapshot.
type Summary struct {
	Name  string    `json:"name"`
	Path  string    `json:"path"`
	Bytes int64     `json:"bytes"`
	Saved time.Time `json:"saved,omitzero"`
	// Objects counts parts too, and Volumes those of databases and caches.
	Objects int `json:"objects"`
	Volumes int `json:"volumes"`
	// Problem says why the archive cannot be read.
	Problem string `json:"problem,omitempty"`
}

// List describes the named snapshots. It reads only their headers.
func List() ([]Summary, error) {
	names, err := Names()
	if err != nil {
		return nil, err
	}
	all := []Summary{}
	for _, name := range names {
		path, err := Path(name)
		if err != nil {
			return nil, err
		}
		all = append(all, summarize(name, path))
	}
	return all, nil
}

func summarize(name, path string) Summary {
	a, err := openHeader(path)
	if err != nil {
		return Summary{Name: name, Path: path, Problem: err.Error()}
	}
	defer a.Close()
	return Summary{
		Name: name, Path: path, Bytes: a.size, Saved: a.Saved, Objects: a.Objects, Volumes: len(a.Volumes),
	}
}

// Delete removes a named snapshot.
func Delete(name string) error {
	path, err := Find(name)
	if err != nil {
		return err
	}
	return os.Remove(path)
}
