package snapshot

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"k8s-lab.local/awslab/internal/kube"
)

// The most that one volume may have.
const (
	maxVolumeBytes = 64 << 30
	maxVolumeFiles = 5_000_000
)

// notData are the names at the top of a volume that are neither saved nor replaced: the mark of the last reset, and
// LocalStack's downloads, licence and logs.
var notData = []string{".epoch", "cache", "lib", "logs", "lost+found", "tmp"}

// open reads all of an archive, and fails if any of it is damaged.
func open(ctx context.Context, path string) (*archive, error) {
	a, err := openHeader(path)
	if err != nil {
		return nil, err
	}
	if err := a.verify(ctx); err != nil {
		_ = a.Close()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, broken(path, err)
	}
	return a, nil
}

func (a *archive) verify(ctx context.Context) error {
	if err := a.readObjects(); err != nil {
		return err
	}
	if err := a.verifyNames(); err != nil {
		return fmt.Errorf("%s: %w", headerEntry, err)
	}
	entries := []string{emulatorEntry}
	for i := range a.Volumes {
		entries = append(entries, volumeEntry(i))
	}
	return kube.Each(entries, func(name string) error {
		entry, err := a.entries.Open(name)
		if err != nil {
			return err
		}
		defer entry.Close()
		if err := verifyFiles(ctx, entry); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

func (a *archive) readObjects() error {
	var all []*unstructured.Unstructured
	if err := a.decode(objectsEntry, maxObjects, &all); err != nil {
		return err
	}
	a.objects = set{}
	for _, o := range all {
		if o == nil || o.GetName() == "" || o.GetUID() == "" {
			return errors.New(objectsEntry + ": an object has no name or no UID")
		}
		a.objects[keyOf(o)] = o
	}
	if len(a.objects) != a.Objects {
		return fmt.Errorf("%s has %d objects, and should have %d", objectsEntry, len(a.objects), a.Objects)
	}
	_, err := a.objects.arrange()
	return err
}

// verifyNames fails unless the header has each namespace that is needed, and each volume once.
func (a *archive) verifyNames() error {
	listed := map[string]bool{}
	for _, n := range a.Namespaces {
		if len(validation.IsDNS1123Label(n.Name)) > 0 {
			return fmt.Errorf("%q is not a namespace's name", n.Name)
		}
		listed[n.Name] = true
	}
	for _, name := range namespacesOf(a.objects, a.Volumes) {
		if !listed[name] {
			return fmt.Errorf("it lacks the namespace %q", name)
		}
	}
	seen := map[string]bool{}
	for _, v := range a.Volumes {
		id := v.Namespace + "/" + v.Server
		if len(validation.IsDNS1123Label(v.Server)) > 0 || v.Namespace == "" || v.Size.Sign() <= 0 || seen[id] {
			return fmt.Errorf("the volume of %q has a wrong name or size, or is there twice", id)
		}
		seen[id] = true
	}
	return nil
}

// verifyFiles reads the files of a volume. It fails if one could not be written inside the volume.
func verifyFiles(ctx context.Context, packed io.Reader) error {
	plain, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	files, room := tar.NewReader(plain), int64(maxVolumeBytes)
	var walk walk
	for range maxVolumeFiles {
		file, err := files.Next()
		if errors.Is(err, io.EOF) {
			return verifyEnd(plain)
		}
		if err != nil {
			return err
		}
		if err := walk.next(file); err != nil {
			return err
		}
		room -= file.Size
		if room < 0 {
			return fmt.Errorf("it has more than the limit of %d GiB", maxVolumeBytes>>30)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return fmt.Errorf("it has more than the limit of %d files", maxVolumeFiles)
}

// verifyEnd reads the padding after the last file. The checksums are compared at its end.
func verifyEnd(plain io.Reader) error {
	_, err := io.CopyN(io.Discard, plain, 1<<20)
	if errors.Is(err, io.EOF) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.New("it goes on after its last file")
}

// walk follows the files of a volume. They come in the order of their paths, each after its folder. That shows that
// none is there twice, with no list of them all.
type walk struct {
	last     []string
	inFolder bool
}

func (w *walk) next(file *tar.Header) error {
	name := strings.TrimSuffix(file.Name, "/")
	steps := strings.Split(name, "/")
	// ValidPath wants UTF-8, which the name of a file need not be.
	if !fs.ValidPath(strings.ToValidUTF8(name, "?")) || name == "." || slices.Contains(notData, steps[0]) {
		return fmt.Errorf("the path %q leads out of the volume's data", file.Name)
	}
	if file.Typeflag != tar.TypeReg && file.Typeflag != tar.TypeDir {
		return fmt.Errorf("%q is neither a plain file nor a folder", file.Name)
	}
	folders := w.last
	if len(folders) > 0 && !w.inFolder {
		folders = folders[:len(folders)-1]
	}
	depth := len(steps) - 1
	if depth > len(folders) || !slices.Equal(steps[:depth], folders[:depth]) {
		return fmt.Errorf("%q does not follow its folder %q", file.Name, path.Dir(name))
	}
	if slices.Compare(steps, w.last) <= 0 {
		return fmt.Errorf("%q is there twice, or out of order", file.Name)
	}
	w.last, w.inFolder = steps, file.Typeflag == tar.TypeDir
	return nil
}
