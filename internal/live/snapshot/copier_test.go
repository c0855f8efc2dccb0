package snapshot

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// script runs the copier's command on a folder of this machine.
func script(t *testing.T, verb, folder string, in []byte) (out []byte, complaint string) {
	command := copierCommand(verb)
	if _, err := exec.LookPath(command[0]); err != nil {
		t.Skip("this needs python3")
	}
	command[slices.Index(command, copierMount)] = folder
	var stderr strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(in), &stderr
	out, err := cmd.Output()
	require.Equal(t, err != nil, stderr.Len() > 0, "%v: %s", err, &stderr)
	return out, stderr.String()
}

func folderWith(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	return folder
}

func filesIn(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		files[strings.TrimPrefix(path, folder+"/")] = string(content)
		return err
	}))
	return files
}

func TestAVolumeGetsTheSavedDataAndKeepsWhatIsNotData(t *testing.T) {
	long := strings.Repeat("long/", 40) + "größe ü"
	from := folderWith(t, map[string]string{
		"persisted/store": "saved", "persisted-b": "", "persisted/a b/cache": "inner", long: "x",
		"cache/license.json": "the token's licence", ".epoch": "theirs",
	})
	require.NoError(t, os.Mkdir(filepath.Join(from, "empty"), 0o750))
	require.NoError(t, os.Link(filepath.Join(from, "persisted/store"), filepath.Join(from, "linked")))
	data, complaint := script(t, "pack", from, nil)
	require.Empty(t, complaint)
	require.NoError(t, verifyFiles(t.Context(), bytes.NewReader(data)))

	to := folderWith(t, map[string]string{"persisted/journal.9": "later", "other": "later", ".epoch": "ours"})
	_, complaint = script(t, "unpack", to, data)
	require.Empty(t, complaint)
	assert.Equal(t, map[string]string{
		"persisted/store": "saved", "linked": "saved", "persisted-b": "", "persisted/a b/cache": "inner", long: "x",
		".epoch": "ours",
	}, filesIn(t, to))
	info, err := os.Stat(filepath.Join(to, "empty"))
	require.NoError(t, err)
	assert.Equal(t, fs.ModeDir|0o750, info.Mode())

	_, complaint = script(t, "unpack", to, data[:len(data)-4])
	assert.Contains(t, complaint, "ended before the end-of-stream marker")
}

func TestALinkInAVolumeIsNotFollowed(t *testing.T) {
	from := t.TempDir()
	require.NoError(t, os.Symlink(folderWith(t, map[string]string{"secret": "x"}), filepath.Join(from, "link")))
	_, complaint := script(t, "pack", from, nil)
	assert.Contains(t, complaint, "'link' is neither a plain file nor a folder")
}

func TestTheStandInTellsItsStoreFormat(t *testing.T) {
	out, _ := script(t, "store-format", folderWith(t, map[string]string{"awslab_emulator.py": "STORE_FORMAT = 7"}), nil)
	assert.Equal(t, "0\n", string(out))

	source, err := filepath.Abs("../../offline/emulator")
	require.NoError(t, err)
	t.Setenv("PYTHONPATH", source)
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
	out, _ = script(t, "store-format", t.TempDir(), nil)
	assert.Regexp(t, `^[3-9]\n$`, string(out))
}
