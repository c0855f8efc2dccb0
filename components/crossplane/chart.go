package crossplane

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/components/arg"
	"k8s-lab.local/awslab/components/internal/download"
	"k8s-lab.local/awslab/internal/versions"
)

// chartFile is where Helm reads the checked chart. The path goes into the stack's state, so it is the
// same for every machine and user, whatever TMPDIR is.
const chartFile = "/tmp/awslab-crossplane-" + versions.Crossplane + ".tgz"

// maxChartSize bounds what an archive may unpack to.
const maxChartSize = 16 << 20

// unsummed are the chart's files that Helm does not render. Packaging rewrites Chart.yaml.
var unsummed = []string{"Chart.yaml", "LICENSE", "README.md", "README.md.gotmpl", ".helmignore", ".gitignore"}

// chartYAML takes the place of the archive's own, which the sum does not cover although it selects the image's tag.
const chartYAML = "apiVersion: v1\nname: crossplane\nversion: " + versions.Crossplane +
	"\nappVersion: " + versions.Crossplane + "\n"

// chart has a chart's files, by their paths in it.
type chart map[string][]byte

// checkedChart writes an archive of the pinned chart that has only checked files, and returns its path.
// That is file, unless another user of this machine holds that name.
func checkedChart(ctx context.Context, repository, file string) (string, error) {
	// A restart of this machine may empty /tmp, and a lab must start again with no network.
	kept := download.Kept(filepath.Base(file))
	files, err := readChart(ctx, file)
	if err != nil {
		files, err = readChart(ctx, kept)
	}
	if err != nil {
		files, err = readChart(ctx, repository+"/crossplane-"+versions.Crossplane+".tgz")
	}
	if err != nil {
		return "", arg.Errorf("cannot verify Crossplane's chart: %w; set %s to a copy that you trust", err, arg.Chart)
	}
	files["Chart.yaml"] = []byte(chartYAML)
	keepErr := files.write(kept)
	// Writing it anew makes the file this user's, so that nobody else can change it before Helm reads it.
	if files.write(file) == nil {
		return file, nil
	}
	if keepErr != nil {
		return "", fmt.Errorf("cannot keep Crossplane's chart: %w", keepErr)
	}
	return kept, nil
}

// readChart returns the files of an archive, if they are those of Crossplane's source.
func readChart(ctx context.Context, source string) (chart, error) {
	data, err := download.Read(ctx, source)
	if err != nil {
		return nil, err
	}
	files, err := unpack(data)
	if err != nil {
		return nil, err
	}
	return files, download.Verify(source, files.sum(), versions.CrossplaneChartSum)
}

func unpack(archive []byte) (chart, error) {
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	files := chart{}
	entries := tar.NewReader(io.LimitReader(plain, maxChartSize))
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		_, name, _ := strings.Cut(header.Name, "/")
		if header.Typeflag == tar.TypeDir || slices.Contains(unsummed, name) {
			continue
		}
		files[name], err = io.ReadAll(entries)
		if err != nil {
			return nil, err
		}
	}
}

// sum is the SHA-256 of the sorted lines "<path> <SHA-256>". Unlike that of an archive,
// it can be checked against the source.
func (c chart) sum() []byte {
	var lines []string
	for name, content := range c {
		lines = append(lines, fmt.Sprintf("%s %x\n", name, sha256.Sum256(content)))
	}
	slices.Sort(lines)
	sum := sha256.Sum256([]byte(strings.Join(lines, "")))
	return sum[:]
}

func (c chart) pack(w io.Writer) error {
	packed := gzip.NewWriter(w)
	archive := tar.NewWriter(packed)
	for _, name := range slices.Sorted(maps.Keys(c)) {
		header := &tar.Header{Name: "crossplane/" + name, Mode: 0o644, Size: int64(len(c[name]))}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(c[name]); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return packed.Close()
}

// write replaces a file in one step, since another update may be reading it.
func (c chart) write(file string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	next, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file))
	if err != nil {
		return err
	}
	defer os.Remove(next.Name())
	err = c.pack(next)
	if err := errors.Join(err, next.Close()); err != nil {
		return err
	}
	return os.Rename(next.Name(), file)
}
