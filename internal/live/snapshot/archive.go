package snapshot

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Format is the version of the archive's layout.
const Format = 1

// An archive is a zip file with these entries, and one for each of the header's volumes.
const (
	headerEntry   = "snapshot.json"
	objectsEntry  = "objects.json"
	emulatorEntry = "emulator.tar.gz"
)

// The most that is read of the entries that are kept in memory.
const (
	maxHeader  = 4 << 20
	maxObjects = 256 << 20
)

func volumeEntry(index int) string { return fmt.Sprintf("volume-%d.tar.gz", index) }

// header says what an archive has, and which labs it suits.
type header struct {
	Format     int       `json:"format"`
	Saved      time.Time `json:"saved"`
	Region     string    `json:"region"`
	Account    string    `json:"account"`
	NamePrefix string    `json:"namePrefix"`
	// Image is the emulator's, and StoreFormat that of its data if it is awslab's stand-in, or else 0.
	Image       string `json:"image"`
	StoreFormat int    `json:"storeFormat"`
	// Stacks has the IDs that the resources' tags may name.
	Stacks     []string    `json:"stacks"`
	Objects    int         `json:"objects"`
	Namespaces []namespace `json:"namespaces"`
	Volumes    []volume    `json:"volumes"`
}

type namespace struct {
	Name   string            `json:"name"`
	Labels map[string]string `json:"labels"`
}

// archive is an open archive.
type archive struct {
	header
	path    string
	size    int64
	entries *zip.ReadCloser
	objects set
}

func (a *archive) Close() error { return a.entries.Close() }

// openHeader opens an archive, and reads nothing but its header.
func openHeader(path string) (*archive, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the snapshot: %w", err)
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file; name an archive of `awslab snapshot save`", path)
	}
	entries, err := zip.OpenReader(path)
	if errors.Is(err, os.ErrPermission) {
		return nil, fmt.Errorf("cannot read the snapshot: %w", err)
	}
	if err != nil {
		return nil, broken(path, err)
	}
	a := &archive{path: path, size: info.Size(), entries: entries}
	if err := a.readHeader(); err != nil {
		_ = a.Close()
		return nil, err
	}
	return a, nil
}

func broken(path string, cause error) error {
	return fmt.Errorf("%s is damaged, or is no snapshot: %w; copy or save it again", path, cause)
}

func (a *archive) readHeader() error {
	// Another format may have other fields.
	var version struct {
		Format int `json:"format"`
	}
	if err := a.decode(headerEntry, maxHeader, &version); err != nil {
		return broken(a.path, err)
	}
	if version.Format > Format {
		return fmt.Errorf("%s has format %d, and this awslab reads format %d; use a newer awslab",
			a.path, version.Format, Format)
	}
	if version.Format != Format {
		return broken(a.path, errors.New(headerEntry+" names no format"))
	}
	if err := a.decode(headerEntry, maxHeader, &a.header); err != nil {
		return broken(a.path, err)
	}
	return nil
}

// decode reads an entry to its end, where the zip reader compares the checksum.
func (a *archive) decode(name string, limit int64, into any) error {
	entry, err := a.entries.Open(name)
	if err != nil {
		return err
	}
	defer entry.Close()
	info, err := entry.Stat()
	if err != nil {
		return err
	}
	if info.Size() < 0 || info.Size() > limit {
		return fmt.Errorf("%s has more than the limit of %d MiB", name, limit>>20)
	}
	data, err := io.ReadAll(entry)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// writer makes an archive under a temporary name, so that a failure leaves an earlier one as it was.
type writer struct {
	path    string
	file    *os.File
	entries *zip.Writer
}

func newWriter(path string) (*writer, error) {
	// Only its owner can read this file. It will have passwords.
	file, err := os.CreateTemp(filepath.Dir(path), ".snapshot-*.partial")
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return &writer{path: path, file: file, entries: zip.NewWriter(file)}, nil
}

// volume starts the entry of a volume, whose data is compressed already.
func (w *writer) volume(name string) (io.Writer, error) {
	return w.entries.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
}

func (w *writer) encode(name string, value any) error {
	entry, err := w.entries.Create(name)
	if err != nil {
		return err
	}
	return json.NewEncoder(entry).Encode(value)
}

// finish adds the header and the objects. It gives the archive its name only if a restore could read it.
func (w *writer) finish(ctx context.Context, h header, objects []*unstructured.Unstructured) error {
	if err := w.encode(headerEntry, h); err != nil {
		return err
	}
	if err := w.encode(objectsEntry, objects); err != nil {
		return err
	}
	if err := w.entries.Close(); err != nil {
		return err
	}
	if err := w.file.Sync(); err != nil {
		return err
	}
	written, err := open(ctx, w.file.Name())
	if err != nil {
		return err
	}
	_ = written.Close()
	return os.Rename(w.file.Name(), w.path)
}

// discard removes the temporary file, if it is still there.
func (w *writer) discard() {
	_ = w.file.Close()
	_ = os.Remove(w.file.Name())
}
