package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"k8s-lab.local/awslab/internal/lab"
)

// fileSize is the size at which the file of a Folder takes the place of the one before it.
const fileSize = 4 << 20

// Folder keeps the latest calls that passed the gateways on this machine, one to a line, in two files.
// Several processes may add to it.
type Folder string

// FolderOf is the folder of a cluster. It is not in a lab's own, which a stack made by `pulumi up` lacks.
func FolderOf(clusterID string) Folder {
	return Folder(filepath.Join(lab.CacheDir(), "trace", "cluster-"+filepath.Base(clusterID)))
}

func (f Folder) current() string { return filepath.Join(string(f), "calls.jsonl") }
func (f Folder) earlier() string { return filepath.Join(string(f), "earlier.jsonl") }

// Remove deletes all the calls.
func (f Folder) Remove() error { return os.RemoveAll(string(f)) }

// Add keeps a call.
func (f Folder) Add(call Call) error {
	line, err := json.Marshal(call)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(f.current(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(append(line, '\n')); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil || size < fileSize {
		return err
	}
	return f.rotate()
}

func (f Folder) rotate() error {
	lock := flock.New(filepath.Join(string(f), "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	// Another process may have been first.
	info, err := os.Stat(f.current())
	if errors.Is(err, fs.ErrNotExist) || (err == nil && info.Size() < fileSize) {
		return nil
	}
	return os.Rename(f.current(), f.earlier())
}

// Reader gives each call of a Folder once.
type Reader struct {
	Folder Folder
	// read has how far each file has been read. Files are renamed, so each goes by its start, which has a time.
	read map[string]int64
}

// Next returns the calls that have been added since it was last called.
func (r *Reader) Next() (calls []Call, _ error) {
	read := map[string]int64{}
	for _, path := range []string{r.Folder.earlier(), r.Folder.current()} {
		start, lines, err := r.newLines(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		read[start] = r.read[start] + int64(len(lines))
		for line := range bytes.Lines(lines) {
			var call Call
			// A full disk can tear a line.
			if json.Unmarshal(line, &call) == nil {
				calls = append(calls, call)
			}
		}
	}
	r.read = read
	return calls, nil
}

// newLines returns the start of a file, and its whole lines that have not been read.
func (r *Reader) newLines(path string) (start string, lines []byte, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	first, err := io.ReadAll(io.LimitReader(file, 64))
	if err != nil {
		return "", nil, err
	}
	start = string(first)
	if _, err := file.Seek(r.read[start], io.SeekStart); err != nil {
		return "", nil, err
	}
	data, err := io.ReadAll(file)
	return start, data[:bytes.LastIndexByte(data, '\n')+1], err
}
