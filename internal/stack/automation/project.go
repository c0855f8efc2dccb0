package automation

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"k8s-lab.local/awslab/internal/yamlsafe"
	"k8s-lab.local/awslab/platform/config"
)

// Project is the user's Pulumi.yaml, which need not exist.
type Project struct {
	// Path is for messages, and is empty if there is no such file. Dir is its folder.
	Path, Dir string
	Data      []byte
}

// projectFile has the sections of a Pulumi.yaml that count for `awslab` as they do for a bare `pulumi`.
type projectFile struct {
	Name           string    `yaml:"name"`
	Runtime        any       `yaml:"runtime"`
	Main           string    `yaml:"main"`
	StackConfigDir string    `yaml:"stackConfigDir,omitempty"`
	Config         yaml.Node `yaml:"config,omitempty"`
	Options        yaml.Node `yaml:"options,omitempty"`
	Backend        struct {
		URL string `yaml:"url,omitempty"`
	} `yaml:"backend,omitempty"`
}

// readEither reads <stem>.yaml or <stem>.yml in dir. The path is relative to here, and empty if there is neither.
func readEither(here, dir, stem string) (path string, data []byte, err error) {
	for _, suffix := range []string{".yaml", ".yml"} {
		path, _ = filepath.Rel(here, filepath.Join(dir, stem+suffix))
		if data, err = yamlsafe.ReadFile(filepath.Join(dir, stem+suffix)); !errors.Is(err, fs.ErrNotExist) {
			return path, data, err
		}
	}
	return "", nil, nil
}

// FindProject looks for a Pulumi.yaml in dir and above it. Its Path is relative to here.
func FindProject(here, dir string) (p Project, err error) {
	for p.Dir = dir; ; p.Dir = filepath.Dir(p.Dir) {
		if p.Path, p.Data, err = readEither(here, p.Dir, "Pulumi"); err != nil || p.Path != "" {
			return p, err
		}
		if p.Dir == filepath.Dir(p.Dir) {
			return Project{}, nil
		}
	}
}

func (p Project) parse() (file projectFile, _ error) {
	err := new(yamlsafe.Budget).Text(p.Data)
	if err == nil {
		err = yaml.Unmarshal(p.Data, &file)
	}
	if err != nil {
		line, message := yamlsafe.Explain(err)
		return file, fmt.Errorf("%s:%d: %s", p.Path, max(line, 1), message)
	}
	return file, nil
}

// inline is the Pulumi.yaml of the folder that the Automation API works in.
func (p Project) inline(main string) ([]byte, error) {
	file, err := p.parse()
	if err != nil {
		return nil, err
	}
	var kept []*yaml.Node
	for pair := range slices.Chunk(file.Config.Content, 2) {
		// A key with no namespace is the project's own, and that may be another program.
		if file.Name == config.Namespace || strings.HasPrefix(pair[0].Value, config.Namespace+":") {
			kept = append(kept, pair...)
		}
	}
	if file.Config.Content = kept; kept == nil {
		file.Config = yaml.Node{}
	}
	folder, local := strings.CutPrefix(file.Backend.URL, "file://")
	if local && !filepath.IsAbs(folder) && !strings.HasPrefix(folder, "~") {
		file.Backend.URL = "file://" + filepath.Join(p.Dir, folder)
	}
	// Relative paths in the config are relative to main, as for a bare `pulumi`.
	file.Name, file.Runtime, file.Main, file.StackConfigDir = config.Namespace, "go", main, ""
	return yaml.Marshal(file)
}
