package automation

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/encoding"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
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

// readEither reads <stem>.yaml or <stem>.yml in dir. The path is relative to here, and empty if there is neither.
func readEither(here, dir, stem string) (path string, data []byte, _ error) {
	for _, suffix := range []string{".yaml", ".yml"} {
		file := filepath.Join(dir, stem+suffix)
		data, err := yamlsafe.ReadFile(file)
		if !errors.Is(err, fs.ErrNotExist) {
			path, _ = filepath.Rel(here, file)
			return path, data, err
		}
	}
	return "", nil, nil
}

// findProject reads the project that Pulumi would find from dir. Its Path is relative to here.
func findProject(here, dir string) (Project, error) {
	file, err := workspace.DetectProjectPathFrom(dir)
	if errors.Is(err, workspace.ErrProjectNotFound) {
		return Project{}, nil
	}
	if err != nil {
		return Project{}, err
	}
	p := Project{Dir: filepath.Dir(file)}
	p.Path, _ = filepath.Rel(here, file)
	p.Data, err = yamlsafe.ReadFile(file)
	return p, err
}

// parse reads the project as Pulumi does.
func (p Project) parse() (*workspace.Project, error) {
	if len(p.Data) == 0 {
		return &workspace.Project{}, nil
	}
	// Pulumi's reader has no limits, so ours goes first. It also gives the line of a fault.
	err := new(yamlsafe.Budget).Text(p.Data)
	if err == nil {
		err = yaml.Unmarshal(p.Data, new(any))
	}
	if err != nil {
		return nil, yamlsafe.Explain(p.Path, err)
	}
	return workspace.LoadProjectBytes(p.Data, p.Path, encoding.YAML)
}

// inline is the Pulumi.yaml of the folder that the Automation API works in.
func (p Project) inline(main string) ([]byte, error) {
	own, err := p.parse()
	if err != nil {
		return nil, err
	}
	// A key with no namespace is the project's own, and that may be another program.
	maps.DeleteFunc(own.Config, func(key string, _ workspace.ProjectConfigType) bool {
		return own.Name != config.Namespace && !strings.HasPrefix(key, config.Namespace+":")
	})
	if own.Backend != nil {
		folder, local := strings.CutPrefix(own.Backend.URL, "file://")
		if local && !filepath.IsAbs(folder) && !strings.HasPrefix(folder, "~") {
			own.Backend.URL = "file://" + filepath.Join(p.Dir, folder)
		}
	}
	return encoding.YAML.Marshal(&workspace.Project{
		Name: config.Namespace, Runtime: workspace.NewProjectRuntimeInfo("go", nil),
		// Relative paths in the config are relative to main, as for a bare `pulumi`.
		Main:   main,
		Config: own.Config, Options: own.Options, Backend: own.Backend,
	})
}
