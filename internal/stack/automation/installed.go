package automation

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s-lab.local/awslab/internal/lab"
	"k8s-lab.local/awslab/platform/config"
)

// installation is the content of installed.json: what Pulumi's history does not say of the last `awslab up`.
type installation struct {
	// Update names that update's entry in the history.
	Update string `json:"update"`
	// Dir is the folder that the config's relative paths start in.
	Dir string `json:"dir"`
	// NoStackFile is true if the config was only the project's.
	NoStackFile bool `json:"noStackFile,omitempty"`
}

// OrInstalled returns the file if it exists, and otherwise the config that the lab was installed with.
// That comes from Pulumi's history, which also has a bare `pulumi up`, and has no preview.
func (f File) OrInstalled(l *lab.Lab) (File, error) {
	if f.Path != "" || !l.Exists() {
		return f, nil
	}
	copied, err := readWorkingCopy(l)
	if err != nil {
		return f, err
	}
	last, err := lastUpdate(l)
	if err != nil {
		return f, err
	}
	was, err := readInstallation(l, copied)
	if err != nil {
		return f, err
	}
	if last.name == "" {
		return f.orWorkingCopy(copied, was), nil
	}
	if len(last.Config) == 0 || f.isProjectOf(was) {
		return f, nil
	}

	// The program keeps a lab's secrets from its state.
	dropEncrypted(last.Config)
	catalog, _ := last.Config[config.Namespace+":catalog"].(map[string]any)
	if catalog["enginesDir"] != nil && was.Update == last.name {
		catalog["enginesDir"] = l.Path("engines")
	}
	sections := map[string]any{"config": last.Config}
	if copied.Path != "" {
		// These open the state.
		settings, err := copied.settings()
		if err != nil {
			return f, fmt.Errorf("cannot read %s: %w", copied.Path, err)
		}
		sections["encryptionsalt"], sections["encryptedkey"] = settings.EncryptionSalt, settings.EncryptedKey
		sections["secretsprovider"] = settings.SecretsProvider
	}
	data, err := json.MarshalIndent(sections, "", "  ")
	return f.remembered(data, Project{}, was), err
}

// orWorkingCopy is OrInstalled for a lab whose first update never ended.
func (f File) orWorkingCopy(copied File, was installation) File {
	if copied.Layer().Empty() || copied.Layer().Has("aws") || f.isProjectOf(was) {
		return f
	}
	return f.remembered(copied.Data, copied.Project, was)
}

func (f File) remembered(data []byte, project Project, was installation) File {
	f.Data, f.Project, f.Remembered, f.was = data, project, true, was
	if exists(was.Dir) {
		f.Dir = was.Dir
	}
	return f
}

// isProjectOf reports whether this folder's Pulumi.yaml is where the lab had all its config from.
func (f File) isProjectOf(was installation) bool {
	inside, err := filepath.Rel(f.Project.Dir, was.Dir)
	return was.NoStackFile && f.Project.Path != "" && err == nil && filepath.IsLocal(inside)
}

// historyEntry is an entry of Pulumi's history.
type historyEntry struct {
	name   string
	Kind   string         `json:"kind"`
	Result string         `json:"result"`
	Config map[string]any `json:"config"`
}

// lastUpdate returns the last update that succeeded, else the last that failed, else one with no name.
func lastUpdate(l *lab.Lab) (last historyEntry, _ error) {
	dir := l.Path("state", ".pulumi", "history", config.Namespace, l.Stack)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return last, err
	}
	// Their names have the time.
	for _, entry := range slices.Backward(entries) {
		if !strings.HasSuffix(entry.Name(), ".history.json") {
			continue
		}
		u := historyEntry{name: entry.Name()}
		if err := readInstalled(filepath.Join(dir, u.name), &u); err != nil {
			return last, err
		}
		switch {
		case u.Kind != "update":
		case u.Result == "succeeded":
			return u, nil
		case last.name == "":
			last = u
		}
	}
	return last, nil
}

func readInstalled(file string, into any) error {
	if err := lab.ReadJSON(file, into); err != nil {
		return fmt.Errorf("cannot read what the lab was installed with from %s: %w; run this where its stack file is",
			file, err)
	}
	return nil
}

func dropEncrypted(values map[string]any) {
	for key, value := range values {
		inner, _ := value.(map[string]any)
		_, encrypted := inner["secure"].(string)
		if encrypted && len(inner) == 1 {
			delete(values, key)
		}
		dropEncrypted(inner)
	}
}

// readWorkingCopy returns the files that Pulumi was last given. Their paths are empty if there are none.
func readWorkingCopy(l *lab.Lab) (f File, err error) {
	f = File{Stack: l.Stack, Project: Project{Dir: l.Path("work")}}
	f.Path, f.Data, err = readEither(l.Dir, l.Path("work"), "Pulumi."+l.Stack)
	if err != nil {
		return f, err
	}
	f.Project.Path, f.Project.Data, err = readEither(l.Dir, l.Path("work"), "Pulumi")
	return f, err
}

// readInstallation reads installed.json. In a lab that has none, the working copy says nearly as much.
func readInstallation(l *lab.Lab, copied File) (was installation, _ error) {
	err := readInstalled(l.Path("installed.json"), &was)
	if !errors.Is(err, fs.ErrNotExist) {
		return was, err
	}
	project, err := copied.Project.parse()
	if err != nil {
		return was, fmt.Errorf("cannot read %s: %w", l.Path(copied.Project.Path), err)
	}
	return installation{Dir: project.Main, NoStackFile: config.Parse(copied.Path, copied.Data).Empty()}, nil
}

// Remember records what OrInstalled needs, after an update of a lab with this file has succeeded.
func (f File) Remember(l *lab.Lab, cfg *config.Config) error {
	last, err := lastUpdate(l)
	if err != nil {
		return err
	}
	now := installation{Dir: f.Dir, NoStackFile: f.Path == ""}
	if f.Remembered {
		now = f.was
	}
	now.Update = last.name
	// The project's folder may go, or be on another branch when the lab is next used.
	engines := cfg.EngineFiles()
	for name, data := range engines {
		if err := lab.WriteFile(l.Path("engines", name), data); err != nil {
			return err
		}
	}
	kept, _ := os.ReadDir(l.Path("engines"))
	for _, file := range kept {
		if engines[file.Name()] == nil {
			if err := os.Remove(l.Path("engines", file.Name())); err != nil {
				return err
			}
		}
	}
	return lab.WriteJSON(l.Path("installed.json"), now)
}
