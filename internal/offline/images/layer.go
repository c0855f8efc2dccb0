package images

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"k8s-lab.local/awslab/internal/run"
)

// layer builds a tar archive. It keeps its first errors for finish.
type layer struct {
	data    bytes.Buffer
	archive *tar.Writer
	has     map[string]bool
	err     error
}

func newLayer() *layer {
	l := &layer{has: map[string]bool{"/": true}}
	l.archive = tar.NewWriter(&l.data)
	return l
}

func (l *layer) add(header tar.Header, data []byte) *layer {
	if l.has[header.Name] {
		return l
	}
	l.has[header.Name] = true
	l.dir(path.Dir(header.Name), 0o755)
	header.Name, header.Size = header.Name[1:], int64(len(data))
	err := l.archive.WriteHeader(&header)
	if err == nil {
		_, err = l.archive.Write(data)
	}
	l.err = errors.Join(l.err, err)
	return l
}

func (l *layer) dir(name string, mode int64) *layer {
	return l.add(tar.Header{Typeflag: tar.TypeDir, Name: name, Mode: mode}, nil)
}

func (l *layer) file(name string, data []byte) *layer {
	return l.add(tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: 0o755}, data)
}

func (l *layer) link(name, target string) *layer {
	return l.add(tar.Header{Typeflag: tar.TypeSymlink, Name: name, Linkname: target, Mode: 0o777}, nil)
}

func (l *layer) read(source string) []byte {
	data, err := os.ReadFile(source)
	l.err = errors.Join(l.err, err)
	return data
}

func (l *layer) tree(name string, source fs.FS) *layer {
	err := fs.WalkDir(source, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(source, file)
		l.file(path.Join(name, file), data)
		return err
	})
	l.err = errors.Join(l.err, err)
	return l
}

// programs copies programs of this machine, with their libraries.
func (l *layer) programs(ctx context.Context, names ...string) *layer {
	for _, name := range names {
		source, err := exec.LookPath(name)
		l.err = errors.Join(l.err, err)
		if err == nil {
			l.file("/bin/"+name, l.read(source)).libraries(ctx, source)
		}
	}
	return l
}

var library = regexp.MustCompile(`(/\S+) \(0x`)

func (l *layer) libraries(ctx context.Context, program string) *layer {
	// A static program makes ldd fail, and needs nothing.
	listing, _ := run.Output(ctx, "ldd", program)
	for _, match := range library.FindAllStringSubmatch(listing, -1) {
		if l.has[match[1]] {
			continue
		}
		l.file(match[1], l.read(match[1]))
		if path.Base(match[1]) != "libc.so.6" {
			continue
		}
		// conda-forge's programs bring every library but these files of the C library.
		for _, name := range []string{
			"libm.so.6", "libdl.so.2", "libpthread.so.0", "libresolv.so.2", "librt.so.1", "libutil.so.1",
		} {
			sibling := filepath.Join(filepath.Dir(match[1]), name)
			l.file(sibling, l.read(sibling))
		}
	}
	return l
}

func (l *layer) finish() (v1.Layer, error) {
	if err := errors.Join(l.err, l.archive.Close()); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(l.data.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithCompressedCaching)
}
