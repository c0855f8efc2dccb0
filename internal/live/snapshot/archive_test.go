package snapshot

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"

	"k8s-lab.local/awslab/internal/lab"
)

// packed is a volume's entry. A file's content is its name, unless its header has a size, which ends the stream.
func packed(t *testing.T, files ...tar.Header) []byte {
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	stream := tar.NewWriter(zipped)
	for _, file := range files {
		content := ""
		if file.Typeflag == 0 && file.Size == 0 && !strings.HasSuffix(file.Name, "/") {
			content, file.Size = file.Name, int64(len(file.Name))
		}
		require.NoError(t, stream.WriteHeader(&file))
		_, err := io.WriteString(stream, content)
		require.NoError(t, err)
	}
	_ = stream.Close()
	require.NoError(t, zipped.Close())
	return data.Bytes()
}

func named(names ...string) (files []tar.Header) {
	for _, name := range names {
		files = append(files, tar.Header{Name: name, Mode: 0o600})
	}
	return files
}

// write saves a bucket, a database and the emulator's data, with an edit of the header.
func write(t *testing.T, path string, edit func(*header)) error {
	w, err := newWriter(path)
	require.NoError(t, err)
	defer w.discard()
	for _, name := range []string{emulatorEntry, volumeEntry(0)} {
		entry, err := w.volume(name)
		require.NoError(t, err)
		_, err = entry.Write(packed(t, named("data/", "data/store")...))
		require.NoError(t, err)
	}
	h := header{
		Format: Format, Region: "us-east-1", Objects: 1, Namespaces: []namespace{{Name: "shop"}},
		Volumes: []volume{{Namespace: "shop", Server: "db", Size: resource.MustParse("1Gi")}},
	}
	edit(&h)
	return w.finish(t.Context(), h, parse(t, bucket("b", "")).sorted())
}

func asItIs(*header) {}

func TestAnArchiveIsPrivateAndAFailedSaveLeavesTheEarlierOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.zip")
	require.NoError(t, write(t, path, asItIs))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	require.Error(t, write(t, path, func(h *header) { h.Region, h.Objects = "eu-west-1", 2 }))
	a, err := open(t.Context(), path)
	require.NoError(t, err)
	defer a.Close()
	assert.Equal(t, "us-east-1", a.Region)
	files, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, files, 1)
}

// contents is all that a restore would read of an archive.
func contents(t *testing.T, path string) ([]any, error) {
	a, err := open(t.Context(), path)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	all := []any{a.header, a.objects}
	for _, name := range []string{emulatorEntry, volumeEntry(0)} {
		entry, err := a.entries.Open(name)
		require.NoError(t, err)
		data, err := io.ReadAll(entry)
		require.NoError(t, err)
		all = append(all, data)
	}
	return all, nil
}

func TestAnyDamagedByteIsRefusedOrMakesNoDifference(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.zip")
	require.NoError(t, write(t, path, asItIs))
	want, err := contents(t, path)
	require.NoError(t, err)
	whole, err := os.ReadFile(path)
	require.NoError(t, err)
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 0x10
		require.NoError(t, os.WriteFile(path, flipped, 0o600))
		if got, err := contents(t, path); err == nil {
			require.Equal(t, want, got, "byte %d", i)
		}
		require.NoError(t, os.WriteFile(path, whole[:i], 0o600))
		_, err := contents(t, path)
		require.ErrorContains(t, err, path+" is damaged", "cut at byte %d", i)
	}
}

func TestAHeaderThatDoesNotFitIsRefused(t *testing.T) {
	for message, edit := range map[string]func(*header){
		"has format 2, and this awslab reads format 1": func(h *header) { h.Format = 2 },
		"names no format":                    func(h *header) { h.Format = 0 },
		"has 1 objects, and should have 3":   func(h *header) { h.Objects = 3 },
		`lacks the namespace "shop"`:         func(h *header) { h.Namespaces = nil },
		`"../x" is not a namespace's name`:   func(h *header) { h.Namespaces[0].Name = "../x" },
		`"shop/../db" has a wrong name`:      func(h *header) { h.Volumes[0].Server = "../db" },
		"is there twice":                     func(h *header) { h.Volumes = append(h.Volumes, h.Volumes[0]) },
		"has more than the limit of 4 MiB":   func(h *header) { h.Image = strings.Repeat("x", maxHeader) },
		"volume-1.tar.gz: file does not exi": func(h *header) { h.Volumes = append(h.Volumes, volume{"shop", "b", h.Volumes[0].Size, nil}) },
	} {
		assert.ErrorContains(t, write(t, filepath.Join(t.TempDir(), "a.zip"), edit), message)
	}
}

func TestOnlyFilesThatCanBeWrittenInsideTheVolumeAreAccepted(t *testing.T) {
	check := func(files ...tar.Header) error { return verifyFiles(t.Context(), bytes.NewReader(packed(t, files...))) }
	require.NoError(t, check(named("a/", "a/b/", "a/b/c", "a/cache", "a-b", "z")...))
	require.NoError(t, check())
	for _, name := range []string{"../x", "/etc/passwd", "a/../../x", "./", "a//b", ".epoch", "cache/licence"} {
		assert.ErrorContains(t, check(named(name)...), "leads out of the volume's data", name)
	}
	for _, kind := range []byte{tar.TypeSymlink, tar.TypeLink, tar.TypeChar, tar.TypeFifo} {
		assert.ErrorContains(t, check(tar.Header{Name: "a", Typeflag: kind, Linkname: "/"}), "neither a plain file")
	}
	assert.ErrorContains(t, check(named("a/b")...), "does not follow its folder")
	assert.ErrorContains(t, check(named("a", "a/b")...), "does not follow its folder")
	assert.ErrorContains(t, check(named("a", "a")...), "is there twice")
	assert.ErrorContains(t, check(tar.Header{Name: "a", Size: maxVolumeBytes + 1}), "more than the limit of 64 GiB")
}

func TestNamedSnapshotsAreListedFoundAndDeleted(t *testing.T) {
	t.Setenv(lab.HomeEnv, t.TempDir())
	_, err := Find("seeded")
	require.ErrorContains(t, err, "make it with `awslab snapshot save seeded`")
	for _, name := range []string{"", "../x", "a/b", ".hidden", "-y", "Seeded", "a\n", strings.Repeat("a", 101)} {
		assert.ErrorContains(t, Delete(name), "is not a snapshot's name", name)
	}

	_, err = lockPath("cluster")
	require.NoError(t, err)
	seeded, err := Path("seeded")
	require.NoError(t, err)
	require.NoError(t, write(t, seeded, asItIs))
	other, err := os.Create(filepath.Join(filepath.Dir(seeded), "other.zip"))
	require.NoError(t, err)
	require.NoError(t, zip.NewWriter(other).Close())
	require.NoError(t, other.Close())
	all, err := List()
	require.NoError(t, err)
	require.Len(t, all, 2)
	assert.Contains(t, all[0].Problem, "is no snapshot")
	assert.Equal(t, Summary{Name: "seeded", Path: seeded, Bytes: all[1].Bytes, Objects: 1, Volumes: 1}, all[1])

	require.ErrorContains(t, Delete("seded"), `did you mean "seeded"?`)
	require.NoError(t, Delete("seeded"))
	assert.NoFileExists(t, seeded)
}
